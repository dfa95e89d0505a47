#pragma once

#include <cstdint>
#include <vector>

#include "harness/choices.hpp"
#include "poolpack/pooling.hpp"
#include "reference/array.hpp"

namespace poolpack::test {

/// The bits of a type's awkward values: NaNs of either sign, quiet and signalling; both zeros;
/// subnormals; infinities; and the ends of the range.
std::vector<uint64_t> special_bits(DataType type);

/// Elements in one of several textures, most of them rich in ties, with special values among them.
Array random_array(Choices& choices, DataType type, const Shape& shape);

/// Overwrites floats with small numbers that use every bit, so that nearly each addition rounds.
void draw_fractions(Choices& choices, Array& array);

/// Mostly makes RGBA pixels opaque, but for one, some or all of them.
void plant_alphas(Choices& choices, Array& pixels);

/// Entries of any integer type, from none to all of them set, singly or in runs.
Array random_mask(Choices& choices, const Shape& shape);

/// Picks an `ignore`, and writes it over anything from none to all of the elements.
double plant_gaps(Choices& choices, Array& array);

/// A number that the type holds, perhaps by rounding.
double random_number(Choices& choices, DataType type);
Clamp random_clamp(Choices& choices, DataType type);

}  // namespace poolpack::test

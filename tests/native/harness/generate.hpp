// Random cases for the property tests, the corpus and the fuzzer.
#pragma once

#include <cstdint>

#include "harness/choices.hpp"
#include "reference/case.hpp"

namespace poolpack::test {

/// Most cases are valid, and all are small enough for the reference.
Case random_case(Choices& choices, Operator op);

/// Puts a bad size, count, type or index into a case. A few cases survive it.
void spoil(Choices& choices, Case& call);

// The generator's parts. `budget` is a rough limit on the input's elements.

void choose_spatial_case(Choices& choices, DataType type, int64_t budget, Case& call);
void choose_axis_case(Choices& choices, DataType type, int64_t budget, Case& call);
/// Gives a pooling its layout and its window or output size, and returns a shape for its input.
Shape choose_layer(Choices& choices, Case& call);

/// Perhaps gives a pooling, whose geometry is chosen, a border or a least count.
void choose_rolling_options(Choices& choices, Case& call);
/// Gives the case the `ddof`, `q`, `method` and result type that its operator takes.
void choose_statistic_options(Choices& choices, Case& call);
Border random_border(Choices& choices);

/// Gives the case its input, and perhaps an `ignore`.
void choose_input(Choices& choices, DataType type, const Shape& shape, Case& call);

/// A size from 1 to `most`, often next to a multiple of a vector's width.
int64_t random_size(Choices& choices, int64_t most);

}  // namespace poolpack::test

// The value that an operator makes of each window's elements.
#pragma once

#include <cstdint>

#include "reference/windows.hpp"

namespace poolpack::test {

enum class Fold : uint8_t { max, min, quantile, mode, average, sum, l2, rms, variance, deviation };

/// Of a pooling without indices, or a reduction.
Fold fold_of(Operator op);

/// Whether the case has the `ddof`, `q` and `method` that its operator needs, and no others.
bool statistic_options_suit(const Case& call);

/// Folds every window into an output of `type` and `shape`. The geometry in `options` is not read.
Expected fold_windows(const Array& input, const Spans& spans, const Filter& filter, Fold fold,
                      DataType type, const Shape& shape, const PoolOptions& options);

}  // namespace poolpack::test

// Float sums, as the intervals that the manual allows.
#pragma once

#include <span>

#include "reference/numbers.hpp"

namespace poolpack::test {

/// The sum of elements of the type `from` over a divisor, for a result of the type `to`.
Interval sum_over(std::span<const double> values, double divisor, DataType from, DataType to);

/// The root of the sum of squares over a divisor.
Interval root_of_squares(std::span<const double> values, double divisor, DataType to);

/// The same of the deviations from the mean; or if `squared`, without the root.
Interval spread_of(std::span<const double> values, double divisor, bool squared, DataType to);

}  // namespace poolpack::test

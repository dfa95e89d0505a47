// The rules for comparing and summing elements.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "reference/reference.hpp"

namespace poolpack::test {

/// IEEE 754-2019: NaN wins, and -0 is below +0.
inline double maximum(double a, double b) {
  if (a > b) return a;
  if (a < b) return b;
  if (a == b) return std::signbit(a) ? b : a;
  return a + b;
}

inline double minimum(double a, double b) { return -maximum(-a, -b); }

/// The order of `top_k`: NaN is above every number, and the two zeros tie.
inline bool ranks_above(double a, double b) { return std::isnan(a) ? !std::isnan(b) : a > b; }

/// Puts positions in the order of their values, and ties in the order of position. It may stop
/// after so many `places`.
void sort_by_rank(std::vector<size_t>& positions, std::span<const double> values,
                  bool largest_first, size_t places = SIZE_MAX);

/// The positions of the elements that would be at floor(h) and at ceil(h) once sorted, -0 before
/// +0. None may be NaN.
std::pair<size_t, size_t> sorted_around(std::span<const double> values, double h);

/// The position of the first NaN, or else of the first greatest element; with a `sign` of -1, of
/// the first least one.
inline size_t first_best(std::span<const double> values, double sign = 1) {
  size_t best = 0;
  for (size_t i = 1; i < values.size(); ++i) {
    if (ranks_above(sign * values[i], sign * values[best])) best = i;
  }
  return best;
}

/// Floats hold any number, by rounding it.
inline bool holds(DataType type, double value) {
  return is_float(type) ||
         (value == std::floor(value) && value >= lowest_of(type) && value <= highest_of(type));
}

/// The case's `ignore` as an element of its input, unless it has none or the type cannot hold it.
inline std::optional<double> ignored_by(const Case& call) {
  const DataType type = call.input.type();
  if (!call.pool.ignore || !holds(type, *call.pool.ignore)) return {};
  return decode(type, encode(type, *call.pool.ignore));
}

inline bool matches(std::optional<double> ignored, double value) {
  return ignored && (std::isnan(*ignored) ? std::isnan(value) : value == *ignored);
}

inline bool is_ignored(const Array& array, size_t i, std::optional<double> ignored) {
  if (!is_wide_integer(array.type())) return matches(ignored, array[i]);
  return ignored && array.bits(i) == encode(array.type(), *ignored);
}

/// The results that are allowed, before the rounding to the element type.
struct Interval {
  double low;
  double high;
};

inline Interval exactly(double result) { return {result, result}; }

inline Interval around(double exact, double error) {
  return std::isfinite(exact) ? Interval{exact - error, exact + error} : exactly(exact);
}

inline Expected bounded(DataType type, const Shape& shape) {
  return {Array(type, shape), Array(type, shape)};
}

/// Rounding is monotonic, so the rounded bounds hold for the rounded result.
inline void allow(Expected& expected, size_t i, Interval interval) {
  expected.values.set(i, interval.low);
  if (expected.highest) expected.highest->set(i, interval.high);
}

}  // namespace poolpack::test

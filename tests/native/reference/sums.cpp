#include "reference/sums.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace poolpack::test {
namespace {

/// The bound for `float64` is too tight for a plain sum to judge, so this carries each addition's
/// error along.
class CarefulSum {
 public:
  void add(double x) {
    const double next = sum_ + x;
    lost_ += std::fabs(sum_) >= std::fabs(x) ? (sum_ - next) + x : (x - next) + sum_;
    sum_ = next;
  }
  [[nodiscard]] double total() const { return std::isfinite(sum_) ? sum_ + lost_ : sum_; }

 private:
  double sum_ = 0;
  double lost_ = 0;
};

/// It passes over NaN.
double largest_size(std::span<const double> values) {
  double largest = 0;
  for (const double x : values) largest = std::max(largest, std::fabs(x));
  return largest;
}

/// A power of two that takes a size to where its square neither overflows nor underflows.
double scale_for(double size) {
  if (size > 1e100) return 0x1p-600;
  return size < 1e-100 ? 0x1p700 : 1;
}

Interval precise_sum_over(std::span<const double> values, double divisor) {
  const double scale = largest_size(values) > 1e290 ? 0x1p-64 : 1;
  CarefulSum sum;
  double sizes = 0;
  for (const double x : values) {
    sum.add(x * scale);
    sizes += std::fabs(x * scale);
  }
  const Interval scaled = around(sum.total() / divisor, 1e-12 * sizes / divisor + 1e-300 * scale);
  return {scaled.low / scale, scaled.high / scale};
}

}  // namespace

// A plain sum of n terms is within n * 2^-53 of the sum of their sizes: for ten million terms, a
// ten-thousandth of the error that `float32` is allowed.
Interval sum_over(std::span<const double> values, double divisor, DataType from, DataType to) {
  const bool precise = size_of(from) == 8 || size_of(to) == 8;
  double sum = 0;
  double sizes = 0;
  bool whole = true;
  for (const double x : values) {
    sum += x;
    sizes += std::fabs(x);
    whole = whole && x == std::floor(x);
  }
  const double quotient = sum / divisor;
  if (!whole || sizes >= (precise ? 0x1p53 : 0x1p24)) {
    return precise ? precise_sum_over(values, divisor)
                   : around(quotient, 1e-5 * sizes / divisor + 1e-37);
  }
  // Whole numbers have an exact sum while the type counts their sizes' total, and then one
  // division.
  if (sizes == 0 && !values.empty() && is_float(from)) return {-0.0, 0.0};
  // Halves may be divided in float32.
  const double other = is_half(to) ? static_cast<float>(quotient) : quotient;
  return {std::min(quotient, other), std::max(quotient, other)};
}

Interval root_of_squares(std::span<const double> values, double divisor, DataType to) {
  const double scale = scale_for(largest_size(values));
  CarefulSum sum;
  for (const double x : values) sum.add((x * scale) * (x * scale));
  const double root = std::sqrt(sum.total() / divisor) / scale;
  return around(root, to == DataType::float64 ? 1e-12 * root + 1e-300 : 1e-5 * root + 1e-37);
}

Interval spread_of(std::span<const double> values, double divisor, bool squared, DataType to) {
  if (divisor <= 0) return exactly(std::numeric_limits<double>::quiet_NaN());
  const double largest = largest_size(values);
  const double scale = scale_for(largest);
  // Measured from one of them, elements that are far from zero lose nothing.
  const auto shifted = [&](double x) { return x * scale - values[0] * scale; };
  CarefulSum sum;
  for (const double x : values) sum.add(shifted(x));
  const double mean = sum.total() / static_cast<double>(values.size());
  double squares = 0;
  for (const double x : values) squares += (shifted(x) - mean) * (shifted(x) - mean);
  // NaN comes of an infinity too, and 0 only of equal elements.
  if (std::isnan(squares) || squares == 0) return exactly(squares);

  const double root = std::sqrt(squares / divisor);
  const double error = (to == DataType::float64 ? 1e-9 : 1e-6) * root + 1e-12 * (largest * scale);
  const auto unscaled = [&](double x) { return squared ? (x / scale) * (x / scale) : x / scale; };
  return {unscaled(std::max(root - error, 0.0)), unscaled(root + error)};
}

}  // namespace poolpack::test

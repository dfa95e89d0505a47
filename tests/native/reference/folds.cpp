#include "reference/folds.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "reference/numbers.hpp"
#include "reference/sums.hpp"

namespace poolpack::test {
namespace {

Interval clamped(Interval result, const std::optional<Clamp>& clamp) {
  if (!clamp) return result;
  return {minimum(maximum(result.low, clamp->low), clamp->high),
          minimum(maximum(result.high, clamp->low), clamp->high)};
}

/// For the window of one colour of RGBA pixels.
double weighted_by_alpha(const Array& pixels, const Window& window) {
  double sum = 0;
  double weights = 0;
  for (const size_t offset : window.offsets) {
    const double alpha = pixels[offset / 4 * 4 + 3];
    sum += pixels[offset] * alpha;
    weights += alpha;
  }
  return weights == 0 ? 0 : std::round(sum / weights);
}

struct Folder {
  const Array& input;
  const Filter& filter;
  Fold fold;
  /// Of the result.
  DataType type;
  const PoolOptions& options;

  [[nodiscard]] bool has_result(const Window& window) const {
    if (!filter.ignored && !options.min_count) return true;
    return std::ssize(window.values) >= options.min_count.value_or(1);
  }

  [[nodiscard]] double no_result() const {
    constexpr double none = std::numeric_limits<double>::quiet_NaN();
    return options.ignore && fold <= Fold::average ? filter.ignored.value_or(none) : none;
  }

  /// An integer result of elements that are left never equals `ignore`.
  [[nodiscard]] double rounded(double exact) const {
    if (is_float(type)) return exact;
    const double nearest = std::round(exact);
    if (nearest != filter.ignored) return nearest;
    return exact < nearest ? nearest - 1 : nearest + 1;
  }

  [[nodiscard]] uint64_t extreme(const Window& window) const {
    const bool greatest = fold == Fold::max;
    double best = greatest ? lowest_of(type) : highest_of(type);
    if (!is_wide_integer(type) || window.values.empty()) {
      for (const double x : window.values) best = greatest ? maximum(best, x) : minimum(best, x);
      return encode(type, clamped(exactly(best), options.clamp).low);
    }
    const uint64_t bits = input.bits(window.offsets[first_best(window.values, greatest ? 1 : -1)]);
    if (!options.clamp) return bits;
    return std::clamp(bits, encode(type, options.clamp->low), encode(type, options.clamp->high),
                      [this](uint64_t a, uint64_t b) { return key_of(type, a) < key_of(type, b); });
  }

  [[nodiscard]] uint64_t quantile(const Window& window) const {
    const std::vector<double>& values = window.values;
    if (values.empty() || std::ranges::any_of(values, [](double x) { return std::isnan(x); })) {
      return encode(type, std::numeric_limits<double>::quiet_NaN());
    }
    const double h = options.q.value_or(0.5) * static_cast<double>(values.size() - 1);
    const auto [lower, higher] = sorted_around(values, h);
    if (options.method != QuantileMethod::linear) {
      const size_t at = window.offsets[options.method == QuantileMethod::lower ? lower : higher];
      return type == input.type() ? input.bits(at) : encode(type, input[at]);
    }
    const double a = input[window.offsets[lower]];
    const double b = input[window.offsets[higher]];
    const double t = h - std::floor(h);
    return encode(type, rounded(a == b ? a : a * (1 - t) + b * t));
  }

  [[nodiscard]] uint64_t mode(const Window& window) const {
    std::vector<double> sorted = window.values;
    std::ranges::sort(sorted);
    size_t best = 0;
    size_t longest = 0;
    for (size_t first = 0, i = 0; i < sorted.size(); ++i) {
      if (sorted[i] != sorted[first]) first = i;
      if (i - first < longest) continue;
      best = first;
      ++longest;
    }
    const auto at = std::ranges::find(window.values, sorted[best]) - window.values.begin();
    return input.bits(window.offsets[static_cast<size_t>(at)]);
  }

  [[nodiscard]] Interval quotient(const Window& window) const {
    size_t count = fold == Fold::sum ? 1 : window.values.size();
    if (options.count_padding) count = padded_taps(window, filter) - window.ignored;
    const auto divisor = static_cast<double>(count);
    if (adds_floats()) return sum_over(window.values, divisor, input.type(), type);
    if (options.alpha && window.index % 4 != 3) return exactly(weighted_by_alpha(input, window));
    // Sums of up to two million such integers are exact.
    return exactly(
        rounded(std::accumulate(window.values.begin(), window.values.end(), 0.0) / divisor));
  }

  [[nodiscard]] Interval arithmetic(const Window& window) const {
    const auto count = static_cast<double>(window.values.size());
    if (fold <= Fold::sum) return clamped(quotient(window), options.clamp);
    if (fold <= Fold::rms)
      return root_of_squares(window.values, fold == Fold::l2 ? 1 : count, type);
    return spread_of(window.values, count - static_cast<double>(options.ddof.value_or(0)),
                     fold == Fold::variance, type);
  }

  [[nodiscard]] bool adds_floats() const {
    return fold > Fold::sum ||
           (fold > Fold::mode && (is_float(input.type()) || is_wide_integer(input.type())));
  }
};

}  // namespace

Fold fold_of(Operator op) {
  using enum Operator;
  if (op == max_pool || op == adaptive_max_pool || op == reduce_max) return Fold::max;
  if (op == min_pool || op == adaptive_min_pool || op == reduce_min) return Fold::min;
  if (op == variance_pool || op == reduce_variance) return Fold::variance;
  if (is_spread(op)) return Fold::deviation;
  if (is_sum(op)) return Fold::sum;
  if (is_quantile(op)) return Fold::quantile;
  if (op == mode_pool) return Fold::mode;
  return op == l2_pool ? Fold::l2 : Fold::average;
}

bool statistic_options_suit(const Case& call) {
  const PoolOptions& options = call.pool;
  const double q = options.q.value_or(0);
  const int64_t ddof = options.ddof.value_or(0);
  return options.ddof.has_value() == is_spread(call.op) && (ddof == 0 || ddof == 1) &&
         options.q.has_value() == needs_q(call.op) && q >= 0 && q <= 1 &&
         (options.method == QuantileMethod::linear || is_quantile(call.op));
}

Expected fold_windows(const Array& input, const Spans& spans, const Filter& filter, Fold fold,
                      DataType type, const Shape& shape, const PoolOptions& options) {
  const Folder folder{input, filter, fold, type, options};
  Expected expected = folder.adds_floats() ? bounded(type, shape) : Expected{Array(type, shape)};
  const Reading reading = fold <= Fold::mode ? Reading::order : Reading::numbers;
  for_each_window(input, spans, filter, reading, [&](const Window& window) {
    if (!folder.has_result(window)) {
      allow(expected, window.index, exactly(folder.no_result()));
    } else if (fold <= Fold::min) {
      expected.values.set_bits(window.index, folder.extreme(window));
    } else if (fold == Fold::quantile) {
      expected.values.set_bits(window.index, folder.quantile(window));
    } else if (fold == Fold::mode) {
      expected.values.set_bits(window.index, folder.mode(window));
    } else {
      allow(expected, window.index, folder.arithmetic(window));
    }
  });
  return expected;
}

}  // namespace poolpack::test

// The options that go with any shape.
#include <algorithm>

#include "harness/elements.hpp"
#include "harness/generate.hpp"
#include "reference/numbers.hpp"
#include "reference/windows.hpp"

namespace poolpack::test {
namespace {

int64_t entry_or_one(const PerAxis& values, size_t axis) {
  return values.all.value_or(values.each.empty() ? 1 : values.each[axis]);
}

/// Roughly the taps that the reference visits for a pooling of this shape.
double taps_to_visit(const Shape& shape, const PoolOptions& pool) {
  const size_t first = first_spatial_axis(shape, pool.window, pool.layout).value_or(0);
  double taps = 1;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    const int64_t size = std::max<int64_t>(shape[axis], 1);
    if (axis < first || axis >= first + pool.window.size()) {
      taps *= static_cast<double>(size);
      continue;
    }
    const size_t i = axis - first;
    const int64_t window = pool.window[i];
    int64_t room = size - 1;
    if (pool.padding.rule == Padding::Rule::given) {
      const Pad pad = pool.padding.each.empty() ? Pad(pool.padding.all) : pool.padding.each[i];
      room += pad.before + pad.after - (window - 1) * entry_or_one(pool.dilations, i);
    }
    const int64_t outputs = std::max<int64_t>(room, 0) / entry_or_one(pool.strides, i) + 1;
    taps *= static_cast<double>(outputs) *
            static_cast<double>(pool.border == Border::none ? std::min(window, size) : window);
  }
  return taps;
}

/// Pads an axis so far that a window may lie wholly in the padding.
void overpad(Choices& choices, PoolOptions& pool) {
  if (pool.padding.each.empty()) return;
  const size_t axis = choices.below(pool.window.size());
  const int64_t reach = (pool.window[axis] - 1) * entry_or_one(pool.dilations, axis) + 1;
  Pad& pad = pool.padding.each[axis];
  if (reach < 1000) (choices.one_in(2) ? pad.before : pad.after) += reach + choices.between(0, 9);
}

void choose_min_count(Choices& choices, Case& call) {
  const auto taps = static_cast<int64_t>(element_count(call.pool.window));
  const int64_t count =
      choices.pick<int64_t>({1, 2, taps, taps / 2 + 1, choices.between(1, taps + 1)});
  call.pool.min_count = std::min(count, max_elements);
  if (!is_float(call.value_type()) && !ignored_by(call)) {
    call.pool.ignore = plant_gaps(choices, call.input);
  }
}

}  // namespace

Border random_border(Choices& choices) {
  return choices.pick({Border::edge, Border::symmetric, Border::mirror, Border::wrap});
}

void choose_rolling_options(Choices& choices, Case& call) {
  if (!call.pool.alpha && choices.one_in(6)) choose_min_count(choices, call);
  PoolOptions pool = call.pool;
  if (!is_arg_pool(call.op) && choices.one_in(5)) pool.border = random_border(choices);
  if (pool.window.size() == 1 && choices.one_in(6)) pool.padding = Padding::causal;
  if ((pool.min_count || pool.border != Border::none) && choices.one_in(4)) overpad(choices, pool);
  const Shape& shape = call.input.shape();
  if (taps_to_visit(shape, pool) <= std::max(1.5 * taps_to_visit(shape, call.pool), 1e5)) {
    call.pool = pool;
  }
}

void choose_statistic_options(Choices& choices, Case& call) {
  PoolOptions& pool = call.pool;
  if (is_spread(call.op)) pool.ddof = choices.between(0, 1);
  if (needs_q(call.op)) {
    const double any = static_cast<double>(choices.between(0, 1000)) / 1000;
    pool.q = choices.pick({0.0, 1.0, 0.5, 0.25, 0.02, 0.98, 1.0 / 3, any, any, any});
  }
  if (is_quantile(call.op) && choices.one_in(3)) {
    pool.method = choices.pick({QuantileMethod::lower, QuantileMethod::higher});
  }
  if (takes_result_type(call.op) && choices.one_in(5)) {
    call.result_type = choices.pick({DataType::float32, DataType::float64});
  }
}

}  // namespace poolpack::test

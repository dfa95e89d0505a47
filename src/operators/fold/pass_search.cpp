#include "operators/fold/pass_search.hpp"

#include <limits>

#include "operators/fold/cost.hpp"

namespace poolpack::detail {
namespace {

using Kind = Pass::Kind;

/// The passes along one axis.
struct Chain {
  std::array<Pass, Plan::longest_chain + 1> passes;
  size_t count = 0;
  double cost = std::numeric_limits<double>::infinity();
};

int64_t least_root(int64_t value, size_t degree) {
  for (int64_t root = 2;; ++root) {
    int64_t power = 1;
    for (size_t i = 0; i < degree; ++i) power *= root;
    if (power >= value) return root;
  }
}

/// Doubling, in any radix: a window of n taps is the best of t windows that overlap a little and
/// start n / t taps apart, and each of those is made in the same way.
Chain doubling(const Window& window, size_t axis, size_t length) {
  Chain chain;
  chain.count = length;
  Pass pass{Kind::rows, axis, window};
  int64_t size = window.size;
  for (size_t i = length - 1; i > 0; --i) {
    const int64_t taps = std::min(least_root(size, i + 1), size);
    pass.window.size = taps;
    pass.window.dilation = size / taps * window.dilation;
    chain.passes[i] = pass;
    size -= (taps - 1) * (size / taps);
    pass = {Kind::rows, axis, {.dilation = window.dilation}, false, true};
  }
  pass.window.size = size;
  chain.passes[0] = pass;
  return chain;
}

class Planner {
 public:
  Planner(const Call& call, const Fold& fold, const Box& inputs, const Box& outputs, bool sliced)
      : costs_(call, fold.item, fold.item, 1),
        fold_(fold),
        shape_(inputs),
        outputs_(outputs),
        sliced_(sliced) {}

  [[nodiscard]] double direct_cost(const Geometry& geometry) const {
    const size_t axis = geometry.row_axis();
    CostModel::Row row = row_of(axis, geometry[axis]);
    double taps = 1;
    double bands = 1;
    row.rows = 1;
    for (size_t i = 0; i <= axis; ++i) {
      taps *= static_cast<double>(std::min(geometry[i].size, shape_[i].end));
      if (i == axis) break;
      row.rows *= static_cast<double>(outputs_[i].end);
      bands *= 1 + CostModel::borders(geometry[i], outputs_[i].end);
    }
    row.rows /= bands;
    return bands * costs_.rows(row, taps, geometry[axis].stride == 1);
  }

  [[nodiscard]] double slide_cost(const Geometry& geometry) const {
    const size_t axis = geometry.row_axis();
    return costs_.slide(
        static_cast<double>(outputs_.volume()) / static_cast<double>(outputs_[axis].end),
        geometry[axis]);
  }

  /// The cheapest passes for the next axis. `follows` says that some pass comes before them.
  Chain next(size_t axis, const Window& window, bool follows) {
    const CostModel::Row row = row_of(axis, window);
    const bool on_rows = axis + 2 == shape_.rank;
    Chain best;
    const auto consider = [&](const Chain& chain) {
      if (chain.cost < best.cost) best = chain;
    };

    const bool may_double =
        fold_.idempotent && !window.adaptive && window.outputs > 1 && window.stride < window.span();
    for (size_t length = 1; length <= Plan::longest_chain; ++length) {
      if (length > 1 && (!may_double || window.size < int64_t{1} << (length + 1))) break;
      if (length > 1 && window.size >> (5 * length) != 0) continue;  // Too many taps a pass.
      Chain chain = doubling(window, axis, length);
      consider(priced(chain, row, on_rows));
      if (!on_rows || window.adaptive || row.borders == 0) continue;
      chain.passes[0].margins = true;
      CostModel::Row padded = row;
      padded.borders = 0;
      padded.inputs = static_cast<double>(window.reach_of(outputs_[axis].end));
      chain = priced(chain, padded, on_rows);
      chain.cost +=
          costs_.rows({row.rows, 0, padded.inputs - std::min(row.inputs, padded.inputs - 1), 0,
                       row.channels, true},
                      0, true);
      if (!follows) {
        // The input cannot be given margins, but a copy of it can.
        for (size_t i = chain.count++; i > 0; --i) chain.passes[i] = chain.passes[i - 1];
        chain.passes[0] = {Kind::rows, axis, {}, false, true};
        chain.cost += costs_.rows({row.rows, 0, row.inputs, 0, row.channels, row.dense}, 1, true);
      }
      consider(chain);
    }
    if (on_rows && window.dilation == 1) {
      consider({{{{Kind::runs, axis, window}}},
                1,
                costs_.runs(row, std::min(static_cast<double>(window.size), row.inputs),
                            fold_.input_item == 4)});
    }
    if (window.adaptive)
      consider({{{{Kind::buckets, axis, window}}}, 1, costs_.buckets(row, window, fold_.rounds)});
    shape_[axis] = outputs_[axis];
    return best;
  }

 private:
  /// An axis as a row, whose pixels hold all the axes after it.
  [[nodiscard]] CostModel::Row row_of(size_t axis, const Window& window) const {
    CostModel::Row row{1,
                       static_cast<double>(shape_[axis].end),
                       static_cast<double>(outputs_[axis].end),
                       CostModel::borders(window, outputs_[axis].end),
                       1,
                       !sliced_};
    for (size_t i = 0; i < shape_.rank; ++i) {
      if (i != axis) (i < axis ? row.rows : row.channels) *= static_cast<double>(shape_[i].end);
    }
    return row;
  }

  /// Also picks how the last pass deals with its stride.
  [[nodiscard]] Chain priced(Chain chain, const CostModel::Row& row, bool on_rows) const {
    Pass& last = chain.passes[chain.count - 1];
    const double taps = std::min(static_cast<double>(last.window.size), row.inputs);
    chain.cost = costs_.rows(row, taps, last.window.stride == 1);
    last.kind = Kind::rows;
    if (on_rows && last.window.stride > 1 && !last.window.adaptive) {
      const double cost = costs_.phases(row, taps, last.window);
      if (cost < chain.cost) last.kind = Kind::phases;
      chain.cost = std::min(cost, chain.cost);
    }
    CostModel::Row link = row;
    link.outputs = (row.outputs - 1) * static_cast<double>(last.window.stride) + 1;
    for (size_t i = chain.count - 1; i-- > 0;) {
      const Window& window = chain.passes[i].window;
      const auto halo = static_cast<double>(window.span() - 1);
      link.outputs += static_cast<double>(chain.passes[i + 1].window.span() - 1);
      link.borders = std::min(row.borders == 0 ? 0 : 2 * halo, link.outputs);
      chain.cost += costs_.rows(link, static_cast<double>(window.size), true);
    }
    return chain;
  }

  CostModel costs_;
  const Fold& fold_;
  /// The size of what the next pass reads.
  Box shape_;
  const Box& outputs_;
  bool sliced_;
};

}  // namespace

Window trimmed(Window window) {
  if (window.adaptive) return window;
  const int64_t skipped = divide_up(
      std::max<int64_t>(window.before - (window.outputs - 1) * window.stride, 0), window.dilation);
  window.before -= skipped * window.dilation;
  window.size =
      std::min(window.size - skipped, divide_up(window.inputs + window.before, window.dilation));
  return window;
}

double choose_passes(Plan& plan, const Call& call, const Box& inputs, const Box& outputs,
                     bool sliced, SlideKernel slide) {
  Planner planner(call, plan.fold, inputs, outputs, sliced);
  const Geometry& geometry = plan.geometry;
  const double direct = planner.direct_cost(geometry);
  double cost = 0;
  plan.count = 0;
  for (size_t axis = 0; axis < geometry.rank; ++axis) {
    if (geometry[axis].is_kept()) continue;
    // A small call cannot afford the search, and has nothing to gain from it.
    if (direct <= cost + 2 * tuning::call_cycles) {
      cost = direct;
      break;
    }
    const Chain chain = planner.next(axis, trimmed(geometry[axis]), plan.count != 0);
    for (size_t i = 0; i < chain.count; ++i) plan.passes[plan.count++] = chain.passes[i];
    cost += chain.cost;
  }

  const double sliding = slide != nullptr ? planner.slide_cost(geometry) : direct;
  plan.slide = sliding <= std::min(direct, cost) ? slide : nullptr;
  if (plan.count != 0 && cost < direct && plan.slide == nullptr) return cost;
  plan.count = 1;
  plan.passes[0] = {Kind::direct, 0, {}};
  return std::min(direct, sliding);
}

}  // namespace poolpack::detail

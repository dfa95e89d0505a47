#include "operators/fold/pass_search.hpp"

#include "operators/fold/cost.hpp"

namespace poolpack::detail {
namespace {

using Kind = Pass::Kind;

/// The passes along one axis.
struct Route {
  std::array<Pass, Chain::longest + 1> passes;
  size_t count = 0;
  double cost = infinity;
};

Route route_of(const Chain& chain, const Window& window, size_t axis) {
  Route route;
  route.count = chain.length;
  for (size_t i = 0; i < chain.length; ++i) {
    const Link& link = chain.links[i];
    const bool is_last = i + 1 == chain.length;
    Pass& pass = route.passes[i] = {.kind = Kind::rows,
                                    .axis = axis,
                                    .window = is_last ? window : Window{},
                                    .link = !is_last,
                                    .linked = i != 0,
                                    .rest_span = link.rest * window.dilation};
    pass.window.size = link.taps;
    pass.window.dilation = link.gap * window.dilation;
  }
  return route;
}

class Planner {
 public:
  Planner(const Call& call, const Fold& fold, const Box& inputs, const Box& outputs, bool sliced)
      : costs_(call, fold.item(), fold.item(), 1),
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

  /// The cheapest passes for the next axis. `follows` says that some pass comes before them.
  Route next(size_t axis, const Window& window, bool follows) {
    const CostModel::Row row = row_of(axis, window);
    const bool on_rows = axis + 2 == shape_.rank;
    Route best;
    const auto consider = [&](const Route& route) {
      if (route.cost < best.cost) best = route;
    };

    const bool may_chain = !window.adaptive && window.outputs > 1 && window.stride < window.span();
    // Margins take room, so there must not be far more of them than of input.
    const bool may_pad = on_rows && !window.adaptive && row.borders != 0 &&
                         window.reach_of(outputs_[axis].end) <=
                             3 * std::max(shape_[axis].end, outputs_[axis].end) + 64;
    for (size_t length = 1; length <= (may_chain ? Chain::longest : 1); ++length) {
      if (!Chain::suits(window.size, length)) continue;
      const Route route = route_of({window.size, length, fold_.idempotent}, window, axis);
      consider(priced(route, row, window, on_rows));
      if (may_pad) consider(padded(route, row, window, follows));
    }
    if (on_rows && window.dilation == 1) {
      consider({{{{Kind::runs, axis, window}}},
                1,
                costs_.runs(row, std::min(static_cast<double>(window.size), row.inputs),
                            fold_.input_type == DataType::float32)});
    }
    if (window.adaptive)
      consider({{{{Kind::buckets, axis, window}}}, 1, costs_.buckets(row, window, fold_.rounds())});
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
  [[nodiscard]] Route priced(Route route, const CostModel::Row& row, const Window& whole,
                             bool on_rows) const {
    const auto cost_of_rest = [&](const Pass& pass, const CostModel::Row& work) {
      const int64_t rest = pass.rest_span / whole.dilation;
      return rest == 0 ? 0
                       : costs_.rows(work, static_cast<double>(rest + 1), pass.window.stride == 1);
    };
    Pass& last = route.passes[route.count - 1];
    const double taps = std::min(static_cast<double>(last.window.size), row.inputs);
    route.cost = costs_.rows(row, taps, last.window.stride == 1);
    if (on_rows && last.window.stride > 1 && !last.window.adaptive) {
      const double cost = costs_.phases(row, taps, last.window);
      if (cost < route.cost) last.kind = Kind::phases;
      route.cost = std::min(cost, route.cost);
    }
    route.cost += cost_of_rest(last, row);
    CostModel::Row link = row;
    link.outputs = (row.outputs - 1) * static_cast<double>(last.window.stride) + 1;
    for (size_t i = route.count - 1; i-- > 0;) {
      const Pass& pass = route.passes[i];
      link.outputs += static_cast<double>(route.passes[i + 1].reach_of(1) - 1);
      link.borders =
          row.borders == 0 ? 0 : std::min(2 * static_cast<double>(pass.window.size), link.outputs);
      route.cost +=
          costs_.rows(link, static_cast<double>(pass.window.size), true) + cost_of_rest(pass, link);
    }
    return route;
  }

  /// The same route on the row axis, with margins in place of borders.
  [[nodiscard]] Route padded(Route route, const CostModel::Row& row, const Window& window,
                             bool follows) const {
    const size_t axis = route.passes[0].axis;
    route.passes[0].margins = true;
    CostModel::Row wide = row;
    wide.borders = 0;
    wide.inputs = static_cast<double>(window.reach_of(outputs_[axis].end));
    route = priced(route, wide, window, true);
    const double margins = wide.inputs - std::min(row.inputs, wide.inputs - 1);
    route.cost += costs_.rows({row.rows, 0, margins, 0, row.channels, true}, 0, true);
    if (follows) return route;
    // The input cannot be given margins, but a copy of it can.
    for (size_t i = route.count++; i > 0; --i) route.passes[i] = route.passes[i - 1];
    route.passes[0] = {.kind = Kind::rows, .axis = axis, .window = {}, .link = true};
    route.cost += costs_.rows({row.rows, 0, row.inputs, 0, row.channels, row.dense}, 1, true);
    return route;
  }

  CostModel costs_;
  const Fold& fold_;
  /// The size of what the next pass reads.
  Box shape_;
  const Box& outputs_;
  bool sliced_;
};

}  // namespace

double choose_passes(Passes& passes, const Call& call, const Plan& plan, const Geometry& geometry,
                     const Box& inputs, const Box& outputs, bool sliced) {
  Planner planner(call, plan.fold, inputs, outputs, sliced);
  const double direct = planner.direct_cost(geometry);
  double cost = 0;
  for (size_t axis = 0; axis < geometry.rank && cost < direct; ++axis) {
    if ((*plan.geometry)[axis].is_kept()) continue;
    // A small call cannot afford the search, and has nothing to gain from it.
    if (direct <= cost + 2 * tuning::call_cycles) {
      cost = direct;
      break;
    }
    const Route route = planner.next(axis, geometry[axis], passes.count != 0);
    for (size_t i = 0; i < route.count; ++i) passes.add(route.passes[i]);
    cost += route.cost;
  }
  if (passes.count != 0 && cost < direct) return cost;
  passes.count = 0;
  return direct;
}

}  // namespace poolpack::detail

#include "operators/fold/plan.hpp"

#include "operators/fold/cost.hpp"
#include "operators/fold/margins.hpp"
#include "operators/fold/pass_search.hpp"
#include "operators/geometry/taps.hpp"

namespace poolpack::detail {

namespace {

/// The windows as a typical chunk sees them. One that is longer than the chunks has only some of
/// its taps in each, and is cut by the chunk's edges.
Geometry fit_windows(Geometry geometry, const Tiling& tiling) {
  for (size_t axis = 0; axis < geometry.rank; ++axis) {
    Window& window = geometry[axis] = geometry[axis].trimmed();
    const int64_t inputs = tiling.chunk[axis].end;
    const int64_t outputs = tiling.tile[axis].end;
    if (!tiling.chunked || window.adaptive ||
        inputs >= std::min(window.reach_of(outputs), window.inputs))
      continue;
    const int64_t travel = (outputs - 1) * window.stride;
    window.size = std::min(window.size, (inputs - 1 + travel) / window.dilation + 1);
    window.inputs = inputs;
    window.outputs = outputs;
    window.before = std::min(travel, window.span() - 1);
  }
  return geometry;
}

/// Shrinks a tile that its windows have made too large for the cache.
void cut_into_pieces(const Call& call, Geometry tile, size_t item, Box& inputs, Box& outputs) {
  const TileLimits limits{.item = item,
                          .bytes = tuning::piece_bytes,
                          .run_bytes = tuning::least_run_bytes,
                          .chunk_taps = never_chunk};
  if (inputs.volume() * static_cast<int64_t>(item) <=
      tuning::pieces_worth_cutting * call.scaled(limits.bytes))
    return;
  for (size_t axis = 0; axis < tile.rank; ++axis) {
    if (!tile[axis].adaptive) {
      tile[axis].inputs = inputs[axis].end;
      tile[axis].outputs = outputs[axis].end;
      tile[axis].before = 0;
    }
  }
  const Tiling pieces(call, tile, limits);
  inputs = pieces.chunk.within(inputs);
  outputs = pieces.tile.within(outputs);
}

/// Sizes the scratch by following the largest piece through the passes.
void measure(Plan& plan, Box shape, const Box& outputs) {
  using Kind = Pass::Kind;
  const Passes& passes = plan.passes;
  const size_t item = plan.fold.item();
  const auto make_room_for_totals = [&](int64_t taps, const Box& sums) {
    if (plan.fold.rounds() && taps > taps_per_total)
      plan.totals = std::max(plan.totals, sums.volume());
  };
  if (passes.count == 0) {
    Box taps = shape;
    for (size_t axis = 0; axis < shape.rank; ++axis)
      taps[axis].end = std::min((*plan.geometry)[axis].size, shape[axis].end);
    return make_room_for_totals(taps.volume(), outputs);
  }

  std::array<int64_t, std::tuple_size_v<decltype(passes.list)>> wanted{};
  Box needed = outputs;
  for (size_t i = passes.count; i-- > 0;) {
    wanted[i] = needed[passes[i].axis].end;
    needed[passes[i].axis].end = passes[i].reach_of(wanted[i]);
  }

  plan.results = std::min<size_t>(passes.count - 1, 2);
  for (size_t i = 0; i < passes.count; ++i) {
    const Pass& pass = passes[i];
    const int64_t length = shape[pass.axis].end;
    if (pass.rest_span != 0) plan.results = std::min<size_t>(passes.count - 1, 3);
    if (pass.kind == Kind::phases)
      plan.gather_bytes = TapSource::bytes_for(shape, item, pass.window.stride);
    if (pass.kind == Kind::runs) {
      plan.gather_bytes = shape.volume() / shape[shape.rank - 1].end * static_cast<int64_t>(item) +
                          int64_t{gather_slack};
    }
    shape[pass.axis].end =
        pass.link ? std::min(wanted[i], length + pass.reach_of(1) - 1) : wanted[i];
    if (pass.kind < Kind::runs) make_room_for_totals(std::min(pass.window.size, length), shape);
    if (i + 1 == passes.count) break;
    const Pass& next = passes[i + 1];
    if (next.margins) shape[next.axis].end = next.reach_of(wanted[i + 1]);
    plan.result_bytes =
        std::max(plan.result_bytes, next.margins ? bytes_with_margins(shape, item)
                                                 : shape.volume() * static_cast<int64_t>(item));
  }
}

/// Rows of a few vectors are mostly edge, so small planes may be better off as channels. Completes
/// the plan in that way, if it beats `cost` for each output.
bool turn_planes(Plan& plan, const Call& call, const Geometry& geometry, const Tiling& tiling,
                 double cost) {
  const size_t channels = geometry.channel_axis();
  const size_t item = plan.fold.item();
  const size_t input_item = size_of(plan.fold.input_type);
  const int64_t lanes = call.lanes(input_item);
  const int64_t depth = geometry[channels].inputs;
  const int64_t row = geometry[channels - 1].inputs * depth;
  if (!geometry[0].is_kept() || channels < 2 || row > tuning::turned_row_vectors * lanes ||
      tiling.chunked || lanes == 1)
    return false;

  const int64_t planes = tiling.tile[0].end;
  Box inputs = geometry.inputs();
  Box outputs = geometry.outputs();
  inputs[0].end = outputs[0].end = 1;
  const int64_t plane_bytes =
      static_cast<int64_t>(item) * std::max(inputs.volume(), outputs.volume());
  const int64_t most = call.scaled(tuning::turned_bytes) / plane_bytes / lanes * lanes;
  const bool whole_planes = tiling.tile.volume() == planes * outputs.volume();
  const bool fills_vectors =
      std::min(planes, most) >= lanes && outputs.volume() * static_cast<int64_t>(item) >= 8;
  if (!whole_planes || !fills_vectors) return false;

  const int64_t group = round_up(balanced(planes, most), lanes);
  inputs[channels].end = outputs[channels].end = group * depth;
  Passes passes;
  const double turning = CostModel(call, input_item, input_item, 1).transpose(inputs.volume()) +
                         CostModel(call, item, item, 1).transpose(outputs.volume());
  if (turning + choose_passes(passes, call, plan, geometry, inputs, outputs, false) >=
      cost * static_cast<double>(outputs.volume()))
    return false;

  plan.method = Method::turned;
  plan.passes = passes;
  plan.turned_bytes = group * plane_bytes;
  plan.piece = tiling.tiles.cell;
  plan.piece[0] = group;
  measure(plan, inputs, outputs);
  return true;
}

}  // namespace

Plan::Plan(const Call& call, const Geometry& whole, const Tiling& tiling, const Fold& how,
           Spacing spacing)
    : geometry(&whole), fold(how) {
  const bool sliced = spacing == Spacing::sliced;
  const Geometry fitted = fit_windows(whole, tiling);
  for (size_t axis = 0; axis < whole.rank; ++axis) taps[axis] = fitted[axis].size;
  Box inputs = tiling.chunk;
  Box outputs = tiling.tile;
  cut_into_pieces(call, fitted, fold.item(), inputs, outputs);

  double cost = choose_passes(passes, call, *this, fitted, inputs, outputs, sliced);
  const bool is_trifle = cost <= static_cast<double>(call.scaled(tuning::trifle_cycles));
  cost /= static_cast<double>(outputs.volume());
  method = passes.count == 0 ? Method::direct : Method::separable;
  if (!sliced && !tiling.chunked && !is_trifle) {
    const auto found = SlidePlan::find(call, whole, fold, tiling.chunk, tiling.tile);
    if (found && found->cost < cost) {
      method = Method::slide;
      slide = *found;
      cost = found->cost;
    }
    conveyor.find(call, whole, fold, tiling.chunk, tiling.tile);
    if (conveyor.cost < cost)
      cost = conveyor.cost;
    else
      conveyor = {};
  }
  if (spacing == Spacing::dense && !is_trifle && turn_planes(*this, call, fitted, tiling, cost)) {
    conveyor = {};
    return;
  }
  // A slide that watches its input has the passes to fall back on.
  if (method == Method::slide && !slide.kernels->watches) {
    piece = tiling.tiles.cell;
    return;
  }

  using Kind = Pass::Kind;
  // Only the rows kernel can accumulate.
  if (tiling.chunked && fold.idempotent && passes.count != 0 &&
      passes[passes.count - 1].kind >= Kind::runs)
    passes.add({Kind::rows, whole.channel_axis(), {}});
  const bool gathers =
      passes.count == 1 &&
      (passes[0].kind == Kind::phases ||
       (passes[0].kind == Kind::runs && (sliced || inputs[inputs.rank - 1].end > 1)));
  if (passes.count <= 1 && !gathers) {
    // Nothing goes through scratch, so pieces would gain nothing.
    inputs = tiling.chunk;
    outputs = tiling.tile;
  }
  for (size_t axis = 0; axis < whole.rank; ++axis) piece[axis] = outputs[axis].end;
  measure(*this, inputs, outputs);
}

}  // namespace poolpack::detail

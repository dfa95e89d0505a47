#include "operators/fold/plan.hpp"

#include "operators/fold/cost.hpp"
#include "operators/fold/margins.hpp"
#include "operators/fold/pass_search.hpp"
#include "operators/geometry/taps.hpp"

namespace poolpack::detail {

Fold Fold::best(const Call& call, DataType type, Order order) {
  const FoldKernels* kernels =
      order == Order::max ? &call.kernels(type).max : &call.kernels(type).min;
  const uint64_t identity = identity_of(type, order);
  return {kernels, kernels, size_of(type), size_of(type), identity, true, false};
}

Fold Fold::sum(const Call& call, DataType type, bool squares) {
  const FoldKernels* later =
      is_float(type) ? &call.kernels(DataType::float32).sum : &call.kernels().sum_int32;
  return {squares ? &call.kernels(type).sum_squares : &call.kernels(type).sum,
          later,
          size_of(type),
          4,
          0,
          false,
          is_float(type)};
}

namespace {

using Kind = Pass::Kind;

/// The kernel for a tile of whole rows of one channel, if their windows have one.
SlideKernel find_slide(const Geometry& geometry, const Tiling& tiling, const FoldKernels& kernels) {
  const size_t axis = geometry.row_axis();
  const Window& window = geometry[axis];
  if (kernels.slide == nullptr || geometry[axis + 1].inputs != 1 || tiling.chunked ||
      window.outputs == 1 || tiling.tile[axis].end != window.outputs || window.adaptive ||
      window.dilation != 1)
    return nullptr;
  int64_t rows = 1;
  for (size_t outer = 0; outer < axis; ++outer) rows *= geometry[outer].size;
  for (size_t i = 0; i < std::size(slides); ++i) {
    if (window.size == slides[i].size && window.stride == slides[i].stride && rows <= window.size &&
        (window.before == slides[i].before || (window.before == 0 && slides[i].or_unpadded)))
      return kernels.slide[i];
  }
  return nullptr;
}

/// Shrinks a tile that its windows have made too large for the cache.
void cut_into_pieces(const Call& call, const Geometry& geometry, size_t item, Box& inputs,
                     Box& outputs) {
  const TileLimits limits{.item = item,
                          .bytes = tuning::piece_bytes,
                          .run_bytes = tuning::least_run_bytes,
                          .chunk_taps = never_chunk};
  if (inputs.volume() * static_cast<int64_t>(item) <=
      tuning::pieces_worth_cutting * call.scaled(limits.bytes))
    return;
  Geometry tile = geometry;
  for (size_t axis = 0; axis < tile.rank; ++axis) {
    tile[axis] = trimmed(tile[axis]);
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
  const auto item = static_cast<int64_t>(plan.fold.item);
  std::array<int64_t, std::tuple_size_v<decltype(plan.passes)>> wanted{};
  Box needed = outputs;
  for (size_t i = plan.count; i-- > 0;) {
    const Pass& pass = plan.passes[i];
    wanted[i] = needed[pass.axis].end;
    needed[pass.axis].end = pass.window.reach_of(wanted[i]);
  }

  for (size_t i = 0; i < plan.count; ++i) {
    const Pass& pass = plan.passes[i];
    int64_t taps = std::min(pass.window.size, shape[pass.axis].end);
    if (pass.kind == Kind::phases)
      plan.gather_bytes = TapSource::bytes_for(shape, plan.fold.item, pass.window.stride);
    if (pass.kind == Kind::runs)
      plan.gather_bytes = shape.volume() / shape[shape.rank - 1].end * item + int64_t{gather_slack};
    if (pass.kind == Kind::direct) {
      taps = 1;
      for (size_t axis = 0; axis < shape.rank; ++axis)
        taps *= std::min(plan.geometry[axis].size, shape[axis].end);
      shape = outputs;
    } else {
      shape[pass.axis].end =
          pass.link ? std::min(wanted[i], shape[pass.axis].end + pass.window.span() - 1)
                    : wanted[i];
    }
    if (plan.fold.rounds && taps > taps_per_total && pass.kind < Kind::runs)
      plan.totals = std::max(plan.totals, shape.volume());
    if (i + 1 == plan.count) break;
    const Pass& next = plan.passes[i + 1];
    if (next.margins) shape[next.axis].end = next.window.reach_of(wanted[i + 1]);
    plan.result_bytes =
        std::max(plan.result_bytes,
                 next.margins ? bytes_with_margins(shape, plan.fold.item) : shape.volume() * item);
  }
}

/// Rows of a few vectors are mostly edge, so small planes may be better off as channels. Completes
/// the plan in that way, if it beats `cost` for each output.
bool turn_planes(Plan& plan, const Call& call, const Tiling& tiling, double cost) {
  const Geometry& geometry = plan.geometry;
  const size_t channels = geometry.channel_axis();
  const auto lanes = static_cast<int64_t>(call.lanes(4));
  const bool has_planes = geometry[0].is_kept() && geometry[channels].inputs == 1;
  const bool short_rows = geometry[channels - 1].inputs <= tuning::turned_row_vectors * lanes;
  if (!has_planes || !short_rows || tiling.chunked || plan.fold.input_item != 4 || lanes == 1)
    return false;

  const int64_t planes = tiling.tile[0].end;
  Box inputs = geometry.inputs();
  Box outputs = geometry.outputs();
  inputs[0].end = outputs[0].end = 1;
  const int64_t plane_bytes = 4 * std::max(inputs.volume(), outputs.volume());
  const int64_t most = call.scaled(tuning::turned_bytes) / plane_bytes / lanes * lanes;
  const bool whole_planes = tiling.tile.volume() == planes * outputs.volume();
  const bool fills_vectors = std::min(planes, most) >= lanes && outputs.volume() >= 4;
  if (!whole_planes || !fills_vectors) return false;

  const int64_t group = round_up(balanced(planes, most), lanes);
  inputs[channels].end = outputs[channels].end = group;
  Plan turned = plan;
  const double turning = CostModel(call, 4, 4, 1).transpose(inputs.volume() + outputs.volume());
  if (turning + choose_passes(turned, call, inputs, outputs, false, nullptr) >=
      cost * static_cast<double>(outputs.volume()))
    return false;

  plan.passes = turned.passes;
  plan.count = turned.count;
  plan.slide = nullptr;
  plan.turned_bytes = group * plane_bytes;
  plan.piece = tiling.tiles.cell;
  plan.piece[0] = group;
  measure(plan, inputs, outputs);
  return true;
}

}  // namespace

Plan::Plan(const Call& call, const Geometry& whole, const Tiling& tiling, const Fold& how,
           Spacing spacing)
    : geometry(whole), fold(how) {
  const bool sliced = spacing == Spacing::sliced;
  Box inputs = tiling.chunk;
  Box outputs = tiling.tile;
  cut_into_pieces(call, geometry, fold.item, inputs, outputs);

  const double cost = choose_passes(*this, call, inputs, outputs, sliced,
                                    sliced ? nullptr : find_slide(geometry, tiling, *fold.first));
  if (spacing == Spacing::dense &&
      turn_planes(*this, call, tiling, cost / static_cast<double>(outputs.volume())))
    return;

  if (tiling.chunked && fold.idempotent && passes[count - 1].kind >= Kind::runs) {
    // Only the rows kernel can accumulate.
    passes[count++] = {Kind::rows, geometry.channel_axis(), {}};
  }
  if (count == 1 && passes[0].kind != Kind::phases &&
      !(passes[0].kind == Kind::runs && (sliced || inputs[inputs.rank - 1].end > 1))) {
    // Nothing goes through scratch, so pieces would gain nothing.
    inputs = tiling.chunk;
    outputs = tiling.tile;
  }
  for (size_t axis = 0; axis < geometry.rank; ++axis) piece[axis] = outputs[axis].end;
  measure(*this, inputs, outputs);
}

}  // namespace poolpack::detail

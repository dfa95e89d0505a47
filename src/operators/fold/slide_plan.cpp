#include "operators/fold/slide_plan.hpp"

#include <bit>

#include "operators/fold/cost.hpp"

namespace poolpack::detail {
namespace {

using Stepping = SlidePlan::Stepping;

/// One after another, so many float32 additions leave room within the bound for those across.
constexpr int64_t most_rounded_rows = 96;

bool has_one_plane_of_windows(const Geometry& geometry, const Box& outputs) {
  const size_t axis = geometry.row_axis();
  for (size_t outer = 0; outer + 1 < axis; ++outer) {
    if (!geometry[outer].is_kept()) return false;
  }
  if (axis != 0 && (geometry[axis - 1].adaptive || geometry[axis - 1].dilation != 1)) return false;
  return !geometry[axis].adaptive && outputs[axis].end > 1 &&
         outputs[axis + 1].end == geometry[axis + 1].inputs;
}

/// Picks the kernels, with the narrowest lanes that hold the sums.
void choose_kernels(SlidePlan& plan, const Call& call, const Geometry& geometry, const Fold& fold) {
  if (fold.idempotent) return;
  const TypeKernels& kernels = call.kernels(fold.input_type);
  plan.divide = fold.divide;
  plan.differences = fold.type == DataType::int32;
  if (kernels.short_sums == nullptr || plan.down.size > int64_t{short_sum_taps}) return;
  plan.kernels = kernels.short_sums;
  const int64_t taps =
      geometry[plan.row_axis].size * (plan.has_down_axis() ? geometry[plan.row_axis - 1].size : 1);
  if (fold.divides && taps <= int64_t{short_sum_taps} &&
      plan.across.size <= tuning::most_short_sums_across) {
    plan.divide = kernels.divide_short_sums;
    plan.differences = false;
  }
}

/// The cost of the steps across one line, once it has picked the stepping.
double cost_across(SlidePlan& plan, const Call& call, const Fold& fold) {
  const Window& window = plan.across;
  const CostModel costs(call, plan.last_item(), plan.last_item(), 1);
  const auto channels = static_cast<double>(plan.channels);
  const auto pixels = static_cast<double>(plan.strip);
  const double line = static_cast<double>(window.reach_of(plan.strip)) * channels;
  double cost = plan.differences ? costs.line(line, 3) : 0;
  if (plan.scans) {
    // A shuffle and a fold for each doubling of the lanes, both ways, and a start for each block.
    const int64_t lanes = call.lanes(plan.kernels->item);
    const auto starts = static_cast<double>(call.scaled(tuning::scan_start_vectors * lanes)) /
                        static_cast<double>(window.size);
    cost = costs.line(line * (1 + starts), 3.0 * std::bit_width(static_cast<uint32_t>(lanes)));
  }
  for (size_t i = 0; i + 1 < plan.chain.length; ++i)
    cost +=
        costs.line(line, static_cast<double>(plan.chain.links[i].taps + plan.chain.links[i].rest));

  const Link& last = plan.chain.last();
  const int64_t count = plan.differences || plan.scans ? 2 : last.taps + last.rest;
  if (count > int64_t{SlidePlan::most_taps}) return infinity;
  // The planner leaves a division out of the other methods' costs too, but there it is a pass more.
  const double taps = static_cast<double>(count) - (fold.divides ? 2 : 0);
  const double flat = costs.line(pixels * channels, taps);
  plan.stepping = Stepping::none;
  if (window.stride == 1) return cost + flat;

  double least = pixels * costs.line(channels, taps);
  plan.stepping = Stepping::pixels;
  const auto consider = [&](Stepping stepping, double price) {
    if (price >= least) return;
    least = price;
    plan.stepping = stepping;
  };
  if (last.rest == 0) {
    const auto stride = static_cast<double>(window.stride);
    consider(Stepping::phases,
             flat + std::min(stride, static_cast<double>(count)) *
                        costs.gather(line / channels / stride, channels, stride * channels));
  }
  return cost + least;
}

bool descends_unrolled(const SlidePlan& plan) {
  return plan.kernels->unrolled && is_unrolled(plan.down.size, plan.down.stride) &&
         (plan.down.stride != 1 || !plan.kernels->runs);
}

/// Sizes the lines and the bands.
void lay_out(SlidePlan& plan, const Call& call, int64_t lines) {
  const auto item = static_cast<int64_t>(plan.kernels->item);
  const int64_t unit = plan.stepping == Stepping::phases ? plan.across.stride * plan.channels
                                                         : call.lanes(plan.kernels->item);
  plan.pitch = round_up(plan.across.reach_of(plan.strip) * plan.channels, unit);
  const int64_t line_bytes = plan.pitch * item;

  const int64_t size = plan.down.size;
  if (plan.down.stride == 1 && !plan.kernels->runs) {
    const int64_t most = std::max<int64_t>(call.scaled(tuning::slide_shared_bytes) / line_bytes, 2);
    plan.together = std::min({descends_unrolled(plan) ? 2 : most, size, lines});
  }
  const int64_t copies = plan.has_links() ? 3 : plan.stepping == Stepping::phases ? 2 : 1;
  plan.batch =
      std::clamp<int64_t>(call.scaled(tuning::slide_band_bytes) / copies / line_bytes, 1, lines);
  plan.band = plan.batch == lines
                  ? lines
                  : std::max<int64_t>(plan.batch / plan.together, 1) * plan.together;
}

}  // namespace

std::optional<SlidePlan> SlidePlan::find(const Call& call, const Geometry& geometry,
                                         const Fold& fold, const Box& inputs, const Box& outputs) {
  if (fold.first->slide == nullptr || !has_one_plane_of_windows(geometry, outputs)) return {};
  const size_t axis = geometry.row_axis();
  SlidePlan plan{fold.first->slide,
                 nullptr,
                 axis,
                 axis != 0 ? geometry[axis - 1].trimmed() : Window{},
                 geometry[axis].trimmed(),
                 outputs[axis + 1].end};
  const Window& window = plan.across;
  const int64_t lines = axis != 0 ? outputs[axis - 1].end : 1;
  // Padding takes room and time here, so there must not be far more of it than input.
  const bool mostly_padding =
      window.reach_of(outputs[axis].end) > 4 * inputs[axis].end + 64 ||
      (axis != 0 && plan.down.reach_of(lines) > 4 * inputs[axis - 1].end + 64);
  if (mostly_padding || (fold.rounds() && plan.down.size > most_rounded_rows)) return {};
  choose_kernels(plan, call, geometry, fold);

  const int64_t pixel_bytes = plan.channels * static_cast<int64_t>(plan.kernels->item);
  const int64_t halo = std::max<int64_t>(window.span() - window.stride, 0);
  // The lines of a tall window are shorter, so that at least half as many can share their rows.
  const int64_t line_bytes = std::clamp<int64_t>(
      2 * tuning::slide_shared_bytes / (plan.kernels->runs ? 1 : plan.down.size),
      tuning::least_slide_line_bytes, tuning::slide_line_bytes);
  const int64_t pixels =
      std::max(call.scaled(line_bytes) / pixel_bytes, tuning::halos_in_strip * halo);
  plan.strip = balanced(outputs[axis].end, std::max<int64_t>(pixels / window.stride, 1));

  SlidePlan best = plan;
  best.cost = infinity;
  const auto consider = [&] {
    plan.cost = cost_across(plan, call, fold);
    if (plan.cost < best.cost) best = plan;
  };
  const bool may_chain = plan.kernels->prefix_sums == nullptr && window.stride < window.span();
  for (size_t length = 1; length <= (may_chain ? Chain::longest : 1); ++length) {
    if (!Chain::suits(window.size, length)) continue;
    plan.chain = Chain(window.size, length, fold.idempotent);
    consider();
  }
  plan.scans = plan.kernels->scan_blocks != nullptr && plan.channels == 1 && window.stride == 1 &&
               window.dilation == 1;
  plan.chain = Chain(window.size, 1, true);
  if (plan.scans) consider();
  if (best.cost == infinity) return {};
  lay_out(best, call, lines);
  if (best.band * best.pitch * static_cast<int64_t>(best.last_item()) > tuning::slide_most_bytes)
    return {};

  const auto size = static_cast<double>(best.down.size);
  const auto together = static_cast<double>(best.together);
  const auto line = static_cast<double>(window.reach_of(best.strip) * best.channels);
  const bool shares =
      together > 1 && line >= 4 * static_cast<double>(call.lanes(best.kernels->item));
  double taps = shares ? (size - together) / together + 5 : size + 1;
  if (best.kernels->runs && best.down.stride == 1)
    taps = std::min(taps, 2 + size / static_cast<double>(lines));
  if (descends_unrolled(best)) taps = (size + together - 1) / together;
  best.cost += CostModel(call, best.kernels->item, best.kernels->item, 1).line(line, taps);
  best.cost += tuning::call_cycles / static_cast<double>(std::min(best.batch, lines));
  best.cost *= tuning::slide_discount / static_cast<double>(best.strip * best.channels);
  return best;
}

}  // namespace poolpack::detail

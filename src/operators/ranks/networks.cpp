// The quantiles of small windows by sorting networks, with neighbours along a row in the lanes.
#include "operators/ranks/methods.hpp"
#include "operators/ranks/network_layout.hpp"
#include "operators/ranks/network_set.hpp"
#include "operators/ranks/tuning.hpp"

namespace poolpack::detail {
namespace {

class NetworkPlan final : public RankPlan {
 public:
  NetworkPlan(const Call& call, const QuantileJob& job, const NetworkLayout& layout,
              int64_t windows)
      : RankPlan(call, job),
        layout_(layout),
        writer_(*this, keys(), job.quantile, job.output.type,
                Box::of(axes::count, layout.part).volume()),
        networks_(*this, stencil_, keys(), job.quantile, windows, may_have_gaps(stencil_, keys()),
                  [&](int64_t z, int64_t y, int64_t x) { return layout.offset_of(z, y, x); }),
        keys_(reserve(2 * layout.key_bytes)),
        results_(reserve(3 * layout.result_bytes)) {
    const std::optional<size_t> square = compiled_square(stencil_, job.quantile);
    if (square && job.output.type == keys().type && stencil_.windows[axes::width].stride == 1) {
      const KeyKernels& kernels = *keys().kernels;
      direct_ = is_float(keys().type)     ? kernels.float_medians[*square]
                : keys().coding.flip != 0 ? kernels.unsigned_medians[*square]
                                          : kernels.compiled[*square].whole;
    }
    const auto lanes = static_cast<int64_t>(keys().kernels->lanes);
    const int64_t channels = layout.part[axes::channels];
    if (direct_ != nullptr &&
        layout.part[axes::width] * channels >= tuning::spared_row_vectors * lanes)
      spare_inner_copies(call, job.input, {1, 1, compiled_windows, divide_up(lanes, channels), 1});
    cut(call, layout.part);
  }

 private:
  void write(const Task& task, const RankPart& part) const override {
    const Box& all = part.output.box;
    const Box uncut = uncut_of(part);
    if (!uncut.empty() && sort_elements(part, uncut)) {
      return for_each_margin(all, uncut, [&](const Box& margin) {
        static_cast<void>(read(task, part, margin));
        sort_gapped(task, part, margin);
      });
    }
    if (read(task, part, all) || uncut.empty()) return sort_gapped(task, part, all);
    sort(task, part.output.part(uncut), false);
    for_each_margin(all, uncut, [&](const Box& margin) { sort_gapped(task, part, margin); });
  }

  /// The outputs that nothing cuts, less those that share a vector with the others.
  [[nodiscard]] Box uncut_of(const RankPart& part) const {
    const Box& all = part.output.box;
    const Box present = part.source.present(part.inputs);
    Box uncut = all;
    for (const size_t axis : axes::spatial)
      uncut[axis] = stencil_.windows[axis].uncut(all[axis], present[axis]);
    Range& across = uncut[axes::width];
    if (across != all[axes::width] && all[axes::outer].size() > 1) return Box::of(axes::count, {});
    const auto in_whole_vectors = [&](int64_t pixels) {
      const int64_t channels = layout_.part[axes::channels];
      return round_up(pixels * channels, static_cast<int64_t>(keys().kernels->lanes)) / channels;
    };
    const int64_t end = all[axes::width].end;
    across = {in_whole_vectors(across.begin), end - in_whole_vectors(end - across.end)};
    return uncut;
  }

  /// The smallest networks cost less than the way through keys, so they take the elements where
  /// they lie if those compare as their keys would. Returns false if not.
  [[nodiscard]] bool sort_elements(const RankPart& part, const Box& box) const {
    using namespace axes;
    if (direct_ == nullptr || box[outer].size() > 1 || box[depth].size() > 1) return false;
    Box reach = box;
    for (const size_t axis : spatial) reach[axis] = stencil_.windows[axis].reach(box[axis]);
    const std::optional<Block> input = part.source.elements(part.inputs, reach);
    const Block output = part.output.part(box);
    const size_t pixel = length_of(box[channels]) * keys().item;
    const size_t length = length_of(box[width]) * length_of(box[channels]);
    if (!input || input->steps[width] != pixel || output.steps[width] != pixel ||
        length < keys().kernels->lanes || length_of(box[height]) < compiled_windows)
      return false;
    // A network watches for odd floats itself, but in the last columns.
    Box unwatched = reach;
    if (!keys().ignores_number()) unwatched[width].begin = box[width].end;
    if (!keys().are_ordinary(input->part(unwatched))) return false;

    note_path("network on elements");
    uint32_t columns[2 * compiled_squares + 1] = {};
    for (size_t x = 0; x < std::size(columns); ++x)
      columns[x] =
          static_cast<uint32_t>(x * static_cast<size_t>(stencil_.windows[width].dilation) * pixel);
    bool met_odd_float = false;
    direct_({.keys = input->data,
             .key_step = input->steps[height],
             .length = length,
             .lines = length_of(box[height]),
             .lower = output.data,
             .result_step = output.steps[height],
             .taps = columns,
             .met_odd_float = &met_odd_float});
    return !met_odd_float;
  }

  /// What some outputs reach in one strip.
  [[nodiscard]] Lattice strip_of(const RankPart& part, int64_t strip, const Box& box) const {
    const Window& across = stencil_.windows[axes::width];
    Lattice lattice{part.inputs.origin, part.inputs.pitch, box};
    lattice.origin[axes::width] += strip * across.dilation;
    lattice.pitch[axes::width] = across.stride;
    for (const size_t axis : {axes::depth, axes::height})
      lattice.box[axis] = stencil_.windows[axis].reach(box[axis]);
    lattice.box[axes::width].end += layout_.halo;
    return lattice;
  }

  [[nodiscard]] Block keys_of(const Task& task, int64_t strip, const Box& box) const {
    Block block{task[keys_].data + static_cast<size_t>(strip) * layout_.strip_step, keys().item,
                box, layout_.steps};
    for (const size_t axis : axes::spatial) block.box[axis].begin = 0;
    return block.part(box);
  }

  /// From the first lane of a box to its last.
  [[nodiscard]] size_t lanes_of(const Box& box) const {
    size_t bytes = 0;
    for (const size_t axis : {axes::outer, axes::width, axes::channels})
      bytes += (length_of(box[axis]) - 1) * layout_.steps[axis];
    return bytes / keys().item + 1;
  }

  /// Returns false if nothing that some outputs reach is missing or NaN.
  [[nodiscard]] bool read(const Task& task, const RankPart& part, const Box& box) const {
    bool has_holes = false;
    for (int64_t strip = 0; strip < layout_.strips; ++strip) {
      const Lattice lattice = strip_of(part, strip, box);
      has_holes |= part.source.read(lattice, keys_of(task, strip, lattice.box));
    }
    return has_holes;
  }

  /// A missing integer does not survive being marked, so it must have been read since.
  void sort_gapped(const Task& task, const RankPart& part, const Box& box) const {
    const auto flags = static_cast<size_t>(layout_.key_bytes);
    for (int64_t strip = 0; strip < layout_.strips; ++strip) {
      const Lattice lattice = strip_of(part, strip, box);
      const Box& reach = lattice.box;
      const Block block = keys_of(task, strip, reach);
      const size_t step = block.steps[axes::height];
      for (size_t z = 0; z < length_of(reach[axes::depth]); ++z) {
        std::byte* const slice = block.data + z * block.steps[axes::depth];
        keys().kernels->mark(
            {slice, step, slice, step, lanes_of(reach), length_of(reach[axes::height])}, flags,
            keys().coding);
      }
      const auto pad = [&](const Box& margin) {
        mark_padding(task.call(), block.part(margin), flags);
      };
      const Box present = part.source.present(lattice);
      present.empty() ? pad(reach) : for_each_margin(reach, present, pad);
    }
    sort(task, part.output.part(box), true);
  }

  void sort(const Task& task, const Block& output, bool has_gaps) const {
    using namespace axes;
    const Box& box = output.box;
    const auto stride_of = [&](size_t axis) {
      return static_cast<size_t>(stencil_.windows[axis].stride) * layout_.steps[axis];
    };
    std::byte* const lower = task[results_].data;
    std::byte* const upper = lower + layout_.result_bytes;
    std::byte* const counts = upper + layout_.result_bytes;
    NetworkJob job{.key_step = stride_of(height),
                   .length = lanes_of(box),
                   .lines = length_of(box[height]),
                   .lower = lower,
                   .upper = upper,
                   .result_step = layout_.strip_step};
    Picks picks{
        {lower, keys().item, box, layout_.steps}, upper, {}, static_cast<uint32_t>(stencil_.taps)};
    picks.lower.steps[height] = job.result_step;
    for (int64_t z = box[depth].begin; z < box[depth].end; ++z) {
      job.keys = task[keys_].data + static_cast<size_t>(z) * stride_of(depth) +
                 static_cast<size_t>(box[height].begin) * job.key_step +
                 static_cast<size_t>(box[width].begin) * layout_.steps[width];
      picks.lower.box[depth] = {z, z + 1};
      if (has_gaps) {
        networks_.sort_gapped(task, job,
                              {static_cast<size_t>(layout_.key_bytes), &keys().coding, counts});
        picks.counts.emplace(picks.lower).data = counts;
      } else {
        networks_.sort_whole(task, job);
      }
      writer_.write(task, picks, output.part(picks.lower.box));
    }
  }

  NetworkLayout layout_;
  QuantileWriter writer_;
  NetworkSet networks_;
  /// The keys, and then their flags.
  Slot keys_;
  /// The lower keys, the upper ones and the counts.
  Slot results_;
  NetworkKernel direct_ = nullptr;
};

/// Whether an interpreted network beats the other methods.
bool suits_interpreter(const Stencil& stencil, const Keys& keys) {
  const Window& down = stencil.windows[axes::height];
  const int64_t box = stencil.extent().volume();
  const int64_t taps = stencil.taps;
  if (taps > most_network_taps || box > most_network_box || down.size > most_network_taps ||
      box / down.size > most_network_columns ||
      stencil.geometry.outputs().volume() < cache_budget(tuning::network_outputs_per_tap * taps))
    return false;
  const bool shares = down.halo() != 0 && down.outputs > 1;
  if (!shares && stencil.overlap() > tuning::selected_overlap)
    return taps * taps <= tuning::lone_network_squared_taps * useful_lanes(keys);
  return taps <= tuning::network_taps * useful_lanes(keys);
}

}  // namespace

std::optional<Status> try_networks(const Call& call, QuantileJob job) {
  const Keys keys(call, job.input.type, job.ignored);
  const auto lanes = static_cast<int64_t>(keys.kernels->lanes);
  Geometry turned = job.stencil.geometry;
  if (job.stencil.is_box() && turned[axes::height].is_kept() && turned[axes::height].inputs == 1 &&
      turned[axes::channels].inputs >= lanes) {
    // Only windows that lie below each other share a network.
    std::swap(turned[axes::height], turned[axes::width]);
    job.stencil = Stencil(turned, nullptr);
  }
  const std::optional<size_t> square = compiled_square(job.stencil, job.quantile);
  const bool is_compiled = square && keys.kernels->compiled[*square].whole != nullptr;
  if (!is_compiled && !suits_interpreter(job.stencil, keys)) return std::nullopt;

  const int64_t windows = shared_windows(job.stencil.windows[axes::height],
                                         job.stencil.geometry.outputs().volume(), keys);
  job.stencil.keep_width_dilated();
  const NetworkLayout layout(job.stencil, keys.item, lanes,
                             square ? std::max(windows, int64_t{compiled_windows}) : windows);
  if (layout.key_bytes > tuning::most_network_part_bytes) return std::nullopt;
  return plan_and_run<NetworkPlan>(call, job, layout, windows);
}

}  // namespace poolpack::detail

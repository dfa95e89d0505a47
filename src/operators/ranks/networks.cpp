// The quantiles of small windows, by sorting networks. Windows that have all their taps take a
// network that finds only the wanted ranks. The others take one that sorts further, and choose by
// their count.
#include <cstdlib>
#include <memory>

#include "operators/ranks/methods.hpp"
#include "operators/ranks/network_layout.hpp"
#include "operators/ranks/network_program.hpp"
#include "operators/ranks/tuning.hpp"

namespace poolpack::detail {
namespace {

struct FreeAssembler {
  void operator()(NetworkAssembler* assembler) const { std::free(assembler); }
};
using OwnedAssembler = std::unique_ptr<NetworkAssembler, FreeAssembler>;

/// Null unless a network was compiled for the job.
const NetworkKernels* compiled_network(const QuantileJob& job, const KeyKernels& kernels) {
  const Geometry& windows = job.stencil.windows;
  const int64_t side = windows[axes::width].size;
  if (job.quantile.q != 0.5 || (side != 3 && side != 5) || job.stencil.taps != side * side ||
      !job.stencil.is_box() || windows[axes::height].size != side ||
      windows[axes::height].stride != 1)
    return nullptr;
  const NetworkKernels& found = kernels.compiled[side / 2 - 1];
  return found.whole != nullptr ? &found : nullptr;
}

/// How many windows share an interpreted network, or 0 if none suits the job.
int64_t windows_of_network(const Stencil& stencil, int64_t lanes) {
  const Window& down = stencil.windows[axes::height];
  const int64_t box = stencil.extent().volume();
  const int64_t outputs = stencil.geometry.outputs().volume();
  const bool shares = down.stride < down.size && down.outputs > 1;
  const int64_t taps_per_lane = shares || stencil.overlap() <= tuning::selected_overlap
                                    ? tuning::network_taps
                                    : tuning::lone_network_taps;
  if (stencil.taps > std::min(taps_per_lane * lanes, most_network_taps) || box > most_network_box ||
      down.size > most_network_taps || box / down.size > most_network_columns ||
      outputs < cache_budget(tuning::network_outputs_per_tap * stencil.taps))
    return 0;
  if (!shares) return 1;
  const int64_t repaid = outputs / cache_budget(tuning::network_vectors_per_window * lanes);
  const int64_t most = std::min({2 * down.size / down.stride, down.outputs, repaid, int64_t{64}});
  return static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(std::max<int64_t>(most, 1))));
}

class NetworkPlan final : public RankPlan {
 public:
  /// Without an assembler, the network is a compiled one.
  NetworkPlan(const Call& call, const QuantileJob& job, const NetworkLayout& layout,
              OwnedAssembler assembler, int64_t windows)
      : RankPlan(call, job),
        layout_(layout),
        writer_(*this, keys(), job.quantile, job.output.type,
                Box::of(axes::count, layout.part).volume()),
        kernels_(assembler != nullptr ? keys().kernels->interpreted
                                      : *compiled_network(job, *keys().kernels)),
        keys_(reserve(2 * layout.key_bytes)),
        results_(reserve(3 * layout.result_bytes)) {
    size_t tap = 0;
    stencil_.for_each_run(stencil_.extent(), [&](int64_t z, int64_t y, const Range& run) {
      for (int64_t x = run.begin; x < run.end; ++x)
        taps_[tap++] = static_cast<uint32_t>(layout_.offset_of(z, y, x));
    });
    if (assembler != nullptr) assemble(*assembler, static_cast<size_t>(windows));
    with_key_of(keys().item, [&](auto key) { find_thresholds(key); });
    cut(call, layout.part);
  }

 private:
  [[nodiscard]] uint32_t tap_count() const { return static_cast<uint32_t>(stencil_.taps); }
  [[nodiscard]] size_t gapped_ranks() const {
    return ranks_of(writer_.quantile(), tap_count()).upper + size_t{1};
  }

  /// A row of the network has the taps of every depth.
  void assemble(NetworkAssembler& assembler, size_t windows) {
    const Box extent = stencil_.extent();
    const int64_t width = extent[axes::width].end;
    uint64_t rows[most_network_taps] = {};
    stencil_.for_each_run(extent, [&](int64_t z, int64_t y, const Range& run) {
      rows[y] |= UINT64_MAX >> (64 - run.size()) << (z * width + run.begin);
    });
    const auto offset = [&](size_t row, size_t column) {
      const auto tap = static_cast<int64_t>(column);
      return static_cast<uint32_t>(
          layout_.offset_of(tap / width, static_cast<int64_t>(row), tap % width));
    };
    const RankPair places = ranks_of(writer_.quantile(), tap_count());
    NetworkShape shape{rows,
                       length_of(extent[axes::height]),
                       static_cast<size_t>(extent[axes::depth].end * width),
                       windows,
                       windows > 1 ? static_cast<size_t>(stencil_.windows[axes::height].stride) : 1,
                       places.lower,
                       places.upper};
    whole_ = assembler.assemble(*this, shape, offset);

    const Box outputs = stencil_.geometry.outputs();
    const auto is_uncut = [&](size_t axis) {
      const Window& window = stencil_.geometry[axis];
      return window.uncut(outputs[axis], {0, window.inputs}) == outputs[axis];
    };
    if (is_float(keys().type) || keys().coding.ignores ||
        !std::ranges::all_of(axes::spatial, is_uncut)) {
      // It forgets less, so it has fewer windows lest its wires leave the cache.
      shape.windows = std::max<size_t>(windows / 2, 1);
      shape.first_rank = 0;
      gapped_ = assembler.assemble(*this, shape, offset);
    }
    wires_ = reserve(static_cast<int64_t>(std::max(whole_.wires, gapped_.wires)),
                     keys().kernels->wire_bytes);
  }

  template <class Key>
  void find_thresholds(Key /*zero*/) {
    const Quantile& quantile = writer_.quantile();
    const size_t lanes = keys().kernels->lanes;
    const std::span<Key> table = own<Key>(2 * gapped_ranks() * lanes);
    if (table.empty()) return;
    const auto set = [&](size_t entry, uint32_t count) {
      const auto biased = static_cast<Key>(std::numeric_limits<Key>::min() + int64_t{count});
      std::fill_n(table.data() + entry * lanes, lanes, biased);
    };
    // A rank rises by at most one with each element.
    for (uint32_t count = tap_count(); count >= 1; --count) {
      const RankPair places = ranks_of(quantile, count);
      if (count == tap_count()) set(2 * size_t{places.upper}, count);
      set(2 * size_t{places.lower}, count - 1);
      set(2 * size_t{places.upper} + 1, count - 1);
    }
    set(0, quantile.least_count - 1);
    thresholds_ = table.data();
  }

  [[nodiscard]] Lattice strip_of(const RankPart& part, int64_t strip) const {
    const Window& across = stencil_.windows[axes::width];
    Lattice lattice = part.inputs;
    lattice.origin[axes::width] += strip * across.dilation;
    lattice.pitch[axes::width] = across.stride;
    lattice.box[axes::width].end = part.output.box[axes::width].end + layout_.halo;
    return lattice;
  }

  [[nodiscard]] Block keys_of(const Task& task, const Lattice& lattice, int64_t strip) const {
    return {task[keys_].data + static_cast<size_t>(strip) * layout_.strip_step, keys().item,
            lattice.box, layout_.steps};
  }

  /// From the first lane of a box to its last.
  [[nodiscard]] size_t lanes_of(const Box& box) const {
    size_t bytes = 0;
    for (const size_t axis : {axes::outer, axes::width, axes::channels})
      bytes += (length_of(box[axis]) - 1) * layout_.steps[axis];
    return bytes / keys().item + 1;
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

  void write(const Task& task, const RankPart& part) const override {
    note_path(whole_.windows == 0 ? "compiled network" : "interpreted network");
    bool has_gaps = false;
    for (int64_t strip = 0; strip < layout_.strips; ++strip) {
      const Lattice lattice = strip_of(part, strip);
      has_gaps |= part.source.read(lattice, keys_of(task, lattice, strip));
    }
    const auto sort_with_gaps = [&](const Box& box) {
      note_path("network with gaps");
      for (int64_t strip = 0; strip < layout_.strips; ++strip) mark_gaps(task, part, strip, box);
      sort(task, part.output.part(box), true);
    };
    const Box uncut = uncut_of(part);
    if (has_gaps || uncut.empty()) return sort_with_gaps(part.output.box);
    sort(task, part.output.part(uncut), false);
    for_each_margin(part.output.box, uncut, sort_with_gaps);
  }

  /// Readies what some outputs reach. A missing integer may be marked only once.
  void mark_gaps(const Task& task, const RankPart& part, int64_t strip, Box box) const {
    for (const size_t axis : {axes::depth, axes::height})
      box[axis] = stencil_.windows[axis].reach(box[axis]);
    box[axes::width].end += layout_.halo;
    const Lattice lattice = strip_of(part, strip);
    const Block block = keys_of(task, lattice, strip).part(box);
    const auto flags = static_cast<size_t>(layout_.key_bytes);
    for (size_t z = 0; z < length_of(box[axes::depth]); ++z) {
      std::byte* const slice = block.data + z * block.steps[axes::depth];
      const size_t step = block.steps[axes::height];
      keys().kernels->mark({slice, step, slice, step, lanes_of(box), length_of(box[axes::height])},
                           flags, keys().coding);
    }

    const auto pad = [&](const Box& margin) {
      const Block padding = block.part(margin);
      for_long_lines(padding, padding, [&](Lines lines) {
        fill_lines(task.call(), lines, block.item, UINT64_MAX >> (65 - 8 * block.item));
        lines.output = static_cast<std::byte*>(lines.output) + flags;
        fill_lines(task.call(), lines, block.item, 0);
      });
    };
    const Box present = part.source.present(lattice).within(box);
    present.empty() ? pad(box) : for_each_margin(box, present, pad);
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
    const NetworkGaps gaps{static_cast<size_t>(layout_.key_bytes), thresholds_, &keys().coding,
                           counts};
    NetworkJob job{.keys = nullptr,
                   .key_step = stride_of(height),
                   .taps = taps_.data(),
                   .tap_count = tap_count(),
                   .length = lanes_of(box),
                   .lines = length_of(box[height]),
                   .lower = lower,
                   .upper = upper,
                   .result_step = layout_.strip_step,
                   .program = has_gaps ? &gapped_ : &whole_,
                   .wires = task[wires_].data,
                   .gaps = has_gaps ? &gaps : nullptr};
    Picks picks{{lower, keys().item, box, layout_.steps}, upper, {}, tap_count()};
    picks.lower.steps[height] = job.result_step;
    for (int64_t z = box[depth].begin; z < box[depth].end; ++z) {
      job.keys = task[keys_].data + static_cast<size_t>(z) * stride_of(depth) +
                 static_cast<size_t>(box[height].begin) * job.key_step +
                 static_cast<size_t>(box[width].begin) * layout_.steps[width];
      (has_gaps ? kernels_.gapped : kernels_.whole)(job);
      picks.lower.box[depth] = {z, z + 1};
      if (has_gaps) picks.counts.emplace(picks.lower).data = counts;
      writer_.write(task, picks, output.part(picks.lower.box));
    }
  }

  NetworkLayout layout_;
  QuantileWriter writer_;
  NetworkKernels kernels_;
  /// The keys, and then their flags.
  Slot keys_;
  /// The lower keys, the upper ones and the counts.
  Slot results_;
  Slot wires_;
  std::array<uint32_t, most_network_taps> taps_{};
  const void* thresholds_ = nullptr;
  NetworkProgram whole_{};
  NetworkProgram gapped_{};
};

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
  const bool is_compiled = compiled_network(job, *keys.kernels) != nullptr;
  const int64_t windows =
      is_compiled ? int64_t{most_compiled_windows} : windows_of_network(job.stencil, lanes);
  if (windows == 0) return std::nullopt;
  job.stencil.keep_width_dilated();
  const NetworkLayout layout(job.stencil, keys.item, lanes, windows);
  if (layout.key_bytes > tuning::most_network_part_bytes) return std::nullopt;
  if (is_compiled) return plan_and_run<NetworkPlan>(call, job, layout, nullptr, windows);

  void* const room = std::malloc(sizeof(NetworkAssembler));
  if (room == nullptr) return call.out_of_memory();
  return plan_and_run<NetworkPlan>(call, job, layout, OwnedAssembler(new (room) NetworkAssembler), windows);
}

}  // namespace poolpack::detail

#include "operators/ranks/network_set.hpp"

#include <cstdlib>

#include "operators/ranks/tuning.hpp"

namespace poolpack::detail {

std::optional<size_t> compiled_square(const Stencil& stencil, const Quantile& quantile) {
  const Window& down = stencil.windows[axes::height];
  const auto square = static_cast<size_t>(down.size / 2 - 1);
  if (quantile.q != 0.5 || square >= compiled_squares || down.size % 2 == 0 || down.stride != 1 ||
      !stencil.is_box() || stencil.windows[axes::width].size != down.size ||
      stencil.windows[axes::depth].size != 1)
    return std::nullopt;
  return square;
}

int64_t shared_windows(const Window& down, int64_t outputs, const Keys& keys) {
  if (down.halo() == 0) return 1;
  const auto lanes = static_cast<int64_t>(keys.kernels->lanes);
  const int64_t repaid = outputs / cache_budget(tuning::network_vectors_per_window * lanes);
  const int64_t most = std::min(
      {2 * down.size / down.stride, down.outputs, repaid, int64_t{NetworkAssembler::most_windows}});
  return static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(std::max<int64_t>(most, 1))));
}

int64_t useful_lanes(const Keys& keys) {
  const size_t lanes = std::min(keys.kernels->lanes, tuning::network_store_bytes / keys.item);
  // Few sets have a minimum of 64-bit lanes.
  return static_cast<int64_t>(keys.item == sizeof(int64_t) ? (lanes + 1) / 2 : lanes);
}

bool may_have_gaps(const Stencil& stencil, const Keys& keys) {
  const auto is_cut = [](const Window& window) {
    return window.uncut({0, window.outputs}, {0, window.inputs}).size() != window.outputs;
  };
  return is_float(keys.type) || keys.coding.ignores ||
         std::ranges::any_of(stencil.geometry.windows, is_cut);
}

void mark_padding(const Call& call, const Block& keys, size_t flags) {
  for_long_lines(keys, keys, [&](Lines lines) {
    fill_lines(call, lines, keys.item, UINT64_MAX >> (65 - 8 * keys.item));
    lines.output = static_cast<std::byte*>(lines.output) + flags;
    fill_lines(call, lines, keys.item, 0);
  });
}

NetworkSet::NetworkSet(Plan& plan, const Stencil& stencil, const Keys& keys,
                       const Quantile& quantile, int64_t windows, bool may_have_gaps,
                       Offset offset) {
  stencil.for_each_run(stencil.extent(), [&](int64_t z, int64_t y, const Range& run) {
    for (int64_t x = run.begin; x < run.end; ++x)
      taps_[tap_count_++] = static_cast<uint32_t>(offset(z, y, x));
  });
  if (const std::optional<size_t> square = compiled_square(stencil, quantile))
    kernels_ = keys.kernels->compiled[*square];
  if (kernels_.whole == nullptr || (may_have_gaps && kernels_.gapped == nullptr)) {
    assemble(plan, stencil, ranks_of(quantile, tap_count_), static_cast<size_t>(windows),
             may_have_gaps, offset);
    if (kernels_.whole == nullptr) kernels_.whole = keys.kernels->interpret;
    kernels_.gapped = keys.kernels->interpret;
    wires_ = plan.reserve(static_cast<int64_t>(std::max(whole_.wires, gapped_.wires)),
                          keys.kernels->wire_bytes);
  }
  if (!may_have_gaps) return;
  with_key_of(keys.item,
              [&]<class Key>(Key) { find_thresholds<Key>(plan, quantile, keys.kernels->lanes); });
}

// A row of the network has the taps of every depth.
void NetworkSet::assemble(Plan& plan, const Stencil& stencil, RankPair places, size_t windows,
                          bool may_have_gaps, Offset offset) {
  const Box extent = stencil.extent();
  const int64_t width = extent[axes::width].end;
  uint64_t rows[most_network_taps] = {};
  stencil.for_each_run(extent, [&](int64_t z, int64_t y, const Range& run) {
    rows[y] |= UINT64_MAX >> (64 - run.size()) << (z * width + run.begin);
  });
  const auto offset_in_row = [&](size_t row, size_t column) {
    const auto tap = static_cast<int64_t>(column);
    return static_cast<uint32_t>(offset(tap / width, static_cast<int64_t>(row), tap % width));
  };
  NetworkShape shape{rows,
                     length_of(extent[axes::height]),
                     static_cast<size_t>(extent[axes::depth].end * width),
                     windows,
                     windows > 1 ? static_cast<size_t>(stencil.windows[axes::height].stride) : 1,
                     places.lower,
                     places.upper};

  // Without memory, a plan that fails to own some knows that it cannot run.
  void* const borrowed = std::malloc(sizeof(NetworkAssembler));
  void* const room = borrowed != nullptr ? borrowed : plan.own<NetworkAssembler>(1).data();
  if (room == nullptr) return;
  NetworkAssembler& assembler = *new (room) NetworkAssembler;
  if (kernels_.whole == nullptr) whole_ = assembler.assemble(plan, shape, offset_in_row);
  // This one forgets less, so it has fewer windows lest its wires leave the cache.
  shape.windows = std::max<size_t>(windows / 2, 1);
  shape.first_rank = 0;
  if (may_have_gaps) gapped_ = assembler.assemble(plan, shape, offset_in_row);
  std::free(borrowed);
}

template <class Key>
void NetworkSet::find_thresholds(Plan& plan, const Quantile& quantile, size_t lanes) {
  const size_t highest = ranks_of(quantile, tap_count_).upper;
  const std::span<Key> table = plan.own<Key>(2 * (highest + 1) * lanes);
  if (table.empty()) return;
  const auto set = [&](size_t entry, uint32_t count) {
    const auto biased = static_cast<Key>(std::numeric_limits<Key>::min() + int64_t{count});
    std::fill_n(table.data() + entry * lanes, lanes, biased);
  };
  // A rank rises by at most one with each element, but the lower may never reach the highest.
  set(2 * highest, tap_count_);
  for (uint32_t count = tap_count_; count >= 1; --count) {
    const RankPair places = ranks_of(quantile, count);
    set(2 * size_t{places.lower}, count - 1);
    set(2 * size_t{places.upper} + 1, count - 1);
  }
  set(0, quantile.least_count - 1);
  thresholds_ = table.data();
}

void NetworkSet::complete(const Task& task, NetworkJob& job, const NetworkProgram& program) const {
  note_path(program.windows == 0 ? "compiled network" : "interpreted network");
  job.taps = taps_.data();
  job.tap_count = tap_count_;
  job.program = &program;
  job.wires = task[wires_].data;
}

void NetworkSet::sort_whole(const Task& task, NetworkJob job) const {
  complete(task, job, whole_);
  kernels_.whole(job);
}

void NetworkSet::sort_gapped(const Task& task, NetworkJob job, NetworkGaps gaps) const {
  note_path("network with gaps");
  complete(task, job, gapped_);
  gaps.thresholds = thresholds_;
  job.gaps = &gaps;
  kernels_.gapped(job);
}

}  // namespace poolpack::detail

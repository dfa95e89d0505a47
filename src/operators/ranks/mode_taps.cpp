// The modes of small windows, from their taps. The edges cut a tile into boxes whose windows all
// have the same taps, and a kernel takes those in place or, if their rows are short, gathered.
#include "configs/mode_kernels.hpp"
#include "operators/memory/block_ops.hpp"
#include "operators/ranks/mode_job.hpp"

namespace poolpack::detail {
namespace {

/// What it costs to count one element in and out, in comparisons of vectors. Zen 5, Node 20.
constexpr int64_t counting_cost = 30;
/// The outputs whose taps are gathered at once.
constexpr int64_t gathered_modes = 1024;
/// For the bound on working memory.
constexpr int64_t most_mode_reach_bytes = 8 << 20;

Box all_taps_of(const Geometry& geometry) {
  Box taps{axes::count, {}};
  for (size_t axis = 0; axis < axes::count; ++axis) taps[axis].end = geometry[axis].size;
  return taps;
}

Grid mode_tiles(const ModeJob& job) {
  int64_t elements =
      cache_budget(tuning::tile_bytes) / static_cast<int64_t>(size_of(job.input.type));
  for (const size_t axis : axes::spatial) elements /= job.geometry[axis].stride;
  return Grid::of_at_most(std::max<int64_t>(elements, 1), job.geometry.outputs());
}

Box largest_reach(const Geometry& geometry, const Grid& tiles) {
  Box reach = tiles.largest();
  for (const size_t axis : axes::spatial)
    reach[axis].end = std::min(geometry[axis].reach_of(tiles.cell[axis]), geometry[axis].inputs);
  return reach;
}

class ModeTapsPlan final : public Plan {
 public:
  ModeTapsPlan(const Call& call, const ModeJob& job)
      : kernels_(call.kernels<ModeKernels>(job.input.type)),
        item_(size_of(job.input.type)),
        lanes_(call.lanes(item_)),
        geometry_(job.geometry),
        ballot_{traits_of(job.input.type).kind == NumberKind::unsigned_integer
                    ? uint64_t{1} << (8 * item_ - 1)
                    : 0,
                job.ignored.has_value(), job.ignored.value_or(0),
                static_cast<size_t>(job.min_count)},
        tiles_(mode_tiles(job)),
        input_(call, job.input, geometry_.inside(), geometry_.border),
        output_(call, *this, job.output, tiles_.whole, tiles_.largest()),
        piece_(std::min(cache_budget(gathered_modes), tiles_.largest().volume())),
        pitch_(static_cast<size_t>(piece_) * item_ + gather_slack),
        gathered_(reserve(job.stencil.taps, pitch_)),
        elected_(reserve(piece_, item_)) {
    if (job.footprint != nullptr) taps_.emplace(*this, *job.footprint);
    input_.stage(*this, largest_reach(geometry_, tiles_));
    share_out(call, tiles_.count());
  }

 private:
  /// Some outputs, and the taps that each of them has inside the input.
  struct Alike {
    Box outputs;
    Box taps;
  };

  Status run(const Task& first) const override {
    first.for_each_tile(tiles_, [&](const Task& task, const Box& tile) {
      const Block results = output_.open(task, tile);
      if (const Box reach = geometry_.reach(tile); reach.empty()) {
        fill_block(task.call(), results, ballot_.ignored);
      } else {
        const Block elements = input_.read(task, reach);
        for_each_alike({tile, all_taps_of(geometry_)}, axes::depth, [&](const Alike& some) {
          elect(task, elements, some.taps, results.part(some.outputs));
        });
      }
      output_.close(task, results);
    });
    return {};
  }

  void for_each_alike(Alike some, size_t axis, FunctionRef<void(const Alike&)> visit) const {
    if (axis == axes::channels) return visit(some);
    const Window& window = geometry_[axis];
    const auto taps_of = [&](int64_t output) {
      const Taps found = window.taps(output, {0, window.inputs});
      return Range{found.number, found.number + found.count};
    };
    const Range all = some.outputs[axis];
    const Range uncut = window.uncut(all, {0, window.inputs});
    for (int64_t begin = all.begin, end = 0; begin < all.end; begin = end) {
      some.taps[axis] = taps_of(begin);
      end = begin == uncut.begin && !uncut.empty() ? uncut.end : begin + 1;
      while (end < all.end && taps_of(end) == some.taps[axis]) ++end;
      some.outputs[axis] = {begin, end};
      for_each_alike(some, axis + 1, visit);
    }
  }

  void elect(const Task& task, const Block& elements, const Box& taps, const Block& results) const {
    std::array<size_t, most_mode_taps> offsets;
    const size_t count = taps.empty() ? 0 : list_offsets(elements, taps, offsets.data());
    if (count < ballot_.least) return fill_block(task.call(), results, ballot_.ignored);

    // For each output, the first of `taps`.
    Box corner = results.box;
    for (const size_t axis : axes::spatial) {
      const Window& window = geometry_[axis];
      const int64_t at = window.reach(corner[axis]).begin + taps[axis].begin * window.dilation;
      corner[axis] = {at, at + 1};
    }
    Block firsts{elements.part(corner).data, item_, results.box, elements.steps};
    for (const size_t axis : axes::spatial)
      firsts.steps[axis] *= static_cast<size_t>(geometry_[axis].stride);

    const int64_t columns = results.box[axes::width].size();
    const int64_t channels = results.box[axes::channels].size();
    const size_t pixel = static_cast<size_t>(channels) * item_;
    const bool writes_rows = results.steps[axes::width] == pixel;
    const size_t step = firsts.steps[axes::width];
    if (!taps_ && (count == 4 || count == 8) && taps[axes::width].size() == 2 &&
        offsets[1] == item_ && step == 2 * item_ && channels == 1 && writes_rows &&
        columns >= lanes_)
      return elect_among_pairs(firsts, {offsets.data(), count}, results);
    if ((writes_rows && step == pixel ? columns * channels : channels) < lanes_)
      return elect_among_gathered(task, firsts, {offsets.data(), count}, results);
    note_path("modes of taps");
    for_lines(firsts, results,
              [&](const Lines& lines) { kernels_.taps(lines, {offsets.data(), count}, ballot_); });
  }

  /// In row-major order, and from the first of `taps`, which a footprint may lack.
  size_t list_offsets(const Block& elements, const Box& taps, size_t* offsets) const {
    size_t count = 0;
    const auto add = [&](const Box& some) {
      Grid{some, {1, 1, 1, 1, 1}}.for_each([&](const Box& tap) {
        size_t offset = 0;
        for (const size_t axis : axes::spatial) {
          const int64_t distance = (tap[axis].begin - taps[axis].begin) * geometry_[axis].dilation;
          offset += static_cast<size_t>(distance) * elements.steps[axis];
        }
        offsets[count++] = offset;
      });
      return true;
    };
    taps_ ? taps_->for_each_run(taps, add) : add(taps);
    return count;
  }

  void elect_among_pairs(const Block& firsts, std::span<size_t> offsets,
                         const Block& results) const {
    note_path("modes of blocks");
    const TapOffsets rows{offsets.data(), offsets.size() / 2};
    for (size_t row = 0; row < rows.count; ++row) offsets[row] = offsets[2 * row];
    Box planes = results.box;
    planes.rank = axes::width;
    StridedLoop(planes, {&firsts.steps, &results.steps}, StridedLoop::Run::none)
        .for_each([&](const LineBatch& batch) {
          kernels_.pairs(
              {firsts.data + batch.offset[0], batch.step[0], results.data + batch.offset[1],
               batch.step[1], length_of(results.box[axes::width]), batch.lines},
              rows, ballot_);
        });
  }

  void elect_among_gathered(const Task& task, const Block& firsts, std::span<const size_t> offsets,
                            const Block& results) const {
    note_path("modes of gathered taps");
    std::byte* const lines = task[gathered_].data;
    std::array<size_t, most_mode_taps> starts;
    for (size_t t = 0; t < offsets.size(); ++t) starts[t] = t * pitch_;
    Grid::of_at_most(piece_, results.box).for_each([&](const Box& piece) {
      for (size_t t = 0; t < offsets.size(); ++t) {
        Block tap = firsts.part(piece);
        tap.data += offsets[t];
        gather_block(task.call().moves(), tap, Block::dense(lines + starts[t], item_, piece));
      }
      const Block elected = task[elected_].block(item_, piece);
      kernels_.taps({lines, 0, elected.data, 0, static_cast<size_t>(piece.volume()), 1},
                    {starts.data(), offsets.size()}, ballot_);
      copy_block(elected, results.part(piece));
    });
  }

  const ModeKernels& kernels_;
  size_t item_;
  int64_t lanes_;
  Geometry geometry_;
  std::optional<TapSet> taps_;
  Ballot ballot_;
  Grid tiles_;
  BorderedAccess input_;
  TensorAccess output_;
  int64_t piece_;
  /// From one gathered tap to the next.
  size_t pitch_;
  Slot gathered_;
  Slot elected_;
};

}  // namespace

std::optional<Status> try_mode_taps(const Call& call, const ModeJob& job) {
  const int64_t taps = job.stencil.taps;
  if (taps > int64_t{most_mode_taps}) return std::nullopt;
  // What is new in a window after a step, along the axis where that is least.
  int64_t entering = taps;
  for (const Window& window : job.stencil.windows.windows)
    entering = std::min(entering, taps * window.stride / window.size);
  const size_t item = size_of(job.input.type);
  if (taps * taps / 2 > counting_cost * (entering + 2) * call.lanes(item) ||
      largest_reach(job.geometry, mode_tiles(job)).volume() * static_cast<int64_t>(item) >
          memory_budget(most_mode_reach_bytes))
    return std::nullopt;
  return plan_and_run<ModeTapsPlan>(call, job);
}

}  // namespace poolpack::detail

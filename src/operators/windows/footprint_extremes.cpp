// A tile's input is copied into a patch that is padded with the identity. Every tap is then a fixed
// offset into one flat array, whatever the axes, the channels and the dilations, and a result is
// made for each position of the patch. Those that are no output are left behind.
#include <algorithm>

#include "operators/memory/tasks.hpp"
#include "operators/windows/clamp.hpp"
#include "operators/windows/footprint_chain.hpp"
#include "operators/windows/footprint_tiling.hpp"
#include "operators/windows/mask.hpp"

namespace poolpack::detail {
namespace {

class FootprintWorker {
 public:
  FootprintWorker(const Call& call, const WindowJob& job, const TapSet& taps,
                  const FootprintTiling& tiling, Order order, const Tensor& output,
                  Scratch& scratch)
      : call_(call),
        job_(job),
        geometry_(job.geometry),
        taps_(taps),
        tiling_(tiling),
        type_(call.kernels(job.input.type)),
        kernels_(order == Order::max ? type_.max : type_.min),
        identity_(identity_of(job.input.type, order)),
        patch_(new_patch(scratch)),
        results_(new_patch(scratch)),
        input_(call, job.input, geometry_.inputs(), patch_.box.within(geometry_.inputs()), scratch),
        output_(call, output, tiling.tiles.whole, Box::of(geometry_.rank, tiling.tiles.cell),
                scratch),
        flags_(scratch.take<uint8_t>(
            job.ignored ? Box::of(geometry_.rank, tiling.tiles.cell).volume() : 0)),
        runs_(scratch.take<RunChain::Run>(taps.most_runs(tiling.parts.cell))),
        chain_(call, patch_.item, tap_spacing(), tiling.parts.cell[geometry_.row_axis()],
               patch_.box.volume(), scratch) {
    for (size_t axis = 0; axis < geometry_.rank; ++axis)
      results_.steps[axis] *= static_cast<size_t>(geometry_[axis].stride);
  }

  void run(const Box& tile) {
    results_.box = tile;
    Replaced seen{};
    fold_parts(kernels_, identity_, [&](const Block& elements, const Block& patch) {
      if (!job_.ignored) return copy_block(elements, patch);
      const Replaced some =
          replace_block(call_, job_.input.type, elements, patch, *job_.ignored, identity_);
      seen = {seen.any || some.any, seen.ambiguous || some.ambiguous};
    });
    const Block output = output_.open(tile);
    copy_block(results_, output);
    if (seen.any) flag_inhabited(output, seen.ambiguous);
    apply_clamp(call_, job_, output);
    if (seen.any) blank_block(call_, output, flags_, *job_.ignored);
    output_.close(output);
  }

 private:
  /// Fills `results_`. `enter` makes a patch's elements from the input's.
  void fold_parts(const FoldKernels& kernels, uint64_t padding,
                  FunctionRef<void(const Block&, const Block&)> enter) {
    bool started = false;
    bool plain = kernels.bare != nullptr;
    tiling_.parts.for_each([&](const Box& part) {
      const Box inside = place_patch(results_.box, part).within(geometry_.inputs());
      if (inside.empty() || !list_runs(part)) return;
      for_each_margin(patch_.box, inside,
                      [&](const Box& margin) { fill_block(call_, patch_.part(margin), padding); });
      const Block entered = patch_.part(inside);
      enter(input_.read(inside), entered);
      plain = plain && is_plain_block(call_, job_.input.type, entered);
      fold_patch(plain ? kernels.bare : kernels.rows, started);
      started = true;
    });
  }

  /// Flags the windows in which an element is left. Their results tell, unless the identity is
  /// among the elements too.
  void flag_inhabited(const Block& results, bool ambiguous) {
    const auto mark = [&](const Block& from, const Block& to, uint64_t absent) {
      presence_block(call_, job_.input.type, from, to, absent);
    };
    if (ambiguous) {
      fold_parts(type_.max, 0,
                 [&](const Block& from, const Block& to) { mark(from, to, *job_.ignored); });
    }
    const Block marks = Block::dense(patch_.data, patch_.item, results.box);
    if (ambiguous)
      copy_block(results_, marks);
    else
      mark(results, marks, identity_);
    flag_block(call_, marks, flags_);
  }

  Block new_patch(Scratch& scratch) const {
    const Box box = tiling_.largest_patch();
    const size_t item = size_of(job_.input.type);
    return Block::dense(scratch.buffer(box.volume(), item).data, item, box);
  }

  [[nodiscard]] int64_t tap_spacing() const {
    const size_t axis = geometry_.row_axis();
    return tiling_.halo(axis) == 0 ? 0 : geometry_[axis].dilation * patch_.box[axis + 1].size();
  }

  /// Its steps stay those of the largest, so that the runs' offsets hold for every tile.
  const Box& place_patch(const Box& tile, const Box& part) {
    for (size_t axis = 0; axis < tile.rank; ++axis) {
      const Window& window = geometry_[axis];
      const int64_t begin = window.reach(tile[axis]).begin + part[axis].begin * window.dilation;
      patch_.box[axis] = {begin, begin + tiling_.patch_length(axis, tile[axis].size())};
    }
    return patch_.box;
  }

  /// Returns whether the part has any.
  bool list_runs(const Box& part) {
    if (listed_ && listed_->contains(part)) return run_count_ != 0;
    listed_ = part;
    run_count_ = 0;
    taps_.for_each_run(part, [&](const Box& run) {
      size_t offset = 0;
      for (size_t axis = 0; axis < run.rank; ++axis) {
        const int64_t distance = (run[axis].begin - part[axis].begin) * geometry_[axis].dilation;
        offset += static_cast<size_t>(distance) * patch_.steps[axis];
      }
      runs_[run_count_++] = {static_cast<uint32_t>(run[geometry_.row_axis()].size()),
                             static_cast<uint32_t>(offset)};
      return true;
    });
    // A heap sort, since `std::sort` would add a kilobyte to the download.
    const auto is_longer = [](RunChain::Run a, RunChain::Run b) { return a.length > b.length; };
    std::make_heap(runs_, runs_ + run_count_, is_longer);
    std::sort_heap(runs_, runs_ + run_count_, is_longer);
    return run_count_ != 0;
  }

  /// Inner axes are folded as one stretch, gaps and all, for as long as the gaps cost less than
  /// starting anew.
  void fold_patch(RunChain::Kernel kernel, bool accumulate) const {
    const auto item = static_cast<int64_t>(patch_.item);
    const int64_t longest_gap = chain_.overhang() + call_.scaled(tuning::chain_gap_bytes) / item;
    Box starts = results_.box;
    int64_t length = 1;
    for (; starts.rank != 0; --starts.rank) {
      const int64_t more = starts[starts.rank - 1].size() - 1;
      if (more == 0) continue;
      const int64_t step = static_cast<int64_t>(results_.steps[starts.rank - 1]) / item;
      if (step - length > longest_gap) break;
      length += more * step;
    }
    StridedLoop(starts, {&results_.steps}, StridedLoop::Run::none)
        .for_each([&](const LineBatch& batch) {
          for (size_t line = 0; line < batch.lines; ++line) {
            const size_t offset = batch.offset[0] + line * batch.step[0];
            chain_.fold(kernel, {runs_, run_count_}, patch_.data + offset, results_.data + offset,
                        length, accumulate);
          }
        });
  }

  const Call& call_;
  const WindowJob& job_;
  const Geometry& geometry_;
  const TapSet& taps_;
  const FootprintTiling& tiling_;
  const TypeKernels& type_;
  const FoldKernels& kernels_;
  uint64_t identity_;
  Block patch_;
  /// The outputs, each where its window's corner is in the patch.
  Block results_;
  TensorAccess input_;
  TensorAccess output_;
  uint8_t* flags_;
  RunChain::Run* runs_;
  size_t run_count_ = 0;
  std::optional<Box> listed_;
  RunChain chain_;
};

}  // namespace

Status footprint_extremes(const Call& call, const WindowJob& job, const TapSet& taps, Order order,
                          const Tensor& output) {
  const FootprintTiling tiling(call, job.geometry, taps, size_of(job.input.type));
  call.note(tiling.parts.count() > 1 ? Method::footprint_parts : Method::footprint);
  return run_tiles<FootprintWorker>(call, tiling.tiles, job, taps, tiling, order, output);
}

}  // namespace poolpack::detail

#ifdef POOLPACK_PENDING
// A vector filter finds the elements that are high enough. While they are few, each is compared
// with its neighbours; once a tile has many, it is max-pooled and they are compared with that.
#include "operators/fused/peak_search.hpp"

#include <numeric>
#include <utility>

#include "operators/fold/runner.hpp"
#include "operators/fused/peak_windows.hpp"
#include "operators/memory/block_ops.hpp"
#include "operators/memory/tasks.hpp"

namespace poolpack::detail {
namespace {

/// Visits the numbers below `count`, with no two near ones in a row. In order, each piece of rising
/// data would displace the peaks of the one before.
void for_each_scattered(size_t count, FunctionRef<void(size_t)> visit) {
  auto step = static_cast<size_t>(static_cast<double>(count) * 0.618);
  while (std::gcd(step, count) != 1) ++step;
  for (size_t left = count, index = count - 1; left != 0; --left) {
    visit(index);
    index += index + step < count ? step : step - count;
  }
}

class PeakWorker {
 public:
  PeakWorker(const Call& call, const PeakJob& job, const Plan& plan, std::span<Selector> selectors,
             Scratch& scratch)
      : call_(call),
        job_(job),
        ranking_(job.ranking),
        tiling_(job.tiling),
        selectors_(selectors),
        windows_(job.geometry, ranking_),
        position_steps_(Block::dense(nullptr, 1, job.geometry.inputs()).steps),
        input_(call, job.input, job.geometry.inputs(), tiling_.chunk, scratch),
        runner_(call, plan, scratch),
        cleaned_buffer_(
            scratch.buffer(ranking_.ignored ? tiling_.chunk.volume() : 0, ranking_.item)),
        maxima_buffer_(scratch.buffer(tiling_.tile.volume(), ranking_.item)),
        passed_(scratch.take<uint32_t>(piece)) {
    if (tiling_.chunked)
      centres_.emplace(call, job.input, job.geometry.inputs(), tiling_.tile, scratch);
  }

  void run(const Box& share) {
    const auto first_of = [&](int64_t index) {
      return static_cast<size_t>(static_cast<uint64_t>(index) * tiling_.tiles.count() /
                                 selectors_.size());
    };
    found_ = &selectors_[static_cast<size_t>(share[0].begin)];
    const size_t first = first_of(share[0].begin);
    for_each_scattered(first_of(share[0].end) - first, [&](size_t index) {
      tiling_.tiles.for_each(first + index, first + index + 1,
                             [&](const Box& tile) { search(tile); });
    });
  }

 private:
  static constexpr size_t piece = tuning::peak_piece;

  /// Up to `piece` neighbours of the tile, in each of its blocks.
  struct Run {
    const std::byte* given;
    const std::byte* cleaned;
    const std::byte* maxima;
    size_t position;
    size_t length;
  };

  void search(const Box& tile) {
    // Where few elements pass, the prefetchers matter more than the order.
    const bool scatters = std::exchange(pooled_, false);
    floor_ = Ranking::no_key;
    given_ = centres_ ? centres_->read(tile) : input_.read(job_.geometry.reach(tile));
    cleaned_ = centres_ ? given_ : without_ignored(given_, &floor_);
    maxima_ = maxima_buffer_.block(ranking_.item, tile);
    patience_ = centres_ ? 0 : tile.volume() / call_.lanes(ranking_.item);

    const Block given = given_.part(tile);
    const Block cleaned = cleaned_.part(tile);
    PerOperand corner{};
    for (size_t axis = 0; axis < tile.rank; ++axis)
      corner[3] += static_cast<size_t>(tile[axis].begin) * position_steps_[axis];
    const StridedLoop loop(tile, {&given.steps, &cleaned.steps, &maxima_.steps, &position_steps_});
    loop.for_each(
        [&](const LineBatch& batch) {
          const size_t in_line = (batch.length + piece - 1) / piece;
          const size_t count = batch.lines * in_line;
          const auto search_piece = [&](size_t index) {
            const size_t at = index % in_line * piece;
            const auto offset = [&, line = index / in_line](size_t i) {
              return batch.offset[i] + line * batch.step[i] + at * batch.unit[i];
            };
            search({given.data + offset(0), cleaned.data + offset(1), maxima_.data + offset(2),
                    offset(3), std::min(piece, batch.length - at)});
          };
          if (scatters) return for_each_scattered(count, search_piece);
          for (size_t index = 0; index < count; ++index) search_piece(index);
        },
        corner);
  }

  void search(const Run& run) {
    const int64_t bar = std::max(found_->bar(run.position), floor_);
    if (bar > ranking_.best_key) return;
    const auto filter = [&] {
      return call_.kernels(ranking_.type)
          .rank.filter(run.cleaned, pooled_ ? run.maxima : nullptr, run.length, bar, ranking_.flip,
                       passed_);
    };
    size_t count = filter();
    if (!pooled_ && count != 0 && !keep_maxima(run, count)) {
      pool();
      count = filter();
    }
    if (count == 0) return;
    if (job_.plateaus == Plateaus::first) count = keep_first(run, count);
    found_->offer(run.given, {passed_, count}, run.position);
  }

  /// Keeps those of `passed_` that are the best of their windows. False if it gives up.
  bool keep_maxima(const Run& run, size_t& count) {
    patience_ -= static_cast<int64_t>(count) * tuning::peak_window_taps;
    for (const uint32_t offset : std::span(passed_, std::exchange(count, 0))) {
      if (patience_ <= 0) return false;
      note_path("peaks sparse");
      const int64_t key = ranking_.key_at(run.cleaned + offset * ranking_.item);
      const auto position = static_cast<uint32_t>(run.position + offset);
      if (!windows_.has_better(cleaned_, position, key, patience_)) passed_[count++] = offset;
    }
    return true;
  }

  /// Keeps those of `passed_` that have no equal before them in their windows.
  [[nodiscard]] size_t keep_first(const Run& run, size_t count) const {
    const size_t item = ranking_.item;
    const size_t step = windows_.nearest_step(given_);
    uint32_t followers_end = 0;
    size_t kept = 0;
    for (const uint32_t offset : std::span(passed_, count)) {
      const std::byte* element = run.given + offset * item;
      const auto position = static_cast<uint32_t>(run.position + offset);
      if (position >= followers_end) followers_end = windows_.end_of_followers(given_, position);
      // Most of a plateau repeats its nearest neighbour.
      if (position < followers_end && load_bits(element, item) == load_bits(element - step, item))
        continue;
      if (is_first(position, ranking_.key_at(element))) passed_[kept++] = offset;
    }
    return kept;
  }

  [[nodiscard]] bool is_first(uint32_t position, int64_t key) const {
    bool found = key == ranking_.ignored_key || windows_.has_earlier(given_, position, key);
    if (found || !centres_) return !found;
    // Few get here: no two of a tile lie in each other's window.
    tiling_.for_each_chunk(job_.geometry, windows_.centre_at(position), [&](const Box& chunk) {
      found = found || windows_.has_earlier(input_.read(chunk), position, key);
    });
    return !found;
  }

  void pool() {
    note_path("peaks dense");
    pooled_ = true;
    if (!centres_) return runner_.run(cleaned_, maxima_);
    bool accumulate = false;
    tiling_.for_each_chunk(job_.geometry, maxima_.box, [&](const Box& chunk) {
      runner_.run(without_ignored(input_.read(chunk), nullptr), maxima_,
                  std::exchange(accumulate, true));
    });
  }

  /// The block with the worst number in place of each ignored element. If no other element is as
  /// bad, `floor` becomes the key above it.
  Block without_ignored(const Block& block, int64_t* floor) const {
    if (!ranking_.ignored) return block;
    const Block cleaned = cleaned_buffer_.block(block.item, block.box);
    const Replaced found = replace_block(call_, ranking_.type, block, cleaned, *ranking_.ignored,
                                         identity_of(ranking_.type, ranking_.order));
    if (floor != nullptr && !found.ambiguous) *floor = ranking_.worst_key + 1;
    return cleaned;
  }

  const Call& call_;
  const PeakJob& job_;
  const Ranking& ranking_;
  const Tiling& tiling_;
  std::span<Selector> selectors_;
  PeakWindows windows_;
  Steps position_steps_;
  TensorAccess input_;
  /// For the tile's own elements, if its windows come in chunks.
  std::optional<TensorAccess> centres_;
  FoldRunner runner_;
  Buffer cleaned_buffer_;
  Buffer maxima_buffer_;
  uint32_t* passed_;

  Selector* found_ = nullptr;
  /// The tile with as much of its windows as is at hand, as given and without what is ignored.
  Block given_{};
  Block cleaned_{};
  int64_t floor_ = 0;
  Block maxima_{};
  bool pooled_ = true;
  /// The taps to look at one by one before pooling the tile would have been cheaper.
  int64_t patience_ = 0;
};

}  // namespace

Status search_peaks(const Call& call, const PeakJob& job, std::span<Selector> selectors) {
  const Plan plan(call, job.geometry, job.tiling,
                  Fold::best(call, job.input.type, job.ranking.order),
                  Placement(call, job.input, job.geometry.inputs()).spacing);
  const Grid shares{Box::of(1, {std::ssize(selectors)}), {1}};
  return run_tiles<PeakWorker>(call, shares, job, plan, selectors);
}

}  // namespace poolpack::detail
#endif

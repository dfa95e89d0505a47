// A vector filter finds the elements that are high enough. While they are few, each is compared
// with its neighbours; once a tile has many, it is max-pooled and they are compared with that.
#include "operators/fused/peak_search.hpp"

#include <numeric>
#include <utility>

#include "configs/search_kernels.hpp"
#include "operators/fused/peak_windows.hpp"
#include "operators/memory/block_ops.hpp"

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

TileNeeds needs_of(const Ranking& ranking) {
  // With room for the first list of peaks beside them.
  return {ranking.item, ranking.item, 5 * ranking.item, 4 * ranking.item, true};
}

}  // namespace

class PeakPlan::TileSearch {
 public:
  TileSearch(const PeakPlan& plan, const Task& task, Selector& found)
      : plan_(plan),
        task_(task),
        ranking_(plan.ranking_),
        tiling_(plan.tiling_),
        filter_(task.call().kernels<SearchKernels>(ranking_.type).rank.filter),
        windows_(tiling_.geometry(), ranking_),
        position_steps_(Block::dense(nullptr, 1, tiling_.geometry().inputs()).steps),
        passed_(task.array<uint32_t>(plan.passed_)),
        found_(found) {}

  void run(size_t first, size_t end) {
    for_each_scattered(end - first, [&](size_t index) {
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
    floor_ = Ranking::no_bar;
    const bool is_chunked = tiling_.is_chunked();
    given_ = is_chunked ? plan_.centres_->read(task_, tile)
                        : plan_.input_.read(task_, tiling_.reach(tile));
    cleaned_ = is_chunked ? given_ : without_ignored(given_, &floor_);
    maxima_ = task_[plan_.maxima_].block(ranking_.item, tile);
    patience_ = is_chunked ? 0 : tile.volume() / task_.call().lanes(ranking_.item);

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
    const int64_t bar = std::max(found_.bar(run.position), floor_);
    if (bar > ranking_.best_key) return;
    const auto filter = [&] {
      return filter_(run.cleaned, pooled_ ? run.maxima : nullptr, run.length, bar, ranking_.flip,
                     passed_);
    };
    size_t count = filter();
    if (!pooled_ && count != 0 && !keep_maxima(run, count)) {
      pool();
      count = filter();
    }
    if (count == 0) return;
    if (plan_.plateaus_ == Plateaus::first) count = keep_first(run, count);
    found_.offer(run.given, {passed_, count}, run.position);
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
    if (found || !tiling_.is_chunked()) return !found;
    // Few get here: no two of a tile lie in each other's window.
    tiling_.for_each_chunk(windows_.centre_at(position), [&](const Chunk& chunk) {
      found = found || windows_.has_earlier(plan_.input_.read(task_, chunk.inputs), position, key);
    });
    return !found;
  }

  void pool() {
    note_path("peaks dense");
    pooled_ = true;
    const auto read = [&](const Box& box) {
      return tiling_.is_chunked() ? without_ignored(plan_.input_.read(task_, box), nullptr)
                                  : cleaned_;
    };
    plan_.folder_.run(task_, read, maxima_);
  }

  /// The block with the worst number in place of each ignored element. If no other element is as
  /// bad, `floor` becomes the key above it.
  Block without_ignored(const Block& block, int64_t* floor) const {
    if (!ranking_.ignored) return block;
    const Block cleaned = task_[plan_.cleaned_].block(block.item, block.box);
    const Replaced found =
        replace_block(task_.call(), ranking_.type, block, cleaned, *ranking_.ignored,
                      identity_of(ranking_.type, ranking_.order));
    if (floor != nullptr && !found.ambiguous) *floor = ranking_.worst_key + 1;
    return cleaned;
  }

  const PeakPlan& plan_;
  const Task& task_;
  const Ranking& ranking_;
  const Tiling& tiling_;
  decltype(RankKernels::filter) filter_;
  PeakWindows windows_;
  Steps position_steps_;
  uint32_t* passed_;
  Selector& found_;

  /// The tile with as much of its windows as is at hand, as given and without what is ignored.
  Block given_{};
  Block cleaned_{};
  int64_t floor_ = 0;
  Block maxima_{};
  bool pooled_ = true;
  /// The taps to look at one by one before pooling the tile would have been cheaper.
  int64_t patience_ = 0;
};

PeakPlan::PeakPlan(const Call& call, const ConstTensor& input, const Geometry& geometry,
                   const Ranking& ranking, Plateaus plateaus)
    : ranking_(ranking),
      plateaus_(plateaus),
      input_(call, input, geometry.inputs()),
      tiling_(call, geometry, needs_of(ranking)),
      folder_(call, *this, tiling_, Fold::best(call, input.type, ranking.order), input_.spacing()),
      shares_(std::min(call.threads(), tiling_.tiles.count())),
      cleaned_(reserve(ranking.ignored ? tiling_.largest_chunk().volume() : 0, ranking.item)),
      maxima_(reserve(tiling_.tiles.largest().volume(), ranking.item)),
      passed_(reserve(tuning::peak_piece, sizeof(uint32_t))) {
  input_.stage(*this, tiling_.largest_chunk());
  if (tiling_.is_chunked())
    centres_.emplace(call, *this, input, geometry.inputs(), tiling_.tiles.largest());
  share_out(call, shares_);
}

Status PeakPlan::search(const Call& call, std::span<Selector> selectors) {
  selectors_ = selectors;
  return run_once(call);
}

Status PeakPlan::run(const Task& first) const {
  const auto bound = [&](uint64_t share) {
    return static_cast<size_t>(share * tiling_.tiles.count() / shares_);
  };
  first.for_each_range(shares_, [&](const Task& task, size_t begin, size_t end) {
    for (size_t share = begin; share != end; ++share)
      TileSearch(*this, task, selectors_[share]).run(bound(share), bound(share + 1));
  });
  return {};
}

}  // namespace poolpack::detail

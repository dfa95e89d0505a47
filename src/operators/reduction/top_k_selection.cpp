// Each long line has a selector, which a sieve feeds chunk by chunk. If threads lack tiles, each
// takes a segment of the lines, and the segments' selectors are joined at the end.
#include <memory>

#include "operators/axes/turning.hpp"
#include "operators/reduction/sieve.hpp"
#include "operators/reduction/top_k_job.hpp"

namespace poolpack::detail {
namespace {

class TopSelectionPlan final : public Plan {
 public:
  TopSelectionPlan(const Call& call, const TopJob& job)
      : ranking_(job.ranking),
        k_(job.k),
        tiling_(job.axes, limits_for(call, job)),
        chunk_(tiling_.largest_chunk()),
        segment_(segment_for(call, job)),
        segments_(divide_up(job.axes.whole[1].end, segment_)),
        selector_bytes_(Selector::ample_bytes_for(ranking_, k_, segment_)),
        input_(call, *this, job.input, job.axes.whole, chunk_),
        outputs_(call, *this, job, tiling_, std::min(k_, chunk_[1].end)),
        sieve_(call, *this, ranking_, k_, segment_, chunk_[1].end) {
    // Without chunks each line is written at once, and one selector serves them all.
    const int64_t count = tiling_.is_chunked() ? tiling_.most_lines() * segments_ : 1;
    const auto room_for = [&](int64_t bytes) {
      return segments_ > 1 ? reserve_shared(bytes) : reserve(bytes);
    };
    candidates_ = room_for(count * selector_bytes_);
    selectors_ = room_for(count * int64_t{sizeof(Selector)});
    if (job.axes.whole[2].end > 1) {
      turned_ = Turner(call, ranking_.item).reserve(*this, chunk_[1].end * chunk_[2].end);
    }
    share_out(call, segments_ > 1 ? static_cast<size_t>(segments_) : tiling_.tiles.count());
  }

 private:
  /// The longer a chunk's lines, the smaller the share of them that is read twice.
  static ChunkLimits limits_for(const Call& call, const TopJob& job) {
    const auto item = static_cast<int64_t>(job.ranking.item);
    const bool is_copied_run = job.axes.whole[2].end == 1 && call.remote_of(job.input) != nullptr;
    const int64_t chunk =
        cache_budget((is_copied_run ? tuning::tile_bytes : tuning::top_chunk_bytes) / item);
    return {chunk, std::min(chunk, 4 * cache_line / item),
            ChunkLimits::for_cache(job.ranking.item).tile};
  }

  [[nodiscard]] int64_t segment_for(const Call& call, const TopJob& job) const {
    const int64_t length = job.axes.whole[1].end;
    const auto threads = static_cast<int64_t>(call.threads());
    // The selectors of all segments must fit in the working memory of their threads.
    if (!tiling_.is_chunked() || static_cast<int64_t>(tiling_.tiles.count()) >= threads ||
        8 * k_ > chunk_[1].end)
      return length;
    return std::max(divide_up(length, threads), chunk_[1].end);
  }

  Status run(const Task& task) const override {
    const auto select = [&](const Task& worker, const Box& tile) {
      if (tiling_.is_chunked())
        select_in_chunks(worker, tile);
      else
        select_whole(worker, tile);
    };
    if (segments_ > 1)
      tiling_.tiles.for_each([&](const Box& tile) { select(task, tile); });
    else
      task.for_each_tile(tiling_.tiles, select);
    return {};
  }

  Selector& start_selector(const Task& task, size_t number) const {
    std::byte* const memory =
        task[candidates_].data + static_cast<int64_t>(number) * selector_bytes_;
    return *std::construct_at(task.array<Selector>(selectors_) + number, ranking_,
                              static_cast<size_t>(k_), memory, selector_bytes_);
  }

  /// Calls `visit(outer, column, run)` for each line of a block.
  template <class Visit>
  void for_each_run(const Task& task, const Block& block, Visit visit) const {
    const size_t length = extent(block.box, 1);
    const size_t columns = extent(block.box, 2);
    for (size_t outer = 0; outer < extent(block.box, 0); ++outer) {
      const std::byte* runs = block.data + outer * block.steps[0];
      if (turned_) {
        Turner(task.call(), block.item)
            .turn(runs, block.steps[1], length, columns, task[turned_].data);
        runs = task[turned_].data;
      }
      for (size_t column = 0; column < columns; ++column)
        visit(outer, column, runs + column * length * block.item);
    }
  }

  void select_whole(const Task& task, const Box& tile) const {
    const Block input = input_.read(task, tile);
    outputs_.write(task, tile, {0, k_}, [&](TopResults results) {
      for_each_run(task, input, [&](size_t outer, size_t column, const std::byte* run) {
        Selector& selector = start_selector(task, 0);
        sieve_.sift(task, run, extent(tile, 1), 0, selector);
        selector.sort();
        write(results, outer, column, selector, {0, k_},
              [&](uint32_t position) { return run + position * ranking_.item; });
      });
    });
  }

  void select_in_chunks(const Task& task, const Box& tile) const {
    const size_t columns = extent(tile, 2);
    const size_t lines = extent(tile, 0) * columns;
    const auto segments = static_cast<size_t>(segments_);
    auto* const selectors = task.array<Selector>(selectors_);
    for (size_t number = 0; number < lines * segments; ++number) start_selector(task, number);

    const auto sift_segment = [&](const Task& worker, const Box& part) {
      const auto segment = static_cast<size_t>(part[1].begin / segment_);
      tiling_.for_each_chunk(worker, part, [&](const Task&, const Box& chunk) {
        for_each_run(worker, input_.read(worker, chunk),
                     [&](size_t outer, size_t column, const std::byte* run) {
                       sieve_.sift(worker, run, extent(chunk, 1),
                                   static_cast<size_t>(chunk[1].begin),
                                   selectors[(outer * columns + column) * segments + segment]);
                     });
      });
    };
    if (segments > 1) {
      note_path("top of segments");
      task.for_each_tile({tile, {tile[0].size(), segment_, tile[2].size()}}, sift_segment);
    } else {
      sift_segment(task, tile);
    }
    for (Selector* first = selectors; first != selectors + lines * segments; first += segments) {
      for (size_t segment = 1; segment < segments; ++segment) first->absorb(first[segment]);
      first->sort();
    }

    for (int64_t place = 0; place < k_; place += chunk_[1].end) {
      const Range places{place, std::min(place + chunk_[1].end, k_)};
      outputs_.write(task, tile, places, [&](TopResults results) {
        size_t number = 0;
        Grid{tile, {1, tile[1].size(), 1}}.for_each([&](const Box& line) {
          Block held{};
          write(results, number / columns, number % columns, selectors[number * segments], places,
                [&](int64_t position) { return read_again(task, line, position, held); });
          ++number;
        });
      });
    }
  }

  /// A line's NaNs come in order, so each piece of it is read once at most.
  const std::byte* read_again(const Task& task, Box line, int64_t position, Block& held) const {
    if (position >= held.box[1].end) {
      const int64_t piece = std::min<int64_t>(tuning::top_piece, chunk_[1].end);
      line[1] = line[1].within({position, position + piece});
      held = input_.read(task, line);
    }
    return held.data + static_cast<size_t>(position - held.box[1].begin) * held.steps[1];
  }

  /// `element_at(position)` is for a NaN's payload, which a selector does not keep.
  template <class ElementAt>
  void write(const TopResults results, size_t outer, size_t column, const Selector& selector,
             Range places, ElementAt element_at) const {
    with_word_of(ranking_.item, [&]<class Word>(Word) {
      const auto first = static_cast<size_t>(places.begin);
      for (size_t i = 0; i < static_cast<size_t>(places.size()); ++i) {
        if (first + i >= selector.size()) {
          results.put(outer, i, column, TopResults::no_index, static_cast<Word>(*ranking_.ignored));
          continue;
        }
        const Selector::Element element = selector[first + i];
        results.put(outer, i, column, element.position,
                    element.is_nan ? load<Word>(element_at(element.position))
                                   : static_cast<Word>(element.bits));
      }
    });
  }

  Ranking ranking_;
  int64_t k_;
  AxisTiling tiling_;
  Box chunk_;
  int64_t segment_;
  int64_t segments_;
  int64_t selector_bytes_;
  TensorAccess input_;
  TopOutputs outputs_;
  Sieve sieve_;
  Slot candidates_;
  Slot selectors_;
  Slot turned_;
};

}  // namespace

Status top_by_selection(const Call& call, const TopJob& job) {
  note_path("top selection");
  return plan_and_run<TopSelectionPlan>(call, job);
}

}  // namespace poolpack::detail

#ifdef POOLPACK_PENDING
// A long line is filtered against the k-th best so far, and only the few that pass meet a selector.
#include <memory>
#include <numeric>

#include "operators/geometry/taps.hpp"
#include "operators/memory/block_ops.hpp"
#include "operators/memory/tasks.hpp"
#include "operators/reduction/top_k_job.hpp"

namespace poolpack::detail {
namespace {

/// Offers a selector those elements of a contiguous run that it could keep.
class Sieve {
 public:
  Sieve(const Call& call, const TopJob& job, int64_t longest, Scratch& scratch)
      : call_(call),
        ranking_(job.ranking),
        k_(static_cast<size_t>(job.k)),
        kernels_(call.kernels(ranking_.type)),
        passed_(scratch.take<uint32_t>(std::min<int64_t>(piece, longest))),
        cleaned_(scratch.buffer(ranking_.ignored ? longest : 0, ranking_.item)) {
    const int64_t columns = round_up(tuning::estimate_columns_per_place * job.k, 16);
    if (columns > longest / tuning::least_estimate_rows) return;
    columns_ = static_cast<size_t>(columns);
    folded_ = scratch.buffer(columns, ranking_.item);
    counting_ = scratch.take<uint32_t>(columns);
    ranked_ = scratch.buffer(Selector::bytes_for(ranking_, columns, columns));
    if (!scratch.failed()) std::iota(counting_, counting_ + columns, 0U);
  }

  /// `origin` is the position of the run's first element.
  void sift(std::byte* run, size_t length, size_t origin, Selector& selector) const {
    const size_t item = ranking_.item;
    const Sifted sifted = without_ignored(run, length, selector.bar(origin));
    bool may_estimate = columns_ != 0;
    for (size_t at = 0; at < length; at += piece) {
      const auto filter = [&]() -> size_t {
        const int64_t bar = std::max(selector.bar(origin + at), sifted.floor);
        if (bar > std::max(ranking_.best_key, ranking_.key_of_nan)) return 0;
        // Only comparing the run with itself stops the NaNs, where they rank last.
        const std::byte* from = sifted.run + at * item;
        const bool stops_nans = ranking_.key_of_nan != Ranking::no_key && ranking_.key_of_nan < bar;
        return kernels_.rank.filter(from, stops_nans ? from : nullptr, std::min(piece, length - at),
                                    bar, ranking_.flip, passed_);
      };
      may_estimate = may_estimate && (length - at) / tuning::least_estimate_rows >= columns_;
      // Without a bar, everything would pass.
      size_t passed = may_estimate && !selector.has_bar() ? piece : filter();
      if (may_estimate && passed > std::min(k_ + tuning::passed_without_estimate, piece / 2)) {
        selector.raise_bar(estimate(sifted.run + at * item, length - at));
        may_estimate = false;
        passed = filter();
      }
      if (passed != 0) selector.offer(run + at * item, {passed_, passed}, origin + at);
    }
  }

 private:
  static constexpr size_t piece = tuning::top_piece;

  /// A run to filter, and a key below which it has nothing of use.
  struct Sifted {
    const std::byte* run;
    int64_t floor = Ranking::no_key;
  };

  /// The selector refuses ignored elements anyway, but they must not flood it or set its bar.
  Sifted without_ignored(std::byte* run, size_t length, int64_t bar) const {
    if (!ranking_.ignored ||
        (ranking_.ignored_key < bar && ranking_.ignored_key != ranking_.key_of_nan))
      return {run};
    const Box box = Box::of(1, {static_cast<int64_t>(length)});
    const Block cleaned = cleaned_.block(ranking_.item, box);
    const Replaced found =
        replace_block(call_, ranking_.type, Block::dense(run, ranking_.item, box), cleaned,
                      *ranking_.ignored, identity_of(ranking_.type, ranking_.order));
    const bool may_have_worse = ranking_.key_of_nan == ranking_.worst_key - 1 &&
                                ranking_.ignored_key != ranking_.key_of_nan;
    return {cleaned.data,
            found.ambiguous || may_have_worse ? Ranking::no_key : ranking_.worst_key + 1};
  }

  /// A key that k elements reach: the k-th best of the columns' bests, with the run laid out in
  /// rows. It lets hardly more than k through, whatever order the run is in.
  int64_t estimate(const std::byte* run, size_t length) const {
    const FoldKernels& fold = ranking_.order == Order::max ? kernels_.max : kernels_.min;
    std::array<const void*, later_pass_taps> rows{};
    // From the end, where an ascending run has its best.
    for (size_t left = length; left >= columns_;) {
      const bool accumulate = left != length;
      size_t taps = 0;
      for (; taps < rows.size() && left >= columns_; ++taps)
        rows[taps] = run + (left -= columns_) * ranking_.item;
      fold.rows({rows.data(), taps, 0, 0, folded_.data, 0, columns_, 1, accumulate});
    }
    Selector selector(ranking_, k_, ranked_.data, ranked_.bytes);
    selector.offer(folded_.data, {counting_, columns_}, 0);
    selector.prune();
    // The worst number may stand for an ignored element.
    const int64_t key = selector.bar(0);
    return key > ranking_.worst_key ? key : Ranking::no_key;
  }

  const Call& call_;
  const Ranking& ranking_;
  size_t k_;
  const TypeKernels& kernels_;
  uint32_t* passed_;
  Buffer cleaned_;
  /// For estimates. No columns if the runs are too short for one.
  size_t columns_ = 0;
  Buffer folded_;
  uint32_t* counting_ = nullptr;
  Buffer ranked_;
};

class SelectionWorker {
 public:
  SelectionWorker(const Call& call, const TopJob& job, const Tiling& tiling, Scratch& scratch)
      : call_(call),
        job_(job),
        chunked_(tiling.chunked),
        chunk_{tiling.chunk[0].end, tiling.chunk[1].end, tiling.chunk[2].end},
        written_{chunk_[0], std::min(job.k, chunk_[1]), chunk_[2]},
        line_bytes_(Selector::ample_bytes_for(job.ranking, job.k, job.geometry[1].size)),
        // This one has no bound, and comes first so that a call that is refused has taken nothing.
        candidates_(scratch.buffer((chunked_ ? tiling.tile.volume() : 1) * line_bytes_)),
        selectors_(scratch.take<Selector>(chunked_ ? tiling.tile.volume() : 1)),
        input_(call, job.input, job.geometry.inputs(), tiling.chunk, scratch),
        writer_(call, job, Box::of(3, written_), scratch),
        sieve_(call, job, chunk_[1], scratch),
        gathered_(scratch.buffer(job.geometry[2].inputs > 1 ? chunk_[0] * chunk_[1] : 1,
                                 job.ranking.item, gather_slack)) {}

  /// Without chunks, each line is written at once, and one selector serves them all.
  void run(const Box& tile) {
    const Box reach = job_.geometry.reach(tile);
    const Box results = job_.results(tile);
    if (!chunked_) writer_.open(results);
    Grid{reach, chunk_}.for_each([&](const Box& chunk) {
      held_ = input_.read(chunk);
      for_each_plane(call_.moves(), held_, gathered_, [&](const Block& plane) {
        for (int64_t row = chunk[0].begin; row < chunk[0].end; ++row) {
          const Line line{row, plane.box[2].begin};
          const int64_t slot = slot_of(tile, line);
          if (chunk[1].begin == reach[1].begin) {
            std::construct_at(selectors_ + slot, job_.ranking, static_cast<size_t>(job_.k),
                              candidates_.data + slot * line_bytes_, line_bytes_);
          }
          sieve_.sift(plane.data + static_cast<size_t>(row - chunk[0].begin) * plane.steps[0],
                      static_cast<size_t>(chunk[1].size()), static_cast<size_t>(chunk[1].begin),
                      selectors_[slot]);
          if (chunk[1].end == reach[1].end) selectors_[slot].sort();
          if (!chunked_) write(tile, line, {0, job_.k});
        }
      });
    });
    if (!chunked_) return writer_.close();

    Grid{results, written_}.for_each([&](const Box& box) {
      const Range places{box[1].begin - results[1].begin, box[1].end - results[1].begin};
      writer_.open(box);
      for (int64_t row = tile[0].begin; row < tile[0].end; ++row) {
        for (int64_t column = tile[2].begin; column < tile[2].end; ++column)
          write(tile, {row, column}, places);
      }
      writer_.close();
    });
  }

 private:
  struct Line {
    int64_t row;
    int64_t column;
  };

  [[nodiscard]] int64_t slot_of(const Box& tile, Line line) const {
    if (!chunked_) return 0;
    return (line.row - tile[0].begin) * tile[2].size() + line.column - tile[2].begin;
  }

  POOLPACK_HOT void write(const Box& tile, Line line, Range places) {
    const auto row = static_cast<size_t>(line.row - tile[0].begin);
    const auto column = static_cast<size_t>(line.column - tile[2].begin);
    const auto first = static_cast<size_t>(places.begin);
    const Selector& selector = selectors_[slot_of(tile, line)];
    for (size_t i = 0; i < static_cast<size_t>(places.size()); ++i) {
      if (first + i >= selector.size()) {
        writer_.put_nothing(row, i, column);
        continue;
      }
      const Selector::Element element = selector[first + i];
      writer_.put(row, i, column, index_of(line, element.position),
                  element.is_nan ? read_again(line, element.position) : element.bits);
    }
  }

  [[nodiscard]] uint32_t index_of(Line line, uint32_t position) const {
    if (job_.origins == nullptr) return position;
    const int64_t pixel = line.row * job_.geometry[1].inputs + position;
    return static_cast<uint32_t>(job_.origins[pixel * job_.geometry[2].inputs + line.column]);
  }

  /// For a NaN's payload. A line's NaNs come in order, so each piece of it is read once at most.
  uint64_t read_again(Line line, int64_t position) {
    Box box{3,
            {{{line.row, line.row + 1}, {position, position + 1}, {line.column, line.column + 1}}}};
    const Box element = box;
    if (!held_.box.contains(element)) {
      box[1].end = std::min(position + std::min<int64_t>(chunk_[1], tuning::top_piece),
                            job_.geometry[1].inputs);
      held_ = input_.read(box);
    }
    return load_bits(held_.part(element).data, held_.item);
  }

  const Call& call_;
  const TopJob& job_;
  bool chunked_;
  /// The most that is read, and written, at once.
  Sizes chunk_;
  Sizes written_;
  int64_t line_bytes_;
  Buffer candidates_;
  Selector* selectors_;
  TensorAccess input_;
  TopWriter writer_;
  Sieve sieve_;
  Buffer gathered_;
  /// What was read last.
  Block held_{};
};

Tiling selection_tiling(const Call& call, const TopJob& job) {
  const size_t item = job.ranking.item;
  // A chunk should be long enough for an estimate.
  const int64_t for_estimate =
      tuning::estimate_columns_per_place * tuning::least_estimate_rows * (job.k + 4);
  const int64_t pixel_bytes =
      std::min(job.geometry[2].inputs * static_cast<int64_t>(item), tuning::least_run_bytes);
  return {call,
          job.geometry,
          {.item = item,
           .run_bytes = tuning::top_run_bytes,
           .chunk_taps = std::clamp(for_estimate, tuning::top_chunk_taps,
                                    tuning::top_chunk_bytes / pixel_bytes)}};
}

/// For threads: the best of each segment of the lines, and then the best of those. Equal elements
/// stay in order, so the results do not depend on where the cuts are.
Status top_by_segments(const Call& call, const TopJob& job, Tiling tiling, int64_t segments) {
  const Box whole = job.geometry.inputs();
  const Shape shape{whole[0].end, segments * job.k, whole[2].end};
  const auto count = static_cast<int64_t>(element_count(shape));
  Scratch scratch;
  const Tensor values{scratch.buffer(count, job.ranking.item).data, job.input.type, shape};
  const Tensor indices{scratch.take<int32_t>(count), DataType::int32, shape};
  if (scratch.failed()) return call.out_of_memory();

  TopJob first{job.input, values, indices, job.geometry, job.k, job.ranking};
  const int64_t length = divide_up(whole[1].end, segments);
  first.geometry[1] = {whole[1].end, segments, length, length};
  tiling.tiles.whole[1].end = segments;
  POOLPACK_TRY(run_tiles<SelectionWorker>(call, tiling.tiles, first, tiling));

  const ConstTensor finalists = values;
  TopJob second{finalists, job.values, job.indices, job.geometry, job.k, job.ranking};
  second.geometry[1] = Window::whole(shape[1]);
  second.origins = static_cast<const int32_t*>(indices.data);
  tiling = selection_tiling(call, second);
  return run_tiles<SelectionWorker>(call, tiling.tiles, second, tiling);
}

}  // namespace

Status top_by_selection(const Call& call, const TopJob& job) {
  note_path("top selection");
  const Tiling tiling = selection_tiling(call, job);
  const auto threads = static_cast<int64_t>(call.threads());
  const auto tiles = static_cast<int64_t>(tiling.tiles.count());
  // The last segment is shorter by less than `threads`, and must still have k elements.
  const int64_t shortest = std::max(tuning::top_segment_per_place * job.k + threads,
                                    cache_budget(tuning::top_segment) / tiling.tile.volume());
  const int64_t segments = std::min(divide_up(threads, tiles), job.geometry[1].inputs / shortest);
  if (threads > 1 && segments > 1) return top_by_segments(call, job, tiling, segments);
  return run_tiles<SelectionWorker>(call, tiling.tiles, job, tiling);
}

}  // namespace poolpack::detail
#endif

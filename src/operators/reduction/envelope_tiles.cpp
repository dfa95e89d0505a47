// The plan of envelope. A tile is some buckets of some lines. They go in batches that fit a chunk,
// and a bucket that fits none is reduced chunk by chunk.
#include <memory>

#include "operators/axes/axis_tiling.hpp"
#include "operators/axes/turning.hpp"
#include "operators/memory/block_ops.hpp"
#include "operators/reduction/bucket_fold.hpp"
#include "operators/reduction/moment_total.hpp"

namespace poolpack::detail {
namespace {

class EnvelopePlan final : public Plan {
 public:
  EnvelopePlan(const Call& call, const EnvelopeJob& job)
      : type_(job.input.type),
        item_(size_of(type_)),
        ignored_(job.ignored),
        tiling_(tiling_for(job)),
        chunk_(tiling_.largest_chunk()),
        fold_(call, *this, job, {chunk_.volume(), tiling_.tiles.largest().volume()}),
        planes_(fold_.planes()),
        bounds_(*this, job.buckets, tiling_.tiles.cell[1]),
        input_(call, *this, job.input, with_axis(tiling_.axes.whole, {0, job.buckets.length}),
               chunk_) {
    const Box results = tiling_.tiles.largest();
    for (size_t i = 0; i < outputs_.size(); ++i) {
      if (job.outputs[i] != nullptr)
        outputs_[i].emplace(call, *this, *job.outputs[i], tiling_.tiles.whole, results);
    }
    const int64_t columns = tiling_.axes.whole[2].end;
    sums_rows_ = fold_.has_moments() && columns >= BucketFold::least_summed_columns;
    const size_t run_planes = sums_rows_ ? fold_.extreme_planes() : planes_;
    if (columns > 1 && (columns < call.lanes(item_) || run_planes > 2)) {
      turned_planes_ = run_planes;
      turned_ = Turner(call, item_).reserve(*this, chunk_.volume());
      for (size_t plane = 0; plane < turned_planes_; ++plane)
        turned_results_[plane] = Turner(call, item_of(plane)).reserve(*this, results.volume());
    }
    if (fold_.has_moments() && tiling_.is_chunked())
      totals_ = reserve(tiling_.most_lines(), sizeof(MomentTotal));
    const bool has_long_buckets = job.buckets.length > job.buckets.count * chunk_[1].end;
    tiling_.share_out(call, *this, planes_ * sizeof(uint64_t), has_long_buckets);
  }

 private:
  /// For each plane.
  using Results = std::array<Block, BucketFold::most_planes>;
  using Places = BucketFold::Places;

  /// A chunk has room for a line's results too, should they be more than its elements.
  static AxisTiling tiling_for(const EnvelopeJob& job) {
    const size_t item = size_of(job.input.type);
    JoinedAxes axes = JoinedAxes::around(job.input.shape, job.axis);
    axes.whole[1].end = std::max(axes.whole[1].end, job.buckets.count);
    ChunkLimits limits = ChunkLimits::for_cache(item);
    limits.row = divide_up(limits.row, 8);
    int64_t most_buckets = BoundsLister::most_listed;
    if (job.has_statistics()) {
      // The length of a chunk sets the order of sums. Its moments should stay in cache too.
      const int64_t chunk = BucketFold::summed_chunk(item);
      limits = {chunk, divide_up(chunk, 256), std::min(limits.tile, chunk)};
      most_buckets =
          std::max<int64_t>(most_buckets / 4 / std::min(axes.whole[2].end, limits.row), 1);
    }
    AxisTiling tiling(axes, limits);
    const int64_t fitting = tiling.largest_chunk()[1].end * job.buckets.count / axes.whole[1].end;
    tiling.tiles.whole[1].end = job.buckets.count;
    tiling.tiles.cell[1] = std::clamp<int64_t>(fitting, 1, cache_budget(most_buckets));
    return tiling;
  }

  [[nodiscard]] size_t item_of(size_t plane) const {
    return plane < fold_.extreme_planes() ? outputs_[plane]->item() : sizeof(double);
  }

  Status run(const Task& task) const override {
    tiling_.for_each_tile(task,
                          [&](const Task& worker, const Box& tile) { fold_tile(worker, tile); });
    return {};
  }

  void fold_tile(const Task& task, const Box& tile) const {
    Results results;
    const size_t extremes = fold_.extreme_planes();
    for (size_t plane = 0; plane < planes_; ++plane) {
      results[plane] = plane < extremes ? outputs_[plane]->open(task, tile)
                                        : Block::dense(fold_.moment(task, plane - extremes),
                                                       sizeof(double), tile);
    }
    const auto [begins, ends] = bounds_.list(task, tile[1]);
    const int64_t count = tile[1].size();
    for (int64_t first = 0, end = 0; first < count; first = end) {
      const int64_t limit = begins[first] + chunk_[1].end;
      end = std::upper_bound(ends + first + 1, ends + count, limit) - ends;
      Results batch;
      for (size_t plane = 0; plane < planes_; ++plane)
        batch[plane] =
            results[plane].part(with_axis(tile, {tile[1].begin + first, tile[1].begin + end}));
      const Box span = with_axis(tile, {begins[first], ends[end - 1]});
      if (span[1].end > limit)
        fold_long_bucket(task, span, batch);
      else
        fold_batch(task, span, {begins + first, ends + first}, batch);
    }
    for (size_t plane = 0; plane < extremes; ++plane) outputs_[plane]->close(task, results[plane]);
    for (const EnvelopeJob::Output statistic : EnvelopeJob::statistics) {
      if (!outputs_[statistic]) continue;
      const Block output = outputs_[statistic]->open(task, tile);
      for_lines(results[extremes], output,
                [&](const Lines& lines) { fold_.finish(task.call(), statistic, lines); });
      outputs_[statistic]->close(task, output);
    }
  }

  void fold_batch(const Task& task, const Box& span, BucketBounds bounds,
                  const Results& results) const {
    if (span[1].empty()) {
      for (size_t plane = 0; plane < planes_; ++plane)
        fill_block(task.call(), results[plane], fold_.empty(plane));
      return;
    }
    const Block input = input_.read(task, span);
    const Buckets job{.input = input.data,
                      .line_step = input.steps[0],
                      .row_step = input.steps[1],
                      .lines = extent(span, 0),
                      .length = extent(span, 1),
                      .columns = extent(span, 2),
                      .begins = bounds.begins,
                      .ends = bounds.ends,
                      .count = extent(results[0].box, 1),
                      .origin = static_cast<uint32_t>(span[1].begin),
                      .ignored = ignored_ ? &*ignored_ : nullptr};
    Places places{};
    for (size_t plane = 0; plane < planes_; ++plane)
      places[plane] = {results[plane].data, results[plane].steps[0], results[plane].steps[1]};
    if (fold_.suits_pixels(task.call(), job))
      fold_.find_extremes_of_pixels(job, places);
    else if (turned_)
      fold_turned(task, job, places);
    else
      fold(task, job, places);
    if (sums_rows_) fold_.find_moments(task, job, BucketFold::Sums::of_rows, places);
  }

  /// For lines that are runs, or for the extremes alone.
  void fold(const Task& task, const Buckets& job, const Places& places) const {
    fold_.find_extremes(task.call(), job, static_cast<size_t>(bounds_.even_size()), places);
    if (fold_.has_moments() && !sums_rows_)
      fold_.find_moments(task, job, BucketFold::Sums::of_runs, places);
  }

  /// Each column becomes a line of its own.
  void fold_turned(const Task& task, const Buckets& job, const Places& places) const {
    note_path("buckets of turned columns");
    const Call& call = task.call();
    // Lines that follow each other without a gap are turned as one.
    bool is_dense = job.line_step == job.length * job.row_step;
    Places turned_places{};
    for (size_t plane = 0; plane < turned_planes_; ++plane) {
      const size_t item = item_of(plane);
      is_dense &= places[plane].line_step == job.count * places[plane].bucket_step;
      turned_places[plane] = {task[turned_results_[plane]].data, job.count * item, item};
    }
    const size_t batch = is_dense ? job.lines : 1;
    Buckets turned = job;
    turned.input = task[turned_].data;
    turned.line_step = job.length * item_;
    turned.row_step = item_;
    turned.lines = batch * job.columns;
    turned.columns = 1;

    for (size_t line = 0; line < job.lines; line += batch) {
      Turner(call, item_)
          .turn(static_cast<const std::byte*>(job.input) + line * job.line_step, job.row_step,
                batch * job.length, job.columns, task[turned_].data);
      fold(task, turned, turned_places);
      for (size_t plane = 0; plane < turned_planes_; ++plane) {
        const BucketResults& to = places[plane];
        Turner(call, item_of(plane))
            .turn_back(turned_places[plane].data, to.data + line * to.line_step, to.bucket_step,
                       batch * job.count, job.columns);
      }
    }
  }

  void fold_long_bucket(const Task& task, const Box& bucket, const Results& results) const {
    const auto plane_bytes = static_cast<size_t>(results[0].box.volume()) * sizeof(uint64_t);
    const auto results_in = [&](const std::byte* partial) {
      Results blocks;
      for (size_t plane = 0; plane < planes_; ++plane) {
        blocks[plane] = Block::dense(const_cast<std::byte*>(partial) + plane * plane_bytes,
                                     results[plane].item, results[plane].box);
      }
      return blocks;
    };
    auto* const totals = task.array<MomentTotal>(totals_);
    if (totals_) std::uninitialized_default_construct_n(totals, results[0].box.volume());
    tiling_.fold_chunks(
        task, bucket,
        [&](const Task& worker, const Box& chunk, std::byte* partial) {
          const std::array edges{static_cast<uint32_t>(chunk[1].begin),
                                 static_cast<uint32_t>(chunk[1].end)};
          fold_batch(worker, chunk, {edges.data(), &edges[1]}, results_in(partial));
        },
        [&](const std::byte* partial, bool is_first) {
          const Results later = results_in(partial);
          for (size_t plane = 0; plane < (is_first ? fold_.extreme_planes() : 2); ++plane) {
            if (is_first)
              copy_block(later[plane], results[plane]);
            else
              merge(later, results, plane);
          }
          if (totals_) add_moments(later, totals);
        });
    if (totals_) write_moments(totals, results);
  }

  /// Calls `visit(line, at)` for each line of a bucket's results. `at(block)` is its place there.
  template <class Visit>
  static void for_each_result(const Box& box, Visit visit) {
    size_t line = 0;
    for (size_t outer = 0; outer < extent(box, 0); ++outer) {
      for (size_t column = 0; column < extent(box, 2); ++column) {
        visit(line++, [=](const Block& block) {
          return block.data + outer * block.steps[0] + column * block.item;
        });
      }
    }
  }

  void add_moments(const Results& chunk, MomentTotal* totals) const {
    for_each_result(chunk[0].box, [&](size_t line, auto at) {
      const auto moment = [&](size_t i) {
        return load<double>(at(chunk[fold_.extreme_planes() + i]));
      };
      totals[line].add({moment(0), moment(1), moment(2), moment(3)});
    });
  }

  void write_moments(const MomentTotal* totals, const Results& results) const {
    for_each_result(results[0].box, [&](size_t line, auto at) {
      const auto [sum, squares, count, unit] = totals[line].values();
      size_t plane = fold_.extreme_planes();
      for (const double moment : {sum, squares, count, unit}) store(at(results[plane++]), moment);
    });
  }

  /// Takes in the minima or the maxima of a later chunk.
  void merge(const Results& later, const Results& results, size_t plane) const {
    const bool is_max = BucketFold::order_of(plane) == Order::max;
    const auto rank = [&](uint64_t bits) {
      const int64_t key = key_of(type_, bits);
      return std::pair(bits != ignored_,
                       is_max || (is_float(type_) && key == nan_key(type_)) ? key : ~key);
    };
    for_each_result(results[0].box, [&](size_t, auto at) {
      const uint64_t held = load_bits(at(results[plane]), item_);
      const uint64_t rival = load_bits(at(later[plane]), item_);
      if (rank(rival) > rank(held)) {
        store_bits(at(results[plane]), item_, rival);
        if (fold_.extreme_planes() > 2)
          store(at(results[plane + 2]), load<uint32_t>(at(later[plane + 2])));
      } else if (rank(rival) == rank(held)) {
        // Only the two zeros tie with other bits.
        store_bits(at(results[plane]), item_, is_max ? held & rival : held | rival);
      }
    });
  }

  DataType type_;
  size_t item_;
  std::optional<uint64_t> ignored_;
  AxisTiling tiling_;
  Box chunk_;
  BucketFold fold_;
  size_t planes_;
  BoundsLister bounds_;
  TensorAccess input_;
  std::array<std::optional<TensorAccess>, EnvelopeJob::output_count> outputs_;
  /// Whether there are moments, and they are summed as rows.
  bool sums_rows_ = false;
  /// The planes that are found on turned columns, if any are.
  size_t turned_planes_ = 0;
  Slot turned_;
  std::array<Slot, BucketFold::most_planes> turned_results_;
  Slot totals_;
};

}  // namespace

Status envelope_of_tiles(const Call& call, const EnvelopeJob& job) {
  return plan_and_run<EnvelopePlan>(call, job);
}

}  // namespace poolpack::detail

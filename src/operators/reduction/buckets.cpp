// The plan of envelope. A tile is some buckets of some lines. They go in batches that fit a chunk,
// and a bucket that fits none is reduced chunk by chunk.
#include "operators/reduction/buckets.hpp"

#include "configs/bucket_kernels.hpp"
#include "operators/axes/axis_tiling.hpp"
#include "operators/axes/constant_plan.hpp"
#include "operators/axes/turning.hpp"
#include "operators/base/element_bits.hpp"
#include "operators/memory/block_ops.hpp"

namespace poolpack::detail {
namespace {

Order order_of_output(size_t plane) { return plane == 0 ? Order::min : Order::max; }

/// What an empty bucket has in each output.
ConstantPlan::Values empty_bucket(const EnvelopeJob& job) {
  return {job.ignored.value_or(identity_of(job.input.type, Order::min)),
          job.ignored.value_or(identity_of(job.input.type, Order::max)), UINT32_MAX, UINT32_MAX};
}

class EnvelopePlan final : public Plan {
 public:
  EnvelopePlan(const Call& call, const EnvelopeJob& job)
      : type_(job.input.type),
        item_(size_of(type_)),
        ignored_(job.ignored),
        empty_(empty_bucket(job)),
        planes_(job.outputs.size()),
        tiling_(tiling_for(job)),
        chunk_(tiling_.largest_chunk()),
        bounds_(*this, job.buckets, tiling_.tiles.cell[1]),
        input_(call, *this, job.input, with_axis(tiling_.axes.whole, {0, job.buckets.length}),
               chunk_) {
    const Box results = tiling_.tiles.largest();
    for (size_t plane = 0; plane < planes_; ++plane)
      outputs_[plane].emplace(call, *this, job.outputs[plane], tiling_.tiles.whole, results);
    const int64_t columns = tiling_.axes.whole[2].end;
    if (columns > 1 && (columns < call.lanes(item_) || planes_ > 2)) {
      turned_ = Turner(call, item_).reserve(*this, chunk_.volume());
      for (size_t plane = 0; plane < planes_; ++plane) {
        turned_results_[plane] =
            Turner(call, outputs_[plane]->item()).reserve(*this, results.volume());
      }
    }
    tiling_.share_out(call, *this, planes_ * sizeof(uint64_t));
  }

 private:
  /// For each output, which is a plane.
  using Results = std::array<Block, 4>;
  using Places = std::array<BucketResults, 4>;

  /// A chunk has room for a line's results too, should they be more than its elements.
  static AxisTiling tiling_for(const EnvelopeJob& job) {
    JoinedAxes axes = JoinedAxes::around(job.input.shape, job.axis);
    axes.whole[1].end = std::max(axes.whole[1].end, job.buckets.count);
    ChunkLimits limits = ChunkLimits::for_cache(size_of(job.input.type));
    limits.row = divide_up(limits.row, 8);
    AxisTiling tiling(axes, limits);
    const int64_t fitting = tiling.largest_chunk()[1].end * job.buckets.count / axes.whole[1].end;
    tiling.tiles.whole[1].end = job.buckets.count;
    tiling.tiles.cell[1] = std::clamp<int64_t>(fitting, 1, cache_budget(BoundsLister::most_listed));
    return tiling;
  }

  Status run(const Task& task) const override {
    tiling_.for_each_tile(task,
                          [&](const Task& worker, const Box& tile) { fold_tile(worker, tile); });
    return {};
  }

  void fold_tile(const Task& task, const Box& tile) const {
    Results results;
    for (size_t plane = 0; plane < planes_; ++plane)
      results[plane] = outputs_[plane]->open(task, tile);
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
    for (size_t plane = 0; plane < planes_; ++plane) outputs_[plane]->close(task, results[plane]);
  }

  void fold_batch(const Task& task, const Box& span, BucketBounds bounds,
                  const Results& results) const {
    if (span[1].empty()) {
      for (size_t plane = 0; plane < planes_; ++plane)
        fill_block(task.call(), results[plane], empty_[plane]);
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
    if (turned_)
      fold_turned(task, job, places);
    else
      fold(task.call(), job, places);
  }

  void fold(const Call& call, const Buckets& job, const Places& places) const {
    const BucketKernels& kernels = call.kernels<BucketKernels>(type_);
    const auto size = static_cast<size_t>(bounds_.even_size());
    const bool are_short_runs = !ignored_ && job.columns == 1 && job.row_step == item_ &&
                                places[0].bucket_step == item_ && places[1].bucket_step == item_ &&
                                size * job.count == job.length && size * item_ <= cache_line &&
                                job.count >= cache_line;
    if (are_short_runs)
      fold_as_runs(call, job, places);
    else
      kernels.extremes(job, places[0], places[1]);
    for (size_t plane = 2; plane < planes_; ++plane)
      kernels.locate(job, places[plane - 2], places[plane]);
  }

  /// Many short buckets of one size go faster side by side, though that takes two passes.
  void fold_as_runs(const Call& call, const Buckets& job, const Places& places) const {
    note_path("buckets as runs");
    const size_t size = job.length / job.count;
    for (size_t line = 0; line < job.lines; ++line) {
      const std::byte* const input =
          static_cast<const std::byte*>(job.input) + line * job.line_step;
      for (size_t plane = 0; plane < 2; ++plane) {
        std::byte* const output = places[plane].data + line * places[plane].line_step;
        call.kernels<ExtremeKernels>(type_)[order_of_output(plane)].runs(
            {input, size * item_, output, item_, size, job.count});
      }
    }
  }

  /// Each column becomes a line of its own.
  void fold_turned(const Task& task, const Buckets& job, const Places& places) const {
    note_path("buckets of turned columns");
    const Call& call = task.call();
    // Lines that follow each other without a gap are turned as one.
    bool is_dense = job.line_step == job.length * job.row_step;
    Places turned_places{};
    for (size_t plane = 0; plane < planes_; ++plane) {
      const size_t item = outputs_[plane]->item();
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
      fold(call, turned, turned_places);
      for (size_t plane = 0; plane < planes_; ++plane) {
        const BucketResults& to = places[plane];
        Turner(call, outputs_[plane]->item())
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
    tiling_.fold_chunks(
        task, bucket,
        [&](const Task& worker, const Box& chunk, std::byte* partial) {
          const std::array edges{static_cast<uint32_t>(chunk[1].begin),
                                 static_cast<uint32_t>(chunk[1].end)};
          fold_batch(worker, chunk, {edges.data(), &edges[1]}, results_in(partial));
        },
        [&](const std::byte* partial, bool is_first) {
          const Results later = results_in(partial);
          for (size_t plane = 0; plane < (is_first ? planes_ : 2); ++plane) {
            if (is_first)
              copy_block(later[plane], results[plane]);
            else
              merge(later, results, plane);
          }
        });
  }

  /// Takes in the minima or the maxima of a later chunk.
  void merge(const Results& later, const Results& results, size_t plane) const {
    const bool is_max = order_of_output(plane) == Order::max;
    const auto rank = [&](uint64_t bits) {
      const int64_t key = key_of(type_, bits);
      return std::pair(bits != ignored_,
                       is_max || (is_float(type_) && key == nan_key(type_)) ? key : ~key);
    };
    for (size_t outer = 0; outer < extent(results[0].box, 0); ++outer) {
      for (size_t column = 0; column < extent(results[0].box, 2); ++column) {
        const auto at = [&](const Block& block) {
          return block.data + outer * block.steps[0] + column * block.item;
        };
        const uint64_t held = load_bits(at(results[plane]), item_);
        const uint64_t rival = load_bits(at(later[plane]), item_);
        if (rank(rival) > rank(held)) {
          store_bits(at(results[plane]), item_, rival);
          if (planes_ > 2) store(at(results[plane + 2]), load<uint32_t>(at(later[plane + 2])));
        } else if (rank(rival) == rank(held)) {
          // Only the two zeros tie with other bits.
          store_bits(at(results[plane]), item_, is_max ? held & rival : held | rival);
        }
      }
    }
  }

  DataType type_;
  size_t item_;
  std::optional<uint64_t> ignored_;
  ConstantPlan::Values empty_;
  size_t planes_;
  AxisTiling tiling_;
  Box chunk_;
  BoundsLister bounds_;
  TensorAccess input_;
  std::array<std::optional<TensorAccess>, 4> outputs_;
  Slot turned_;
  std::array<Slot, 4> turned_results_;
};

}  // namespace

Status find_envelope(const Call& call, const EnvelopeJob& job) {
  if (job.buckets.length != 0) return plan_and_run<EnvelopePlan>(call, job);
  return plan_and_run<ConstantPlan>(call, job.outputs, empty_bucket(job));
}

}  // namespace poolpack::detail

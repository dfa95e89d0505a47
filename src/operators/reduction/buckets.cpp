// The plan of envelope. A tile is some buckets of some lines. They go in batches that fit a chunk,
// and a bucket that fits none is reduced chunk by chunk.
#include "operators/reduction/buckets.hpp"

#include "configs/bucket_kernels.hpp"
#include "operators/base/element_bits.hpp"
#include "operators/memory/block_ops.hpp"
#include "operators/reduction/axis_fold.hpp"
#include "operators/reduction/constant_plan.hpp"

namespace poolpack::detail {
namespace {

/// Writes floor(i * length / count) for each i of a range of at most 2,048, and for its end.
void list_even_edges(int64_t length, int64_t count, Range range, uint32_t* edges) {
  // With 52 bits below the point, the error stays below one over any count.
  const auto fraction = [count](int64_t rest) {
    const int64_t high = (rest << 26) / count;
    return static_cast<uint64_t>((high << 26) + divide_up((rest << 26) % count << 26, count));
  };
  auto whole = static_cast<uint32_t>(range.begin * length / count);
  uint64_t part = fraction(range.begin * length % count);
  const auto whole_step = static_cast<uint32_t>(length / count);
  const uint64_t part_step = fraction(length % count);
  for (const uint32_t* last = edges + range.size(); edges <= last;
       whole += whole_step, part += part_step)
    *edges++ = whole + static_cast<uint32_t>(part >> 52);
}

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
        length_(job.input.shape[job.buckets.axis]),
        count_(job.buckets.count),
        size_(job.buckets.edges.empty() && job.buckets.size == 0 && length_ % count_ == 0
                  ? length_ / count_
                  : job.buckets.size),
        tiling_(tiling_for(job)),
        chunk_(tiling_.largest_chunk()),
        is_wide_(planes_ == 2 && !ignored_ &&
                 chunk_[2].end * static_cast<int64_t>(item_) >= cache_line),
        input_(call, *this, job.input, with_axis(tiling_.axes.whole, {0, length_}), chunk_) {
    const int64_t fitting = chunk_[1].end * count_ / tiling_.axes.whole[1].end;
    tiling_.tiles.whole[1].end = count_;
    tiling_.tiles.cell[1] = std::clamp<int64_t>(fitting, 1, cache_budget(tuning::buckets_at_once));
    const Box results = tiling_.tiles.largest();
    for (size_t plane = 0; plane < planes_; ++plane)
      outputs_[plane].emplace(call, *this, job.outputs[plane], tiling_.tiles.whole, results);
    if (!job.buckets.edges.empty()) {
      edges_ = own<uint32_t>(job.buckets.edges.size());
      for (size_t i = 0; i < edges_.size(); ++i)
        edges_[i] = static_cast<uint32_t>(job.buckets.edges[i]);
    } else {
      listed_ = reserve(2 * results[1].end + 1, sizeof(uint32_t));
    }
    if (tiling_.axes.whole[2].end > 1 && !is_wide_) {
      turned_ = Turner(call, item_).reserve(*this, chunk_.volume());
      for (size_t plane = 0; plane < planes_; ++plane) {
        turned_results_[plane] =
            Turner(call, outputs_[plane]->item()).reserve(*this, results.volume());
      }
    }
    tiling_.share_out(call, *this, planes_ * sizeof(uint64_t));
  }

 private:
  /// A block for each output.
  using Results = std::array<Block, 4>;

  struct Bounds {
    const uint32_t* begins;
    const uint32_t* ends;
  };

  static Box with_axis(Box box, Range range) {
    box[1] = range;
    return box;
  }

  /// A chunk has room for a line's results too, should they be more than its elements.
  static AxisTiling tiling_for(const EnvelopeJob& job) {
    JoinedAxes axes = JoinedAxes::around(job.input.shape, job.buckets.axis);
    axes.whole[1].end = std::max(axes.whole[1].end, job.buckets.count);
    ChunkLimits limits = ChunkLimits::for_cache(size_of(job.input.type));
    limits.row = divide_up(limits.row, 8);
    return {axes, limits};
  }

  Status run(const Task& task) const override {
    tiling_.for_each_tile(task,
                          [&](const Task& worker, const Box& tile) { fold_tile(worker, tile); });
    return {};
  }

  [[nodiscard]] Bounds bounds_of(const Task& task, Range buckets) const {
    if (!edges_.empty()) return {edges_.data() + buckets.begin, edges_.data() + buckets.begin + 1};
    auto* const edges = task.array<uint32_t>(listed_);
    const auto count = static_cast<size_t>(buckets.size());
    if (size_ != 0) {
      const auto size = static_cast<uint32_t>(size_);
      for (uint32_t i = 0, at = static_cast<uint32_t>(buckets.begin) * size; i < count; ++i)
        edges[i] = at + i * size;
      edges[count] = static_cast<uint32_t>(std::min(buckets.end * size_, length_));
      return {edges, edges + 1};
    }
    list_even_edges(length_, count_, buckets, edges);
    if (count_ <= length_) return {edges, edges + 1};
    uint32_t* const ends = edges + count + 1;
    for (size_t i = 0; i < count; ++i) ends[i] = edges[i] + 1;
    return {edges, ends};
  }

  void fold_tile(const Task& task, const Box& tile) const {
    Results results;
    for (size_t plane = 0; plane < planes_; ++plane)
      results[plane] = outputs_[plane]->open(task, tile);
    const auto [begins, ends] = bounds_of(task, tile[1]);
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

  void fold_batch(const Task& task, const Box& span, Bounds bounds, const Results& results) const {
    if (span[1].empty()) {
      for (size_t plane = 0; plane < planes_; ++plane)
        fill_block(task.call(), results[plane], empty_[plane]);
      return;
    }
    const Block input = input_.read(task, span);
    if (is_wide_) return fold_rows(task.call(), input, bounds, results);
    if (turned_) return fold_turned(task, input, bounds, results);
    std::array<BucketResults, 4> lines{};
    for (size_t plane = 0; plane < planes_; ++plane)
      lines[plane] = {results[plane].data, results[plane].steps[0]};
    fold_runs(task.call(), {input.data, input.steps[0], extent(span, 1), extent(span, 0)}, span[1],
              bounds, extent(results[0].box, 1), lines);
  }

  struct Runs {
    const std::byte* data;
    size_t step;
    size_t length;
    size_t count;
  };

  void fold_runs(const Call& call, const Runs& runs, Range span, Bounds bounds, size_t count,
                 const std::array<BucketResults, 4>& results) const {
    const BucketKernels& kernels = call.kernels<BucketKernels>(type_);
    const Buckets job{runs.data,
                      runs.step,
                      runs.length,
                      runs.count,
                      bounds.begins,
                      bounds.ends,
                      count,
                      static_cast<uint32_t>(span.begin),
                      ignored_ ? &*ignored_ : nullptr};
    const size_t size = bounds.ends[0] - bounds.begins[0];
    if (size_ != 0 && !ignored_ && size * item_ <= cache_line && size * count == runs.length &&
        count >= cache_line) {
      note_path("buckets as runs");
      for (size_t line = 0; line < runs.count; ++line) {
        for (size_t plane = 0; plane < 2; ++plane) {
          call.kernels<ExtremeKernels>(type_)[order_of_output(plane)].runs(
              {runs.data + line * runs.step, size * item_,
               static_cast<std::byte*>(results[plane].data) + line * results[plane].step, item_,
               size, count});
        }
      }
    } else {
      kernels.extremes(job, results[0], results[1]);
    }
    for (size_t plane = 2; plane < planes_; ++plane)
      kernels.locate(job, results[plane - 2], results[plane]);
  }

  /// Each column becomes a run.
  void fold_turned(const Task& task, const Block& input, Bounds bounds,
                   const Results& results) const {
    note_path("buckets of turned columns");
    const Call& call = task.call();
    const size_t length = extent(input.box, 1);
    const size_t columns = extent(input.box, 2);
    const size_t count = extent(results[0].box, 1);
    // Matrices that follow each other without a gap are turned as one.
    bool is_even = input.steps[0] == length * input.steps[1];
    for (size_t plane = 0; plane < planes_; ++plane)
      is_even &= results[plane].steps[0] == count * results[plane].steps[1];
    const size_t batch = is_even ? extent(input.box, 0) : 1;

    std::array<BucketResults, 4> lines{};
    for (size_t plane = 0; plane < planes_; ++plane)
      lines[plane] = {task[turned_results_[plane]].data, count * results[plane].item};
    std::byte* const turned = task[turned_].data;
    for (size_t outer = 0; outer < extent(input.box, 0); outer += batch) {
      Turner(call, item_)
          .turn(input.data + outer * input.steps[0], input.steps[1], batch * length, columns,
                turned);
      fold_runs(call, {turned, length * item_, length, columns * batch}, input.box[1], bounds,
                count, lines);
      for (size_t plane = 0; plane < planes_; ++plane) {
        const Block& to = results[plane];
        Turner(call, to.item)
            .turn_back(lines[plane].data, to.data + outer * to.steps[0], to.steps[1], batch * count,
                       columns);
      }
    }
  }

  void fold_rows(const Call& call, const Block& input, Bounds bounds,
                 const Results& results) const {
    note_path("buckets of rows");
    const size_t columns = extent(input.box, 2);
    for (size_t i = 0; i < extent(results[0].box, 1); ++i) {
      const size_t first = bounds.begins[i] - static_cast<size_t>(input.box[1].begin);
      const size_t taps = bounds.ends[i] - bounds.begins[i];
      for (size_t plane = 0; plane < 2; ++plane) {
        const Block& to = results[plane];
        const Lines lines{taps != 0 ? input.data + first * input.steps[1] : nullptr,
                          input.steps[0],
                          to.data + i * to.steps[1],
                          to.steps[0],
                          columns,
                          extent(input.box, 0)};
        const auto fold = call.kernels<ExtremeKernels>(type_)[order_of_output(plane)].rows;
        if (taps == 0) fill_lines(call, lines, item_, empty_[plane]);
        for_each_pass({lines, taps, input.steps[1]},
                      pass_taps(static_cast<int64_t>(input.steps[1])), false,
                      [&](const Rows& rows, size_t) { fold(rows); });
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
    const int64_t sign = order_of_output(plane) == Order::max ? 1 : -1;
    const auto rank = [&](uint64_t bits) {
      const int64_t key = key_of(type_, bits);
      if (bits == ignored_) return INT64_MIN;
      return is_float(type_) && key == nan_key(type_) ? INT64_MAX : sign * key;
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
          store_bits(at(results[plane]), item_, sign > 0 ? held & rival : held | rival);
        }
      }
    }
  }

  DataType type_;
  size_t item_;
  std::optional<uint64_t> ignored_;
  ConstantPlan::Values empty_;
  size_t planes_;
  int64_t length_;
  int64_t count_;
  int64_t size_;
  std::span<uint32_t> edges_;
  AxisTiling tiling_;
  Box chunk_;
  /// Whether rows are folded as they are, a bucket at a time.
  bool is_wide_;
  TensorAccess input_;
  std::array<std::optional<TensorAccess>, 4> outputs_;
  Slot listed_;
  Slot turned_;
  std::array<Slot, 4> turned_results_;
};

}  // namespace

Status find_envelope(const Call& call, const EnvelopeJob& job) {
  if (job.input.shape[job.buckets.axis] != 0) return plan_and_run<EnvelopePlan>(call, job);
  return plan_and_run<ConstantPlan>(call, job.outputs, empty_bucket(job));
}

}  // namespace poolpack::detail

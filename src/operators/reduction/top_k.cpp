// Many short lines are sorted side by side in the lanes. A long one is filtered against the k-th
// best so far, and only the few that pass meet a heap.
#include "operators/base/checks.hpp"
#include "operators/base/selector.hpp"
#include "operators/geometry/taps.hpp"
#include "operators/geometry/tiling.hpp"
#include "operators/memory/tasks.hpp"
#include "operators/memory/tensor_access.hpp"
#include "operators/windows/drivers.hpp"
#include "poolpack/reduction.hpp"

namespace poolpack {
namespace {

using namespace detail;

struct TopJob {
  const ConstTensor& input;
  const Tensor& values;
  const Tensor& indices;
  /// [outer, axis, inner], with one output along the axis.
  Geometry geometry;
  size_t k;
  /// See RankKernels.
  int32_t flip;

  /// A tile's results.
  [[nodiscard]] Box results(Box tile) const {
    tile[1] = {0, static_cast<int64_t>(k)};
    return tile;
  }
};

/// One task's tensors, and the writing of results.
class TopTensors {
 public:
  TopTensors(const Call& call, const TopJob& job, const Tiling& tiling, Scratch& scratch)
      : input(call, job.input, job.geometry.inputs(), tiling.chunk, scratch),
        job_(job),
        value_access_(call, job.values, job.results(tiling.tiles.whole), job.results(tiling.tile),
                      scratch),
        index_access_(call, job.indices, job.results(tiling.tiles.whole), job.results(tiling.tile),
                      scratch),
        widens_(job.values.type != job.input.type) {}

  void open(const Box& tile) {
    values_ = value_access_.open(job_.results(tile));
    indices_ = index_access_.open(values_.box);
  }

  void put(size_t row, size_t place, size_t column, uint32_t index, uint32_t bits) const {
    const auto at = [&](const Block& block) {
      return block.data + row * block.steps[0] + place * block.steps[1] + column * block.item;
    };
    store_bits(at(values_), values_.item, widens_ ? widen_half(bits) : bits);
    store(at(indices_), index);
  }

  void close() const {
    value_access_.close(values_);
    index_access_.close(indices_);
  }

  TensorAccess input;

 private:
  const TopJob& job_;
  TensorAccess value_access_;
  TensorAccess index_access_;
  bool widens_;
  Block values_{};
  Block indices_{};
};

Status top_by_insertion(const Call& call, const TopJob& job) {
  call.note(Method::top_insertion);
  const size_t item = size_of(job.input.type);
  const Tiling tiling(
      call, job.geometry,
      {.item = item, .bytes = 128 << 10, .run_bytes = 2 << 10, .chunk_taps = never_chunk});
  const Window& window = job.geometry[1];
  // Too few columns for the lanes borrow those of the following rows.
  const bool narrow =
      tiling.tile[2].end < call.lanes(4) && tiling.tile[0].end > 1 && window.size > 1;

  return run_tasks(call, tiling.tiles.count(), [&](Scratch& scratch, size_t first, size_t end) {
    TopTensors tensors(call, job, tiling, scratch);
    auto* winners = scratch.take<uint32_t>(job.results(tiling.tile).volume());
    const Buffer gathered =
        scratch.buffer(narrow ? TapSource::bytes_for(tiling.chunk, item, window.size) : 0);
    if (scratch.failed()) return;

    tiling.tiles.for_each(first, end, [&](const Box& tile) {
      const Block input = tensors.input.read(job.geometry.reach(tile));
      const auto rows = static_cast<size_t>(tile[0].size());
      const auto columns = static_cast<size_t>(tile[2].size());
      const size_t lines = rows * columns;
      const auto sort = [&](const std::byte* data, size_t step, uint32_t* output, size_t length) {
        call.kernels(job.input.type)
            .rank.top_lines(
                {data, step, output, 4 * lines, length, static_cast<size_t>(window.size)}, job.k,
                job.flip);
      };
      if (narrow) {
        sort(gathered.data,
             TapSource::deinterleaved(call.kernels(), input, window, gathered).phase_step, winners,
             lines);
      } else {
        for (size_t row = 0; row < rows; ++row)
          sort(input.data + row * input.steps[0], input.steps[1], winners + row * columns, columns);
      }

      tensors.open(tile);
      for (size_t row = 0; row < rows; ++row) {
        for (size_t place = 0; place < job.k; ++place) {
          for (size_t column = 0; column < columns; ++column) {
            const uint32_t index = winners[place * lines + row * columns + column];
            tensors.put(row, place, column, index,
                        load_bits(input.data + row * input.steps[0] + index * input.steps[1] +
                                      column * item,
                                  item));
          }
        }
      }
      tensors.close();
    });
  });
}

/// Offers a selector those elements of a contiguous run that it could admit.
class Sieve {
 public:
  Sieve(const Call& call, const TopJob& job, int64_t longest, Scratch& scratch)
      : job_(job),
        type_(job.input.type),
        item_(size_of(type_)),
        kernels_(call.kernels(type_)),
        columns_(
            static_cast<size_t>(round_up(std::min(4 * static_cast<int64_t>(job.k), longest), 16))),
        positions_(scratch.take<uint32_t>(piece)) {
    const int32_t for_nan = is_float(type_) ? 1 : 0;
    const int32_t low = key_of(type_, encode(type_, lowest(type_))) ^ job.flip;
    const int32_t high = key_of(type_, encode(type_, highest(type_))) ^ job.flip;
    least_key_ = std::min(low, high) - for_nan;
    greatest_key_ = std::max(low, high) + for_nan;
    if (static_cast<size_t>(longest) / 4 < columns_) return;
    folded_ = scratch.take<std::byte>(static_cast<int64_t>(columns_ * item_));
    ranked_ = scratch.take<Candidate>(static_cast<int64_t>(job.k));
  }

  /// `origin` is the position of the run's first element.
  void sift(const std::byte* run, size_t length, size_t origin, Selector& selector) const {
    int32_t floor = least_key_;
    bool estimated = false;
    for (size_t at = 0; at < length; at += piece) {
      const int32_t bar = std::max(selector.bar(origin + at), floor);
      if (bar > greatest_key_) return;
      const bool may_estimate = !estimated && (length - at) / 4 >= columns_;
      // Until the selector is full, everything would pass.
      const size_t passed =
          may_estimate && !selector.full()
              ? piece
              : kernels_.rank.filter(run + at * item_, std::min(piece, length - at), bar, job_.flip,
                                     positions_);
      if (may_estimate && passed > std::min(job_.k + 16, piece / 2)) {
        floor = estimate(run + at * item_, length - at);
        estimated = true;
        at -= piece;
        continue;
      }
      for (size_t i = 0; i < passed; ++i) {
        const size_t position = at + positions_[i];
        offer(selector, run + position * item_, origin + position);
      }
    }
  }

 private:
  static constexpr size_t piece = 2048;

  void offer(Selector& selector, const std::byte* element, size_t position) const {
    const auto bits = static_cast<uint32_t>(load_bits(element, item_));
    const Candidate candidate(key_of(type_, bits) ^ job_.flip, position, bits);
    if (selector.admits(candidate)) selector.add(candidate);
  }

  /// A key that k elements reach: the k-th best of the columns' bests, with the run laid out in
  /// rows. It lets hardly more than k through, whatever order the run is in.
  int32_t estimate(const std::byte* run, size_t length) const {
    const FoldKernels& fold = job_.flip == 0 ? kernels_.max : kernels_.min;
    std::array<const void*, later_pass_taps> rows{};
    // From the end, where an ascending run has its best.
    for (size_t left = length; left >= columns_;) {
      const bool accumulate = left != length;
      size_t taps = 0;
      for (; taps < rows.size() && left >= columns_; ++taps)
        rows[taps] = run + (left -= columns_) * item_;
      fold.rows({rows.data(), taps, 0, 0, folded_, 0, columns_, 1, accumulate});
    }
    Selector selector{ranked_, job_.k};
    for (size_t i = 0; i < columns_; ++i) offer(selector, folded_ + i * item_, i);
    return selector.best[0].key();
  }

  const TopJob& job_;
  DataType type_;
  size_t item_;
  const TypeKernels& kernels_;
  size_t columns_;
  uint32_t* positions_;
  int32_t least_key_;
  int32_t greatest_key_;
  std::byte* folded_ = nullptr;
  Candidate* ranked_ = nullptr;
};

Status top_by_selection(const Call& call, const TopJob& job) {
  call.note(Method::top_selection);
  const size_t item = size_of(job.input.type);
  const auto k = static_cast<int64_t>(job.k);
  const Tiling tiling(
      call, job.geometry,
      {.item = item, .run_bytes = 1 << 10, .chunk_taps = std::max<int64_t>(1024, 8 * k)});

  return run_tasks(call, tiling.tiles.count(), [&](Scratch& scratch, size_t first, size_t end) {
    TopTensors tensors(call, job, tiling, scratch);
    const Sieve sieve(call, job, tiling.chunk[1].end, scratch);
    // A line keeps its selector from chunk to chunk. Without chunks, one serves them all.
    const int64_t lines = tiling.chunked ? tiling.tile.volume() : 1;
    auto* candidates = scratch.take<Candidate>(lines * k);
    const Buffer gathered =
        scratch.buffer(tiling.chunk[0].end * tiling.chunk[1].end *
                           static_cast<int64_t>(job.geometry[2].inputs > 1 ? item : 0) +
                       int64_t{gather_slack});
    auto* selectors = scratch.take<Selector>(lines);
    if (scratch.failed()) return;

    tiling.tiles.for_each(first, end, [&](const Box& tile) {
      tensors.open(tile);
      tiling.for_each_chunk(job.geometry, tile, [&](const Box& chunk) {
        for_each_plane(
            call.kernels(), tensors.input.read(chunk), gathered, [&](const Block& plane) {
              const auto column = static_cast<size_t>(plane.box[2].begin - tile[2].begin);
              for (size_t row = 0; row < static_cast<size_t>(tile[0].size()); ++row) {
                const size_t line =
                    tiling.chunked ? row * static_cast<size_t>(tile[2].size()) + column : 0;
                Selector& selector = selectors[line];
                if (chunk[1].begin == 0) selector = {candidates + line * job.k, job.k};
                sieve.sift(plane.data + row * plane.steps[0], static_cast<size_t>(chunk[1].size()),
                           static_cast<size_t>(chunk[1].begin), selector);
                if (chunk[1].end < job.geometry[1].inputs) continue;
                selector.sort();
                for (size_t place = 0; place < job.k; ++place)
                  tensors.put(row, place, column, selector.best[place].position(),
                              selector.best[place].bits);
              }
            });
      });
      tensors.close();
    });
  });
}

Status find_shape(const Call& call, const Shape& input, const TopKOptions& options, size_t& axis,
                  Shape& output) {
  POOLPACK_TRY(check_shape(call, "the input", input));
  POOLPACK_TRY(check_axis(call, "axis", options.axis, input.size(), axis));
  if (options.k < 0 || options.k > input[axis]) {
    return call.value_error("k must be from 0 to {}, the size of axis {}, got {}",
                            {input[axis], axis, options.k});
  }
  output = input;
  output[axis] = options.k;
  return {};
}

}  // namespace

Status top_k_shape(const Shape& input, const TopKOptions& options, Shape& output) {
  size_t axis = 0;
  return find_shape(Call("top_k_shape"), input, options, axis, output);
}

Status top_k(const ConstTensor& input, const TopKOptions& options, const Tensor& values,
             const Tensor& indices, const Context& context) {
  Call call("top_k", context);
  size_t axis = 0;
  Shape shape;
  const ConstTensor written = values;
  POOLPACK_TRY(check_input(call, "the input", input, value_types));
  POOLPACK_TRY(find_shape(call, input.shape, options, axis, shape));
  POOLPACK_TRY(check_output(call, "the output for values", values, result_type(input, values),
                            shape, {&input}));
  POOLPACK_TRY(check_output(call, "the output for indices", indices, DataType::int32, shape,
                            {&input, &written}));
  POOLPACK_TRY(call.start());
  if (element_count(shape) == 0) return {};

  Window window = Window::whole(input.shape[axis]);
  window.tap_weight = 1;
  const TopJob job{input,
                   values,
                   indices,
                   Geometry::along(input.shape, axis, window),
                   static_cast<size_t>(options.k),
                   options.largest ? 0 : -1};
  if (options.k == 1) {
    // That is arg_max or arg_min, but for a NaN, which here must lose to any smallest number.
    std::atomic<bool> found_nan = false;
    POOLPACK_TRY(window_winners(
        call, {input, job.geometry.simplified(call, input, {&values, &indices})},
        options.largest ? Order::max : Order::min,
        {&values, indices, !options.largest && is_float(input.type) ? &found_nan : nullptr}));
    if (!found_nan) return {};
  }
  const int64_t inner = job.geometry[2].inputs;
  const bool many_short_lines =
      job.geometry[0].inputs * inner >= 4 && window.size <= (inner >= 4 ? 4096 : 128);
  return job.k <= top_lines_limit && many_short_lines ? top_by_insertion(call, job)
                                                      : top_by_selection(call, job);
}

}  // namespace poolpack

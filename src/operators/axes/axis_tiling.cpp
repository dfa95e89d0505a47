#include "operators/axes/axis_tiling.hpp"

#include <bit>

namespace poolpack::detail {

JoinedAxes JoinedAxes::of(const Shape& shape, AxisSet reduced, AxisSet seams) {
  JoinedAxes axes{};
  Box& whole = axes.whole;
  AxisSet last = 0;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) continue;
    const AxisSet bit = reduced >> axis & 1;
    if (whole.rank == 0 || bit != last || (seams >> axis & 1) != 0) {
      axes.reduced |= bit << whole.rank;
      whole[whole.rank++].end = 1;
    }
    last = bit;
    whole[whole.rank - 1].end *= shape[axis];
  }
  if (axes.reduced != 0) return axes;
  // There is always a reduced axis, if only of one element.
  std::shift_right(whole.ranges.begin(), whole.ranges.end(), 1);
  whole[0].end = 1;
  ++whole.rank;
  return {whole, 1};
}

JoinedAxes JoinedAxes::around(const Shape& shape, size_t axis) {
  Sizes sizes{1, shape[axis], 1};
  for (size_t other = 0; other < shape.size(); ++other) {
    if (other != axis) sizes[other < axis ? 0 : 2] *= shape[other];
  }
  return {Box::of(3, sizes), 1U << 1};
}

size_t JoinedAxes::last_reduced() const { return static_cast<size_t>(std::bit_width(reduced)) - 1; }

int64_t JoinedAxes::inner(size_t axis) const {
  int64_t product = 1;
  while (++axis < whole.rank) product *= is_reduced(axis) ? 1 : whole[axis].end;
  return product;
}

Box JoinedAxes::results(Box box) const {
  for (size_t axis = 0; axis < box.rank; ++axis) {
    if (is_reduced(axis)) box[axis] = {0, 1};
  }
  return box;
}

ChunkLimits ChunkLimits::for_cache(size_t item) {
  const int shift = std::countr_zero(item);
  const int64_t tile = cache_budget(tuning::tile_bytes >> shift);
  return {tile, std::min(cache_budget(tuning::reduced_row_bytes >> shift), tile), tile};
}

void ChunkLimits::suit_storage(const Call& call, const ConstTensor& input, const JoinedAxes& axes) {
  if (call.threads() == 1 && std::has_single_bit(axes.reduced) &&
      !Placement(call, input, axes.whole).staged)
    chunk = max_elements;
  // Each row of a remote tensor takes a call to fetch.
  if (call.remote_of(input) != nullptr) row = std::min(4 * row, chunk);
}

AxisTiling::AxisTiling(const JoinedAxes& joined, const ChunkLimits& limits)
    : axes(joined), tiles{joined.whole, {}} {
  const Box& whole = axes.whole;
  int64_t taps = 1;
  int64_t row = 1;
  for (size_t axis = whole.rank; axis-- > 0;) {
    if (!axes.is_reduced(axis)) continue;
    row = std::min(axes.inner(axis), limits.row);
    const int64_t size = tiles.cell[axis] = whole[axis].end;
    const bool fits = row * taps * size <= limits.chunk;
    chunk_[axis] = fits ? size : std::max<int64_t>(limits.chunk / (row * taps), 1);
    is_chunked_ |= chunk_[axis] < size;
    taps *= chunk_[axis];
  }

  // Only one kept axis is cut into more than single positions, so a tile's results lie end to end.
  const int64_t room =
      is_chunked_ ? limits.chunk : std::max(limits.tile, std::min(row * taps, limits.chunk));
  bool is_full = false;
  for (size_t axis = whole.rank; axis-- > 0;) {
    if (axes.is_reduced(axis)) continue;
    int64_t size = is_full ? 1 : whole[axis].end;
    if (size > 1 && lines_ * taps * size > room) {
      is_full = true;
      const int64_t most = std::max<int64_t>(room / (lines_ * taps), 1);
      // Whole vectors, where there is room for that.
      size = std::min(round_up(balanced(size, most), cache_line), most);
    }
    lines_ *= tiles.cell[axis] = chunk_[axis] = size;
  }
}

void AxisTiling::share_out(const Call& call, Plan& plan, size_t partial_bytes,
                           bool may_share_chunks) {
  const size_t threads = call.threads();
  const int64_t bytes = round_up(lines_ * static_cast<int64_t>(partial_bytes), cache_line);
  partial_bytes_ = static_cast<size_t>(bytes);
  shares_chunks_ = may_share_chunks && is_chunked_ && threads > 1 && tiles.count() < 2 * threads;
  if (shares_chunks_) {
    note_path("threads share a reduction");
    int64_t chunks = 1;
    for (size_t axis = 0; axis < axes.whole.rank; ++axis)
      chunks *= axes.is_reduced(axis) ? divide_up(axes.whole[axis].end, chunk_[axis]) : 1;
    const int64_t round = cache_budget(tuning::partials_bytes) / bytes;
    partials_ = plan.reserve_shared(
        std::min(chunks, std::max(round, static_cast<int64_t>(threads))), partial_bytes_);
    plan.share_out(call, static_cast<size_t>(chunks));
    return;
  }
  if (is_chunked_) partials_ = plan.reserve(bytes);
  if (threads > 1) plan.share_out(call, tiles.count());
}

void AxisTiling::for_each_tile(const Task& task, Visit visit) const {
  if (shares_chunks_)
    tiles.for_each([&](const Box& tile) { visit(task, tile); });
  else
    task.for_each_tile(tiles, visit);
}

void AxisTiling::for_each_chunk(const Task& task, const Box& tile, Visit visit) const {
  const Grid chunks{tile, chunk_};
  if (shares_chunks_)
    task.for_each_tile(chunks, visit);
  else
    chunks.for_each([&](const Box& chunk) { visit(task, chunk); });
}

void AxisTiling::fold_chunks(const Task& task, const Box& tile,
                             FunctionRef<void(const Task&, const Box&, std::byte*)> fold,
                             FunctionRef<void(const std::byte*, bool)> merge) const {
  POOLPACK_ASSERT(is_chunked_);
  note_path("reduction in chunks");
  const Grid chunks{tile, chunk_};
  std::byte* const partials = task[partials_].data;
  if (!shares_chunks_) {
    bool is_first = true;
    chunks.for_each([&](const Box& chunk) {
      fold(task, chunk, partials);
      merge(partials, std::exchange(is_first, false));
    });
    return;
  }
  const size_t round = static_cast<size_t>(partials_.bytes) / partial_bytes_;
  for (size_t done = 0, count = chunks.count(); done < count; done += round) {
    const size_t taken = std::min(round, count - done);
    task.for_each_range(taken, [&](const Task& worker, size_t first, size_t end) {
      chunks.for_each(done + first, done + end, [&](const Box& chunk) {
        fold(worker, chunk, partials + first++ * partial_bytes_);
      });
    });
    for (size_t i = 0; i < taken; ++i) merge(partials + i * partial_bytes_, done + i == 0);
  }
}

}  // namespace poolpack::detail

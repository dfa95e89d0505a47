#include "operators/windows/winner_finder.hpp"

namespace poolpack::detail {

WinnerFinder::WinnerFinder(const WinnerJob& job, const WinnerPlan& plan, Scratch& scratch)
    : job_(job),
      plan_(plan),
      kernels_(job.order == Order::max ? job.call.kernels(job.type).arg_max
                                       : job.call.kernels(job.type).arg_min),
      row_(job.geometry[job.geometry.row_axis()]),
      windows_(windows_of(job.geometry)),
      needs_values_(job.winners.values != nullptr || plan.tiling.chunked || job.ignored),
      skips_nans_(by_runs() && job.ignores_nan() && kernels_.runs_of_numbers != nullptr &&
                  row_.stride > job.call.scaled(short_run_limit)) {
  if (plan.packed) {
    packed_.emplace(job, plan, scratch);
    return;
  }
  for (size_t axis = 0; axis < job.geometry.rank; ++axis) {
    const Window& window = job.geometry[axis];
    index_steps_[axis] = static_cast<size_t>(window.stride * window.position_weight);
  }
  const Box& chunk = plan.tiling.chunk;
  const size_t item = size_of(job.type);
  if (by_runs()) {
    gathered_ = scratch.buffer(chunk.volume() / chunk[chunk.rank - 1].end, item, gather_slack);
    return;
  }
  if (plan.method == Method::arg_phases)
    gathered_ = scratch.buffer(TapSource::bytes_for(chunk, item, row_.stride));
  make_ramp(scratch);
}

/// One run may span a row's pixels and their channels, so a table holds what those add to an index.
/// Then only the other axes count towards a line's base.
void WinnerFinder::make_ramp(Scratch& scratch) {
  const Box& tile = plan_.tiling.tile;
  const size_t axis = job_.geometry.row_axis();
  if (index_steps_[axis] == 0 && index_steps_[axis + 1] == 0) return;
  const auto pixels = static_cast<size_t>(tile[axis].end);
  const auto channels = static_cast<size_t>(tile[axis + 1].end);
  ramp_ = scratch.take<uint32_t>(tile[axis].end * tile[axis + 1].end);
  if (ramp_ == nullptr) return;
  for (size_t pixel = 0; pixel < pixels; ++pixel) {
    for (size_t channel = 0; channel < channels; ++channel) {
      ramp_[pixel * channels + channel] =
          static_cast<uint32_t>(pixel * index_steps_[axis] + channel * index_steps_[axis + 1]);
    }
  }
  ramp_steps_[axis] = sizeof(uint32_t) * channels;
  ramp_steps_[axis + 1] = sizeof(uint32_t);
  index_steps_[axis] = index_steps_[axis + 1] = 0;
}

void WinnerFinder::find(const Block& chunk, const Board& board, bool accumulate) const {
  if (packed_) return packed_->find(chunk, board);
  const Kernels& kernels = job_.call.kernels();
  if (plan_.method == Method::arg_direct) return find_in_rows({chunk}, board, accumulate);
  if (plan_.method == Method::arg_phases)
    return find_in_rows(TapSource::deinterleaved(kernels, chunk, row_, gathered_), board,
                        accumulate);
  for_each_plane(kernels, chunk, gathered_, [&](const Block& plane) {
    Box channel = board.values.box;
    channel[channel.rank - 1] = plane.box[channel.rank - 1];
    if (plan_.method == Method::arg_runs)
      find_in_runs(plane, board.part(channel));
    else
      find_in_buckets(plane, board.part(channel));
  });
}

void WinnerFinder::find_in_rows(const TapSource& source, const Board& board,
                                bool accumulate) const {
  const WindowLoop loop(source, windows_, board.values.box,
                        {&board.values.steps, &board.indices.steps, &index_steps_, &ramp_steps_},
                        2);
  loop.for_each_group([&](const TapGroup& group, const LineBatch& batch) {
    if (group.count == 0) return;
    kernels_.rows({group.rows.data(), group.count, batch.offset[0], batch.step[0],
                   board.values.data + batch.offset[1], batch.step[1], batch.length, batch.lines,
                   accumulate || group.done != 0},
                  {group.labels.data(),
                   reinterpret_cast<uint32_t*>(board.indices.data + batch.offset[2]), batch.step[2],
                   static_cast<uint32_t>(batch.offset[3]), static_cast<uint32_t>(batch.step[3]),
                   ramp_ + batch.offset[4] / sizeof(uint32_t), batch.step[4]});
  });
}

void WinnerFinder::search_runs(const Lines& runs) const {
  if (skips_nans_)
    kernels_.runs_of_numbers(runs);
  else
    kernels_.runs(runs);
}

void WinnerFinder::find_in_runs(const Block& plane, const Board& board) const {
  const TapSource source{plane};
  const auto weight = static_cast<uint32_t>(row_.position_weight + row_.tap_weight);
  const WindowLoop loop(source, windows_, board.values.box,
                        {&board.values.steps, &board.indices.steps, &index_steps_}, 2);
  loop.for_each_start([&](const TapGroup& group, const LineBatch batch) {
    if (group.count == 0) return;
    const std::byte* run = static_cast<const std::byte*>(group.rows[0]) + batch.offset[0];
    std::byte* value = board.values.data + batch.offset[1];
    std::byte* index = board.indices.data + batch.offset[2];
    uint32_t base = group.labels[0] + static_cast<uint32_t>(batch.offset[3]);
    search_runs(
        {run, batch.step[0], index, batch.step[2], static_cast<size_t>(group.total), batch.lines});
    // Along one axis, a position is the index already.
    if (!needs_values_ && weight == 1 && base == 0 && batch.step[3] == 0) return;
    with_word_of(plane.item, [&]<class Word>(Word) {
      for (size_t line = 0; line < batch.lines; ++line) {
        const auto position = load<uint32_t>(index + line * batch.step[2]);
        store(value + line * batch.step[1],
              load<Word>(run + line * batch.step[0] + position * sizeof(Word)));
        store(index + line * batch.step[2], base + position * weight);
        base += static_cast<uint32_t>(batch.step[3]);
      }
    });
  });
}

void WinnerFinder::find_in_buckets(const Block& plane, const Board& board) const {
  const size_t axis = job_.geometry.row_axis();
  POOLPACK_ASSERT(row_.position_weight == 1);
  const auto base = static_cast<uint32_t>(plane.box[axis].begin);
  const Range outputs = board.values.box[axis];
  Box across = board.values.box;
  across[axis] = {0, 1};
  const StridedLoop loop(across, {&plane.steps, &board.values.steps, &board.indices.steps},
                         StridedLoop::Run::none);
  std::array<Bounds, tuning::bounds_at_once> bounds;
  for (int64_t begin = outputs.begin; begin < outputs.end; begin += tuning::bounds_at_once) {
    const Range some{begin, std::min(begin + tuning::bounds_at_once, outputs.end)};
    const auto skipped = static_cast<size_t>(begin - outputs.begin);
    row_.list_bounds(job_.call.kernels(), some, plane.box[axis], bounds.data());
    loop.for_each([&](const LineBatch& batch) {
      for (size_t line = 0; line < batch.lines; ++line) {
        const auto offset = [&](size_t i) { return batch.offset[i] + line * batch.step[i]; };
        for (size_t i = 0; i < static_cast<size_t>(some.size()); ++i) {
          const auto [first, end] = bounds[i];
          if (first == end) continue;
          const std::byte* run = plane.data + offset(0) + first * plane.item;
          uint32_t position = 0;
          search_runs({run, 0, &position, 0, end - first, 1});
          store_bits(board.values.data + offset(1) + (skipped + i) * board.values.steps[axis],
                     plane.item, load_bits(run + position * plane.item, plane.item));
          store(board.indices.data + offset(2) + (skipped + i) * board.indices.steps[axis],
                base + first + position);
        }
      }
    });
  }
}

}  // namespace poolpack::detail

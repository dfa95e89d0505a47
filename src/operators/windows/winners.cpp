// The first best element of each window, and its index.
#include "operators/fold/cost.hpp"
#include "operators/geometry/taps.hpp"
#include "operators/memory/block_ops.hpp"
#include "operators/memory/tasks.hpp"
#include "operators/windows/chunk_reader.hpp"
#include "operators/windows/drivers.hpp"

namespace poolpack::detail {
namespace {

Method cheapest_method(const Call& call, const WindowJob& job, const Tiling& tiling) {
  const Geometry& geometry = job.geometry;
  const size_t axis = geometry.row_axis();
  const Window& window = geometry[axis];
  const size_t item = size_of(job.input.type);
  CostModel::Row row{1,
                     static_cast<double>(tiling.chunk[axis].end),
                     static_cast<double>(tiling.tile[axis].end),
                     CostModel::borders(window, tiling.tile[axis].end),
                     static_cast<double>(tiling.tile[axis + 1].end),
                     job.spacing(call, {}) != Spacing::sliced};
  const double row_taps = std::min(static_cast<double>(window.size), row.inputs);
  double taps = row_taps;
  bool only_rows = true;
  for (size_t i = 0; i < axis; ++i) {
    row.rows *= static_cast<double>(tiling.tile[i].end);
    taps *= static_cast<double>(std::min(geometry[i].size, tiling.chunk[i].end));
    only_rows = only_rows && geometry[i].size == 1;
  }

  const CostModel in_wide_lanes(call, item, 4, 1.5);
  const double direct = in_wide_lanes.rows(row, taps, window.stride == 1);
  const double phases = window.stride > 1 ? in_wide_lanes.phases(row, taps, window) : direct;
  if (only_rows && window.dilation == 1 &&
      CostModel(call, item, item, 1.5).runs(row, row_taps, item == 4) < std::min(direct, phases))
    return Method::arg_runs;
  return phases < direct ? Method::arg_phases : Method::arg_direct;
}

class WinnerWorker {
 public:
  WinnerWorker(const Call& call, const WindowJob& job, Order order, const Winners& winners,
               const Tiling& tiling, Method method, Scratch& scratch)
      : call_(call),
        geometry_(job.geometry),
        winners_(winners),
        type_(job.input.type),
        order_(order),
        method_(method),
        kernels_(order == Order::max ? call.kernels(type_).arg_max : call.kernels(type_).arg_min),
        windows_(windows_of(geometry_)),
        reader_(call, job, tiling, 0, scratch),
        indices_(call, winners.indices, tiling.tiles.whole, tiling.tile, scratch) {
    const size_t item = size_of(type_);
    const int64_t outputs = tiling.tile.volume();
    if (winners.values != nullptr)
      values_.emplace(call, *winners.values, tiling.tiles.whole, tiling.tile, scratch);
    if (winners.values == nullptr || winners.values->type != type_)
      own_values_ = scratch.take<std::byte>(outputs * static_cast<int64_t>(item));
    if (winners.indices.type != DataType::int32) own_indices_ = scratch.take<uint32_t>(outputs);
    for (size_t axis = 0; axis < geometry_.rank; ++axis) {
      index_steps_[axis] =
          static_cast<size_t>(geometry_[axis].stride * geometry_[axis].position_weight);
    }

    if (method == Method::arg_runs) {
      gathered_ =
          scratch.buffer(tiling.chunk.volume() / tiling.chunk[geometry_.channel_axis()].end *
                             static_cast<int64_t>(item) +
                         int64_t{gather_slack});
      run_positions_ = scratch.take<uint32_t>(outputs);
      return;
    }
    if (method == Method::arg_phases)
      gathered_ = scratch.buffer(
          TapSource::bytes_for(tiling.chunk, item, geometry_[geometry_.row_axis()].stride));
    make_ramp(tiling.tile, scratch);
  }

  void run(const Box& tile) const {
    const Block given_values = values_ ? values_->open(tile) : Block{};
    const Block given_indices = indices_.open(tile);
    const Block values =
        own_values_ != nullptr ? Block::dense(own_values_, size_of(type_), tile) : given_values;
    const Block indices =
        own_indices_ != nullptr ? Block::dense(own_indices_, 4, tile) : given_indices;

    reader_.for_each_chunk(tile, [&](const Block& chunk, bool first) {
      if (method_ == Method::arg_runs) {
        for_each_plane(call_.kernels(), chunk, gathered_,
                       [&](const Block& plane) { find_in_runs(plane, values, indices, !first); });
      } else if (method_ == Method::arg_phases) {
        find_in_rows(TapSource::deinterleaved(call_.kernels(), chunk,
                                              geometry_[geometry_.row_axis()], gathered_),
                     values, indices, !first);
      } else {
        find_in_rows({chunk}, values, indices, !first);
      }
    });

    if (winners_.found_nan != nullptr || (values_ && own_values_ != nullptr))
      review_values(values, given_values);
    if (own_indices_ != nullptr) for_lines(indices, given_indices, call_.kernels().to_bytes);
    if (values_) values_->close(given_values);
    indices_.close(given_indices);
  }

 private:
  /// One run may span a row's pixels and their channels, so a table holds what those add to an
  /// index. Then only the other axes count towards a line's base.
  void make_ramp(const Box& tile, Scratch& scratch) {
    const size_t axis = geometry_.row_axis();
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
    ramp_steps_[axis] = 4 * channels;
    ramp_steps_[axis + 1] = 4;
    index_steps_[axis] = index_steps_[axis + 1] = 0;
  }

  void find_in_rows(const TapSource& source, const Block& values, const Block& indices,
                    bool accumulate) const {
    const WindowLoop loop(source, windows_, values.box,
                          {&values.steps, &indices.steps, &index_steps_, &ramp_steps_}, 2);
    loop.for_each_group([&](const TapGroup& group, const LineBatch& batch) {
      if (group.count == 0) return;
      kernels_.rows(
          {group.rows.data(), group.count, batch.offset[0], batch.step[0],
           values.data + batch.offset[1], batch.step[1], batch.length, batch.lines,
           accumulate || group.done != 0},
          {group.labels.data(), indices.as<uint32_t>() + batch.offset[2] / 4, batch.step[2],
           static_cast<uint32_t>(batch.offset[3]), static_cast<uint32_t>(batch.step[3]),
           ramp_ + batch.offset[4] / 4, batch.step[4]});
    });
  }

  void find_in_runs(const Block& plane, const Block& all_values, const Block& all_indices,
                    bool accumulate) const {
    const TapSource source{plane};
    const Window& window = geometry_[geometry_.row_axis()];
    const auto weight = static_cast<uint32_t>(window.position_weight + window.tap_weight);
    Box channel = all_values.box;
    channel[channel.rank - 1] = plane.box[channel.rank - 1];
    const size_t item = plane.item;
    const bool needs_values = values_ || plane.box[geometry_.row_axis()].size() < window.inputs;

    const Block values = all_values.part(channel);
    const Block indices = all_indices.part(channel);
    const WindowLoop loop(source, windows_, channel, {&values.steps, &indices.steps, &index_steps_},
                          2);
    loop.for_each_start([&](const TapGroup& group, const LineBatch batch) {
      const std::byte* runs = static_cast<const std::byte*>(group.rows[0]) + batch.offset[0];
      std::byte* index = indices.data + batch.offset[2];
      uint32_t base = group.labels[0] + static_cast<uint32_t>(batch.offset[3]);
      Lines lines{runs,       batch.step[0], index, batch.step[2], static_cast<size_t>(group.total),
                  batch.lines};
      // Along one axis, a position is the index already.
      if (!needs_values && weight == 1 && base == 0 && batch.step[3] == 0)
        return kernels_.runs(lines);
      uint32_t* positions = run_positions_;
      lines.output = positions;
      lines.output_step = 4;
      kernels_.runs(lines);
      for (size_t line = 0; line < batch.lines;
           ++line, base += static_cast<uint32_t>(batch.step[3])) {
        if (needs_values &&
            !take_lead(values.data + batch.offset[1] + line * batch.step[1],
                       runs + line * batch.step[0] + positions[line] * item, accumulate))
          continue;
        store(index + line * batch.step[2], base + positions[line] * weight);
      }
    });
  }

  /// Puts `rival` in place of `leader` unless it must beat that and does not.
  bool take_lead(std::byte* leader, const std::byte* rival, bool must_beat) const {
    const auto rank = [&](const std::byte* element) {
      const int64_t key = key_at(type_, element);
      return order_ == Order::max || (is_float(type_) && key == nan_key(type_)) ? key : -key;
    };
    if (must_beat && rank(rival) <= rank(leader)) return false;
    store_bits(leader, size_of(type_), load_bits(rival, size_of(type_)));
    return true;
  }

  /// Looks for NaNs, and widens halves where the caller wants floats.
  void review_values(const Block& values, const Block& given) const {
    StridedLoop(values.box, {&values.steps, &given.steps}, StridedLoop::Run::none)
        .for_each([&](const LineBatch& batch) {
          for (size_t line = 0; line < batch.lines; ++line) {
            const uint64_t bits =
                load_bits(values.data + batch.offset[0] + line * batch.step[0], values.item);
            if (winners_.found_nan != nullptr && key_of(type_, bits) == nan_key(type_))
              *winners_.found_nan = true;
            if (given.item > values.item)
              store(given.data + batch.offset[1] + line * batch.step[1], widen_half(bits));
          }
        });
  }

  const Call& call_;
  const Geometry& geometry_;
  const Winners& winners_;
  DataType type_;
  Order order_;
  Method method_;
  const ArgKernels& kernels_;
  Windows windows_;
  ChunkReader reader_;
  TensorAccess indices_;
  std::optional<TensorAccess> values_;
  /// What an index gains from one output to the next.
  Steps index_steps_{};
  Steps ramp_steps_{};
  uint32_t* ramp_ = nullptr;
  /// For results that the caller does not want, or wants in another type.
  std::byte* own_values_ = nullptr;
  uint32_t* own_indices_ = nullptr;
  Buffer gathered_;
  uint32_t* run_positions_ = nullptr;
};

}  // namespace

Status window_winners(const Call& call, const WindowJob& job, Order order, const Winners& winners) {
  const Tiling tiling(call, job.geometry, {.item = size_of(job.input.type), .in_order = true});
  const Method method = cheapest_method(call, job, tiling);
  call.note(method);
  if (tiling.chunked) call.note(Method::arg_chunks);

  return run_tiles<WinnerWorker>(call, tiling.tiles, job, order, winners, tiling, method);
}

}  // namespace poolpack::detail

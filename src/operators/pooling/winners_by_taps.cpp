// Winners of small windows, by a comparison with every tap.
#include "configs/search_kernels.hpp"
#include "operators/pooling/winners.hpp"
#include "operators/windows/tiling.hpp"

namespace poolpack::detail {
namespace {

using namespace axes;

constexpr int64_t most_searched_taps = 64;

/// Narrow pixels fill the lanes only as whole rows, which a stride must first be taken out of.
bool is_narrow(const Call& call, const WinnerJob& job) {
  return job.geometry[channels].inputs < call.lanes(size_of(job.input.type));
}

class TapSearchPlan final : public WinnerPlan {
 public:
  TapSearchPlan(const Call& call, const WinnerJob& job, const Tiling& tiling)
      : WinnerPlan(call, job),
        kernels_(call.kernels<SearchKernels>(type_)[job.order]),
        phases_(is_narrow(call, job) ? geometry_[width].stride : 1),
        tiling_(tiling) {
    const Box tile = tiling_.tiles.largest();
    stage(call, tiling_.tiles, tiling_.largest_chunk());
    indices_.stage(*this, tile);
    if (phases_ > 1) gathered_ = reserve(phases_ * phase_bytes(tiling_.largest_chunk()));
    const bool spans_pixels =
        weights_.position[width] != 0 && (phases_ > 1 || geometry_[width].stride == 1);
    if (spans_pixels || weights_.position[channels] != 0)
      ramp_ = reserve((spans_pixels ? tile[width].end : 1) * tile[channels].end, sizeof(uint32_t));
    ramp_spans_pixels_ = spans_pixels;
  }

 private:
  /// A tile's input, whose pixel x may be pixel `x / phases_` of phase `x % phases_`.
  struct Source {
    Block block;
    size_t phase_step = 0;
  };

  [[nodiscard]] int64_t phase_bytes(Box box) const {
    box[width] = {0, divide_up(box[width].size(), phases_)};
    return round_up(box.volume() * static_cast<int64_t>(size_of(type_)) + int64_t{gather_slack},
                    cache_line);
  }

  [[nodiscard]] Source read(const Task& task, const Box& tile) const {
    const Block input = input_.read(task, tiling_.reach(tile));
    if (phases_ == 1) return {input};
    note_path("winners by phases");
    Box box = input.box;
    box[width] = {0, divide_up(box[width].size(), phases_)};
    Source source{Block::dense(task[gathered_].data, input.item, box),
                  static_cast<size_t>(phase_bytes(input.box))};
    Block from = input;
    Block to = source.block;
    from.steps[width] *= static_cast<size_t>(phases_);
    for (int64_t phase = 0; phase < std::min(phases_, input.box[width].size()); ++phase) {
      to.box[width].end = divide_up(input.box[width].size() - phase, phases_);
      gather_block(task.call().moves(), from, to);
      from.data += input.steps[width];
      to.data += source.phase_step;
    }
    source.block.box = input.box;
    return source;
  }

  void search(const Task& task, const Block& values, const Block& indices) const override {
    note_path("winners by taps");
    const Box& tile = values.box;
    const Source source = read(task, tile);
    // One run may span a row's pixels and their channels, so a table has what those add to an
    // index.
    auto* ramp = task.array<uint32_t>(ramp_);
    for (int64_t x = 0; ramp != nullptr && x < (ramp_spans_pixels_ ? tile[width].size() : 1); ++x) {
      for (int64_t c = 0; c < tile[channels].size(); ++c)
        *ramp++ = static_cast<uint32_t>(x * geometry_[width].stride * weights_.position[width] +
                                        c * weights_.position[channels]);
    }

    Box region = tile;
    const auto for_each_alike = [&](size_t axis, auto visit) {
      geometry_[axis].for_each_alike(tile[axis], source.block.box[axis], [&](const Range& alike) {
        region[axis] = alike;
        visit();
      });
    };
    for_each_alike(depth, [&] {
      for_each_alike(height, [&] {
        for_each_alike(
            width, [&] { search_alike(task, source, values.part(region), indices.part(region)); });
      });
    });
  }

  /// For outputs whose windows are cut alike.
  void search_alike(const Task& task, const Source& source, const Block& values,
                    const Block& indices) const {
    const Box& region = values.box;
    const Block& input = source.block;
    // The first output's taps, one axis after another.
    std::array<const void*, most_searched_taps> rows{input.data};
    std::array<uint32_t, most_searched_taps> labels{};
    size_t count = 1;
    Steps input_steps = input.steps;
    Steps index_steps{};
    for (size_t axis = 0; axis < axes::count; ++axis) {
      const Window& window = geometry_[axis];
      const int64_t phases = axis == width ? phases_ : 1;
      const Taps taps = window.taps(region[axis].begin, input.box[axis]);
      if (taps.count == 0) return;
      for (size_t known = count; known-- > 0;) {
        for (int64_t t = taps.count; t-- > 0;) {
          const int64_t position = taps.position + t * window.dilation;
          const auto x = static_cast<size_t>(position - input.box[axis].begin);
          const auto period = static_cast<size_t>(phases);
          const size_t to = known * static_cast<size_t>(taps.count) + static_cast<size_t>(t);
          rows[to] = static_cast<const std::byte*>(rows[known]) + x % period * source.phase_step +
                     x / period * input.steps[axis];
          labels[to] =
              labels[known] + static_cast<uint32_t>(position * weights_.position[axis] +
                                                    (taps.number + t) * weights_.tap[axis]);
        }
      }
      count *= static_cast<size_t>(taps.count);
      input_steps[axis] *= static_cast<size_t>(window.stride / phases);
      index_steps[axis] = static_cast<size_t>(window.stride * weights_.position[axis]);
    }

    Steps ramp_steps{};
    if (ramp_) {
      ramp_steps[channels] = sizeof(uint32_t);
      index_steps[channels] = 0;
    }
    if (ramp_spans_pixels_) {
      ramp_steps[width] = length_of(region[channels]) * sizeof(uint32_t);
      index_steps[width] = 0;
    }
    const uint32_t* const ramp = task.array<uint32_t>(ramp_);
    StridedLoop(region, {&input_steps, &values.steps, &indices.steps, &index_steps, &ramp_steps})
        .for_each([&](const LineBatch& batch) {
          kernels_.rows(
              {rows.data(), count, batch.offset[0], batch.step[0], values.data + batch.offset[1],
               batch.step[1], batch.length, batch.lines, false},
              {labels.data(), reinterpret_cast<uint32_t*>(indices.data + batch.offset[2]),
               batch.step[2], static_cast<uint32_t>(batch.offset[3]),
               static_cast<uint32_t>(batch.step[3]),
               ramp != nullptr ? ramp + batch.offset[4] / sizeof(uint32_t) : nullptr,
               batch.step[4]});
        });
  }

  const ArgKernels& kernels_;
  int64_t phases_;
  Tiling tiling_;
  Slot gathered_;
  Slot ramp_;
  bool ramp_spans_pixels_;
};

bool suits_tap_search(const Call& call, const WinnerJob& job) {
  const Geometry& geometry = job.geometry;
  int64_t taps = 1;
  int64_t stepped = 1;
  for (const size_t axis : spatial) {
    const Window& window = geometry[axis];
    taps *= window.size;
    stepped *= std::min(window.stride, window.size);
  }
  if (job.ignored || taps > most_searched_taps) return false;
  const int64_t row = geometry[width].outputs * geometry[channels].inputs;
  const bool fills_lanes =
      row >= call.lanes(size_of(job.input.type)) && geometry[width].stride <= 4;
  return taps <= tuning::searched_taps_per_input * stepped &&
         (fills_lanes || !is_narrow(call, job));
}

}  // namespace

Status pool_winners(const Call& call, const WinnerJob& job) {
  if (!suits_tap_search(call, job)) return search_entries(call, job);
  const size_t item = size_of(job.input.type);
  const Tiling tiling(call, job.geometry, {item, item, 2 * item, item + 8, true});
  return tiling.is_chunked() ? search_entries(call, job)
                             : plan_and_run<TapSearchPlan>(call, job, tiling);
}

}  // namespace poolpack::detail

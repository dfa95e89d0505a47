// A vector filter finds the elements that are high enough. While they are few, each is compared
// with its neighbours; once a tile has many, it is max-pooled and they are compared with that.
#include <cmath>
#include <cstdlib>
#include <utility>

#include "operators/base/selector.hpp"
#include "operators/fold/runner.hpp"
#include "operators/geometry/spatial.hpp"
#include "operators/memory/block_ops.hpp"
#include "operators/memory/tasks.hpp"
#include "operators/memory/tensor_access.hpp"
#include "poolpack/fused.hpp"

namespace poolpack {

using namespace detail;

/// The values lie behind the coordinates, in one allocation.
struct PeaksAccess {
  static bool assign(Peaks& peaks, const ConstTensor& input, const Selector& found) {
    const size_t rank = input.shape.size();
    const size_t item = size_of(input.type);
    auto* coordinates = static_cast<int32_t*>(std::malloc(found.count * (4 * rank + item) + 1));
    if (coordinates == nullptr) return false;
    auto* values = reinterpret_cast<std::byte*>(coordinates + found.count * rank);
    for (size_t i = 0; i < found.count; ++i) {
      store_bits(values + i * item, item, found.best[i].bits);
      uint32_t rest = found.best[i].position();
      for (size_t axis = rank; axis-- > 0;) {
        const auto size = static_cast<uint32_t>(input.shape[axis]);
        coordinates[i * rank + axis] = static_cast<int32_t>(rest % size);
        rest /= size;
      }
    }
    const auto count = static_cast<int64_t>(found.count);
    std::free(peaks.coordinates_.data);
    peaks.values_ = {values, input.type, {count}};
    peaks.coordinates_ = {coordinates, DataType::int32, {count, static_cast<int64_t>(rank)}};
    return true;
  }
};

Peaks::Peaks(Peaks&& other) noexcept { *this = std::move(other); }

Peaks& Peaks::operator=(Peaks&& other) noexcept {
  std::swap(values_, other.values_);
  std::swap(coordinates_, other.coordinates_);
  return *this;
}

Peaks::~Peaks() { std::free(coordinates_.data); }

namespace {

/// A selector that owns its memory, and grows it as peaks turn up.
class PeakList : public Selector {
 public:
  explicit PeakList(size_t most) : Selector{nullptr, most} {}
  PeakList(const PeakList&) = delete;
  PeakList& operator=(const PeakList&) = delete;
  ~PeakList() { std::free(best); }

  /// For a candidate that it admits.
  void append(const Candidate& candidate) {
    if (count == capacity_ && !full()) {
      // A usual limit gets its memory at once, so that the data has no say in that.
      const size_t capacity = std::min(limit, std::max<size_t>(2 * capacity_, 4096));
      void* memory = capacity <= PTRDIFF_MAX / sizeof(Candidate)
                         ? std::realloc(best, capacity * sizeof(Candidate))
                         : nullptr;
      starved = starved || memory == nullptr;
      if (memory == nullptr) return;
      best = static_cast<Candidate*>(memory);
      capacity_ = capacity;
    }
    add(candidate);
  }

  bool starved = false;

 private:
  size_t capacity_ = 0;
};

/// The least key of an element above `threshold`. It may be one that no element has.
int32_t least_key_above(DataType type, double threshold) {
  if (!is_float(type))
    return static_cast<int32_t>(
        std::clamp(std::floor(threshold) + 1, lowest(type), highest(type) + 1));
  const uint32_t nearest = encode(type, threshold);
  return key_of(type, nearest) + (decode(type, nearest) <= threshold ? 1 : 0);
}

struct PeakJob {
  const ConstTensor& input;
  const Geometry& geometry;
  const Tiling& tiling;
  Plan plan;
  int32_t least_key;
};

class PeakTask {
 public:
  PeakTask(const Call& call, const PeakJob& job, PeakList& found, Scratch& scratch)
      : call_(call),
        job_(job),
        type_(job.input.type),
        item_(size_of(type_)),
        top_key_(key_of(type_, encode(type_, highest(type_)))),
        found_(found),
        input_(call, job.input, job.geometry.inputs(), job.tiling.chunk, scratch),
        runner_(call, job.plan, scratch),
        maxima_(scratch.take<std::byte>(job.tiling.tile.volume() * static_cast<int64_t>(item_))),
        passed_(scratch.take<uint32_t>(piece)),
        position_steps_(Block::dense(nullptr, 1, job.geometry.inputs()).steps) {}

  void run(const Box& tile) const {
    const Block input = input_.read(job_.geometry.reach(tile));
    const Block centres = input.part(tile);
    const Block maxima = Block::dense(maxima_, item_, tile);
    size_t corner = 0;
    for (size_t axis = 0; axis < tile.rank; ++axis)
      corner += static_cast<size_t>(tile[axis].begin) * position_steps_[axis];
    // The taps to look at one by one before pooling the tile would have been cheaper.
    int64_t patience = tile.volume() / call_.lanes(item_);
    bool pooled = false;

    const auto consider = [&](const std::byte* element, const std::byte* maximum, size_t position) {
      const uint32_t bits = load_bits(element, item_);
      const int32_t key = key_of(type_, bits);
      if (pooled && key != key_at(type_, maximum)) return;
      const Candidate candidate(key, position, bits);
      if (key < job_.least_key || key > top_key_ || !found_.admits(candidate)) return;
      if (pooled || tops_its_window(input, position, key, patience)) found_.append(candidate);
      if (pooled || patience > 0) return;
      call_.note(Method::peaks_dense);
      runner_.run(input, maxima);
      pooled = true;
    };

    StridedLoop(tile, {&centres.steps, &maxima.steps, &position_steps_})
        .for_each([&](const LineBatch& batch) {
          for (size_t line = 0; line < batch.lines; ++line) {
            const std::byte* run = centres.data + batch.offset[0] + line * batch.step[0];
            const std::byte* run_maxima = maxima.data + batch.offset[1] + line * batch.step[1];
            const size_t origin = corner + batch.offset[2] + line * batch.step[2];
            for (size_t at = 0; at < batch.length && !found_.starved; at += piece) {
              const int32_t bar = std::max(found_.bar(origin + at), job_.least_key);
              if (bar > top_key_) break;
              const size_t count = call_.kernels(type_).rank.filter(
                  run + at * item_, std::min(piece, batch.length - at), bar, 0, passed_);
              for (size_t i = 0; i < count; ++i) {
                const size_t x = at + passed_[i];
                consider(run + x * item_, run_maxima + x * item_, origin + x);
              }
            }
          }
        });
  }

 private:
  static constexpr size_t piece = 1024;

  bool tops_its_window(const Block& input, size_t position, int32_t key, int64_t& patience) const {
    call_.note(Method::peaks_sparse);
    // The window's corner, and its extent along its up to three long axes.
    const std::byte* corner = input.data;
    std::array<size_t, 3> counts{1, 1, 1};
    std::array<size_t, 3> steps{};
    size_t found = 0;
    for (size_t axis = input.box.rank; axis-- > 0;) {
      const Window& window = job_.geometry[axis];
      const auto size = static_cast<size_t>(window.inputs);
      const Taps taps = window.taps(static_cast<int64_t>(position % size), input.box[axis]);
      position /= size;
      corner += static_cast<size_t>(taps.position - input.box[axis].begin) * input.steps[axis];
      if (taps.count == 1) continue;
      counts[found] = static_cast<size_t>(taps.count);
      steps[found++] = input.steps[axis];
    }

    patience -= 16;
    for (size_t z = 0; z < counts[2]; ++z) {
      for (size_t y = 0; y < counts[1]; ++y) {
        patience -= static_cast<int64_t>(counts[0]);
        for (size_t x = 0; x < counts[0]; ++x) {
          if (key_at(type_, corner + z * steps[2] + y * steps[1] + x * steps[0]) > key)
            return false;
        }
      }
    }
    return true;
  }

  const Call& call_;
  const PeakJob& job_;
  DataType type_;
  size_t item_;
  int32_t top_key_;
  PeakList& found_;
  TensorAccess input_;
  FoldRunner runner_;
  std::byte* maxima_;
  uint32_t* passed_;
  Steps position_steps_;
};

Status search(const Call& call, const ConstTensor& input, const Geometry& geometry,
              double threshold, PeakList& found) {
  const Tiling tiling(call, geometry, {.item = size_of(input.type), .chunk_taps = never_chunk});
  const PeakJob job{input,
                    geometry,
                    tiling,
                    {call, geometry, tiling, Fold::best(call, input.type, Order::max),
                     Placement(call, input, geometry.inputs()).spacing},
                    least_key_above(input.type, threshold)};
  std::atomic_flag merging;

  return run_tasks(call, tiling.tiles.count(), [&](Scratch& scratch, size_t first, size_t end) {
    const bool alone = end - first == tiling.tiles.count();
    PeakList own(found.limit);
    const PeakTask task(call, job, alone ? found : own, scratch);
    if (scratch.failed()) return;
    tiling.tiles.for_each(first, end, [&](const Box& tile) { task.run(tile); });

    // Ranks are unique, so the order of merging does not matter. It is too brief to sleep for.
    while (merging.test_and_set(std::memory_order_acquire)) {
    }
    found.starved = found.starved || own.starved;
    for (size_t i = 0; i < own.count; ++i) {
      if (found.admits(own.best[i])) found.append(own.best[i]);
    }
    merging.clear(std::memory_order_release);
  });
}

}  // namespace

Status find_peaks(const ConstTensor& input, const PeakOptions& options, Peaks& peaks,
                  const Context& context) {
  Call call("find_peaks", context);
  Spatial spatial;
  POOLPACK_TRY(check_input(call, "the input", input, value_types));
  POOLPACK_TRY(spatial.find(call, input.shape, "window", options.window, options.layout));
  POOLPACK_TRY(check_shape(call, "window", options.window));
  for (size_t i = 0; i < spatial.count; ++i) {
    const int64_t size = options.window[i];
    if (size % 2 == 0)
      return call.value_error("window is {}; each size must be odd, to have a centre",
                              {options.window});
    // A window that reaches across the whole axis from either end gains nothing by being longer.
    const int64_t half = std::min(size / 2, std::max<int64_t>(spatial.size(i) - 1, 0));
    spatial.windows[i] = {spatial.size(i), spatial.size(i), 2 * half + 1, 1, 1, half, half};
  }
  if (std::isnan(options.threshold)) return call.value_error("threshold must be a number, got NaN");
  const int64_t limit = options.limit.value_or(max_elements);
  POOLPACK_TRY(check_range(call, "limit", {limit}, 0));
  POOLPACK_TRY(call.start());

  PeakList found(static_cast<size_t>(limit));
  if (limit != 0 && element_count(input.shape) != 0)
    POOLPACK_TRY(search(call, input, spatial.geometry().simplified(call, input, {}),
                        options.threshold, found));
  if (found.starved) return call.out_of_memory();
  const auto count = static_cast<int64_t>(found.count);
  POOLPACK_TRY(check_shape(call, "the result", {count, static_cast<int64_t>(input.shape.size())}));
  found.sort();
  return PeaksAccess::assign(peaks, input, found) ? Status{} : call.out_of_memory();
}

}  // namespace poolpack

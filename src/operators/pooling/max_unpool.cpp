// An index may point anywhere in its image, but most point near those before them. So the values go
// in chunks, and the output is filled only as far as each chunk points, just before it is
// scattered.
#include <atomic>

#include "configs/platform.hpp"
#include "operators/base/built.hpp"
#include "operators/base/element_bits.hpp"
#include "operators/geometry/spatial.hpp"
#include "operators/memory/block_ops.hpp"
#include "operators/memory/tensor_access.hpp"
#include "operators/pooling/max_unpool_taps.hpp"
#include "poolpack/pooling.hpp"

namespace poolpack {
namespace {

using namespace detail;

/// Gives `spatial` the output's shape, and windows from that to the values' shape.
Status find_unpooling(const Call& call, const Shape& values, const UnpoolOptions& options,
                      Spatial& spatial) {
  POOLPACK_TRY(spatial.find(call, values, "output_size", options.output_size, options.pool.layout));
  for (size_t i = 0; i < spatial.count; ++i) {
    spatial.windows[i] = {options.output_size[i], spatial.size(i)};
    spatial.shape[spatial.first + i] = options.output_size[i];
  }
  const Shape output = spatial.shape;
  POOLPACK_TRY(check_shape(call, "the result", output));
  const PoolOptions& pool = options.pool;
  if (pool.window.overflowed() || pool.strides.each.overflowed() ||
      pool.dilations.each.overflowed() || pool.padding.each.overflowed()) {
    return call.value_error("window, strides, dilations or padding has more than {} entries",
                            {max_rank});
  }
  if (pool.border != Border::none)
    return call.type_error("border is only for the poolings without indices");
  if (pool.indexing != Indexing::window) return {};

  if (!pool.window.empty())
    POOLPACK_TRY(
        check_count(call, "window", pool.window.size(), spatial.count, "entry of output_size"));
  POOLPACK_TRY(find_windows(call, output, pool, spatial));
  if (spatial.output_shape() == values) return {};
  return call.value_error(
      "output_size {} pools to the shape {} with this window, but values has {}",
      {options.output_size, spatial.output_shape(), values});
}

/// [images, pixels, channels]. To flat indices, a tensor is one image of one channel.
Box as_images(const Shape& shape, const Spatial& spatial, Indexing indexing) {
  Box box = Box::of(3, {1, 1, 1});
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    const bool is_pixel = indexing == Indexing::flat ||
                          (axis >= spatial.first && axis < spatial.first + spatial.count);
    box[is_pixel ? 1 : axis < spatial.first ? 0 : 2].end *= shape[axis];
  }
  return box;
}

class UnpoolPlan final : public Plan {
 public:
  UnpoolPlan(const Call& call, const ConstTensor& given_values, const ConstTensor& given_indices,
             const UnpoolOptions& options, const Spatial& spatial, const Tensor& given_output)
      : moves(call.moves()),
        windows(spatial.windows),
        spatial_axes(spatial.count),
        fill(encode(given_values.type, options.fill)),
        is_unsigned(given_indices.type == DataType::uint32),
        least(ignored_bits(given_values.type, options.pool.ignore) || options.pool.min_count ? -1
                                                                                             : 0),
        pooled(as_images(given_values.shape, spatial, options.pool.indexing)),
        tiles{as_images(given_output.shape, spatial, options.pool.indexing), {}},
        limit(tiles.whole[1].end),
        values(call, given_values, pooled),
        indices(call, given_indices, pooled),
        output(call, given_output, tiles.whole) {
    cut();
    values.stage(*this, chunk);
    indices.stage(*this, chunk);
    output.stage(*this, band);
    targets = reserve(chunk.volume(), sizeof(int32_t));
    if (options.pool.indexing == Indexing::window) {
      limit = 1;
      for (size_t i = 0; i < spatial_axes; ++i) limit *= windows[i].size;
      // A table longer than a chunk would cost more than it saves.
      tap_offsets = reserve(std::min(limit, chunk.volume()), sizeof(uint32_t));
      corners = reserve(chunk[1].end * chunk[2].end, sizeof(uint32_t));
    }
    share_out(call, tiles.count());
  }

  const MoveKernels& moves;
  /// From the output to the values, as the pooling went.
  std::array<Window, 3> windows;
  size_t spatial_axes;
  uint64_t fill;
  bool is_unsigned;
  /// The least index that is no error: -1 is skipped.
  int64_t least;

  Box pooled;
  /// A tile has all the pixels of some channels of one image, or several images and one chunk.
  Grid tiles;
  Box chunk{};
  /// The most of a tile that is open at once.
  Box band{};
  /// Indices must lie below this.
  int64_t limit;

  TensorAccess values;
  TensorAccess indices;
  TensorAccess output;
  Slot targets;
  /// Only for Indexing::window.
  Slot tap_offsets, corners;

 private:
  void cut() {
    const int64_t pixels = tiles.whole[1].end;
    const int64_t sources = std::max<int64_t>(pooled[1].end, 1);
    const int64_t channels = balanced(pooled[2].end, cache_budget(tuning::unpool_channels));
    const int64_t pixel_bytes = channels * static_cast<int64_t>(output.item());
    // As many pooled pixels as fit in a chunk, and have their share of the output fit in a tile.
    const int64_t fitting = std::max<int64_t>(
        std::min(cache_budget(tuning::unpool_chunk) / channels,
                 cache_budget(tuning::tile_bytes) * sources / (pixels * pixel_bytes)),
        1);
    const int64_t images = std::clamp<int64_t>(fitting / sources, 1, pooled[0].end);
    tiles.cell = {images, pixels, channels};
    chunk = Box::of(3, {images, std::min(fitting, sources), channels});
    band = tiles.largest();
    if (images == 1 && output.is_staged()) {
      band[1].end =
          std::clamp<int64_t>(cache_budget(tuning::unpool_band_bytes) / pixel_bytes, 1, pixels);
    }
  }

  Status run(const Task& lead) const override;
};

/// The first bad index that any thread of a run comes upon.
class BadIndex {
 public:
  void report(int64_t index) {
    if (take_ticket(reports_) == 0) index_ = index;
  }
  [[nodiscard]] bool found() const { return reports_ != 0; }
  [[nodiscard]] int64_t index() const { return index_; }

 private:
  std::atomic<size_t> reports_ = 0;
  int64_t index_ = 0;
};

/// A dense block of int32 pixels, with -1 for what is skipped.
struct Targets {
  Block block;
  /// From the first of them to the last. It ends at 0 if there are none.
  Range reach;
};

/// Reads chunks of indices of any type and convention, checks them, and gives them as pixels.
class TargetReader {
 public:
  TargetReader(const UnpoolPlan& plan, const Task& task, BadIndex& bad)
      : plan_(plan), task_(task), bad_(bad) {
    if (!plan.tap_offsets || plan.pooled.empty()) return;
    const size_t listed = static_cast<size_t>(plan.tap_offsets.bytes) / sizeof(uint32_t);
    taps_.emplace(std::span(plan.windows.data(), plan.spatial_axes),
                  std::span(task.array<uint32_t>(plan.tap_offsets), listed),
                  task.array<uint32_t>(plan.corners));
  }

  /// Nothing, once a bad index has been found.
  [[nodiscard]] std::optional<Targets> read(const Box& chunk) {
    const Block given = plan_.indices.read(task_, chunk);
    const Block own = task_[plan_.targets].block(sizeof(int32_t), chunk);
    const Block indices = given.item == own.item && given.is_dense() ? given : own;
    if (given.item != own.item)
      narrow(given, own);
    else if (!given.is_dense())
      copy_block(given, own);

    IndexRange range = range_of(indices);
    if (range.least < 0 && plan_.is_unsigned) bad_.report(static_cast<uint32_t>(range.least));
    if (range.least < plan_.least) bad_.report(range.least);
    if (range.most >= plan_.limit) bad_.report(range.most);
    if (taps_ && !bad_.found()) {
      locate_taps(*taps_, indices, own);
      if (!bad_.found()) range = range_of(own);
    }
    if (bad_.found()) return std::nullopt;
    return Targets{taps_ ? own : indices, {range.first, int64_t{range.most} + 1}};
  }

 private:
  [[nodiscard]] IndexRange range_of(const Block& dense) const {
    return plan_.moves.index_range(dense.as<int32_t>(), static_cast<size_t>(dense.box.volume()));
  }

  void narrow(const Block& wide, const Block& dense) const {
    for_each_pair<int64_t, int32_t>(wide, dense, [&](int64_t index, int32_t& narrowed) {
      narrowed = static_cast<int32_t>(index);
      if (narrowed != index) bad_.report(index);
    });
  }

  void locate_taps(TapLocator& locator, const Block& taps, const Block& pixels) const {
    const Box& box = taps.box;
    const int32_t* on_padding =
        locator.locate(taps.as<int32_t>(), box[0].size(), box[1],
                       static_cast<size_t>(box[2].size()), pixels.as<int32_t>());
    if (on_padding != nullptr) bad_.report(*on_padding);
  }

  const UnpoolPlan& plan_;
  const Task& task_;
  BadIndex& bad_;
  std::optional<TapLocator> taps_;
};

/// Writes the values whose targets lie in `band`, in row-major order. Inlined, its loops would
/// be short of registers.
template <class Word>
[[gnu::noinline]] void scatter(const Block& values, const uint32_t* targets, const Block& band) {
  const auto pixels = static_cast<size_t>(values.box[1].size());
  const auto channels = static_cast<size_t>(values.box[2].size());
  const auto first = static_cast<uint32_t>(band.box[1].begin);
  const auto count = static_cast<uint32_t>(band.box[1].size());
  const size_t value_step = values.steps[1];
  const size_t pixel_step = band.steps[1];
  for (size_t image = 0; image < static_cast<size_t>(values.box[0].size()); ++image) {
    const std::byte* from = values.data + image * values.steps[0];
    std::byte* to = band.data + image * band.steps[0];
    if (value_step == sizeof(Word) && pixel_step == sizeof(Word)) {
      for (size_t i = 0; i < pixels; ++i) {
        const uint32_t pixel = targets[i] - first;
        if (pixel < count) store(to + pixel * sizeof(Word), load<Word>(from + i * sizeof(Word)));
      }
      targets += pixels;
      continue;
    }
    for (size_t left = pixels; left != 0; --left, from += value_step, targets += channels) {
      for (size_t i = 0; i < channels; ++i) {
        const uint32_t pixel = targets[i] - first;
        if (pixel < count)
          store(to + pixel * pixel_step + i * sizeof(Word), load<Word>(from + i * sizeof(Word)));
      }
    }
  }
}

/// Unpools some tiles on one thread.
class Unpooler {
 public:
  Unpooler(const UnpoolPlan& plan, const Task& task, BadIndex& bad)
      : plan_(plan), task_(task), targets_(plan, task, bad) {}

  /// A staged output must be read back wherever a batch of chunks points into what has been
  /// written. So a batch grows until that is no more than its own share of the output.
  void run(const Box& tile) {
    const int64_t pixels = tile[1].end;
    const int64_t sources = plan_.pooled[1].end;
    tile_ = tile;
    filled_ = 0;
    if (sources == 0) return deliver({0, 0}, {0, pixels}, {});

    Range batch{0, 0};
    Range reach{0, 0};
    while (batch.end < sources) {
      const Range chunk{batch.end, std::min(batch.end + plan_.chunk[1].end, sources)};
      const std::optional<Targets> targets = targets_.read(of_tile(chunk));
      if (!targets) return;
      const Range own = targets->reach;
      batch.end = chunk.end;
      reach = {std::min(reach.begin, own.begin),
               batch.end == sources ? pixels : std::max(reach.end, own.end)};
      const bool local = (filled_ - reach.begin) * sources <= batch.size() * pixels &&
                         reach.size() <= plan_.band[1].end;
      if (plan_.output.is_staged() && !local && batch.end < sources) continue;
      deliver(batch, reach, batch == chunk ? targets : std::nullopt);
      batch.begin = batch.end;
      reach = {filled_, filled_};
    }
  }

 private:
  [[nodiscard]] Box of_tile(Range pixels) const { return {3, {tile_[0], pixels, tile_[2]}}; }

  /// Scatters a batch over the pixels that it reaches. `at_hand` are its targets, if it is a chunk.
  void deliver(Range batch, Range reach, const std::optional<Targets>& at_hand) {
    const int64_t chunk = plan_.chunk[1].end;
    for (int64_t begin = reach.begin; begin < reach.end; begin += plan_.band[1].end) {
      const Block band = open({begin, std::min(begin + plan_.band[1].end, reach.end)});
      for (int64_t at = batch.begin; at < batch.end; at += chunk) {
        const Box box = of_tile({at, std::min(at + chunk, batch.end)});
        const std::optional<Targets> targets = at_hand ? at_hand : targets_.read(box);
        if (!targets) return;
        const Block values = plan_.values.read(task_, box);
        with_word_of(band.item, [&]<class Word>(Word) {
          scatter<Word>(values, targets->block.as<uint32_t>(), band);
        });
      }
      plan_.output.close(task_, band);
    }
  }

  /// Some pixels of the output as they stand, with the fill value beyond what has been written.
  Block open(Range pixels) {
    const Range written = pixels.within({0, filled_});
    const Range fresh = pixels.within({filled_, pixels.end});
    const Block band = plan_.output.open(task_, of_tile(pixels));
    if (!written.empty()) plan_.output.load(task_, band.part(of_tile(written)));
    if (!fresh.empty()) fill_block(task_.call(), band.part(of_tile(fresh)), plan_.fill);
    filled_ = std::max(filled_, pixels.end);
    return band;
  }

  const UnpoolPlan& plan_;
  const Task& task_;
  TargetReader targets_;
  Box tile_{};
  /// The tile's pixels before this one have been written.
  int64_t filled_ = 0;
};

Status UnpoolPlan::run(const Task& lead) const {
  BadIndex bad;
  lead.for_each_range(tiles.count(), [&](const Task& task, size_t first, size_t end) {
    Unpooler unpooler(*this, task, bad);
    tiles.for_each(first, end, [&](const Box& tile) { unpooler.run(tile); });
  });
  if (!bad.found()) return {};
  if (bad.index() >= 0 && bad.index() < limit) {
    return lead.call().value_error("indices has {} for a window where that tap lies on padding",
                                   {bad.index()});
  }
  return lead.call().value_error(
      "indices has {}, but with this indexing an index must be from 0 to {}{}",
      {bad.index(), limit - 1, bad.index() == -1 ? "; give ignore to skip -1" : ""});
}

}  // namespace

Status max_unpool_shape(const Shape& values, const UnpoolOptions& options, Shape& output) {
  Spatial spatial;
  POOLPACK_TRY(find_unpooling(Call("max_unpool_shape"), values, options, spatial));
  output = spatial.shape;
  return {};
}

Status max_unpool(const ConstTensor& values, const ConstTensor& indices,
                  const UnpoolOptions& options, const Tensor& output, const Context& context) {
  POOLPACK_REQUIRE_BUILT(max_unpool);
  Call call("max_unpool", context);
  Spatial spatial;
  POOLPACK_TRY(find_unpooling(call, values.shape, options, spatial));
  POOLPACK_TRY(check_input(call, "values", values, value_types, spatial.slices()));
  POOLPACK_TRY(check_auxiliary(call, "indices", indices, index_types, spatial.slices()));
  if (indices.shape != values.shape)
    return call.value_error("indices has the shape {}; it needs that of values, {}",
                            {indices.shape, values.shape});
  POOLPACK_TRY(check_value(call, "fill", values.type, options.fill));
  POOLPACK_TRY(check_output(call, "the output", output, values.type, spatial.shape,
                            {&values, &indices}, spatial.slices()));
  POOLPACK_TRY(call.start());
  if (element_count(output.shape) == 0) return {};
  return plan_and_run<UnpoolPlan>(call, values, indices, options, spatial, output);
}

}  // namespace poolpack

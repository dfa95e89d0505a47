#ifdef POOLPACK_PENDING
// An index may point anywhere in its image, but most point near those before them. So the values go
// in chunks, and the output is filled only as far as each chunk points, just before it is
// scattered.
#include <atomic>

#include "operators/base/element_bits.hpp"
#include "operators/geometry/spatial.hpp"
#include "operators/memory/block_ops.hpp"
#include "operators/memory/tasks.hpp"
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
  if (options.pool.indexing != Indexing::window) return {};

  if (!options.pool.window.empty())
    POOLPACK_TRY(check_count(call, "window", options.pool.window.size(), spatial.count,
                             "entry of output_size"));
  POOLPACK_TRY(find_windows(call, output, options.pool, spatial));
  if (spatial.output_shape() == values) return {};
  return call.value_error(
      "output_size {} pools to the shape {} with this window, but values has {}",
      {options.output_size, spatial.output_shape(), values});
}

/// [images, pixels, channels]. To flat indices, a tensor is one image of one channel.
Box as_images(const Box& box, Indexing indexing) {
  if (indexing == Indexing::flat) return Box::of(3, {1, box.volume(), 1});
  const int64_t images = box[0].end;
  const int64_t channels = box[box.rank - 1].end;
  return Box::of(3, {images, box.volume() / (images * channels), channels});
}

struct UnpoolJob {
  const ConstTensor& values;
  const ConstTensor& indices;
  const Tensor& output;
  /// From the output to the values, as the pooling went.
  Geometry geometry;
  Indexing indexing;
  uint64_t fill;
  /// The least index that is no error: -1 is skipped.
  int64_t least;

  Box pooled = as_images(geometry.outputs(), indexing);
  /// A tile has all the pixels of some channels of one image, or several images and one chunk.
  Grid tiles{as_images(geometry.inputs(), indexing), {}};
  Box chunk{};
  /// The most of a tile that is open at once.
  Box band{};
  /// Indices must lie below this.
  int64_t limit = 0;

  std::atomic_flag failed{};
  int64_t bad_index = 0;

  void plan(const Call& call) {
    const int64_t pixels = tiles.whole[1].end;
    const int64_t sources = std::max<int64_t>(pooled[1].end, 1);
    const int64_t channels = balanced(pooled[2].end, cache_budget(tuning::unpool_channels));
    const int64_t pixel_bytes = channels * static_cast<int64_t>(size_of(output.type));
    // As many pooled pixels as fit in a chunk, and have their share of the output fit in a tile.
    const int64_t fitting = std::max<int64_t>(
        std::min(cache_budget(tuning::unpool_chunk) / channels,
                 cache_budget(tuning::tile_bytes) * sources / (pixels * pixel_bytes)),
        1);
    const int64_t images = std::clamp<int64_t>(fitting / sources, 1, pooled[0].end);
    tiles.cell = {images, pixels, channels};
    chunk = Box::of(3, {images, std::min(fitting, sources), channels});
    band = Box::of(3, tiles.cell);
    if (images == 1 && Placement(call, output, tiles.whole).staged) {
      band[1].end =
          std::clamp<int64_t>(cache_budget(tuning::unpool_band_bytes) / pixel_bytes, 1, pixels);
    }

    limit = indexing == Indexing::window ? 1 : pixels;
    for (size_t axis = 0; axis < geometry.rank; ++axis) limit *= geometry[axis].size;
  }

  void refuse(int64_t index) {
    if (!failed.test_and_set()) bad_index = index;
  }
};

/// Reads chunks of indices of any type and convention, checks them, and gives them as pixels.
class TargetReader {
 public:
  TargetReader(const Call& call, UnpoolJob& job, Scratch& scratch)
      : call_(call),
        job_(job),
        indices_(call, job.indices, job.pooled, job.chunk, scratch),
        targets_(scratch.buffer(job.chunk.volume(), sizeof(int32_t))) {
    if (job.indexing == Indexing::window && !job.pooled.empty())
      taps_.emplace(job.geometry, std::min({job.limit, job.pooled.volume(), tuning::unpool_taps}),
                    job.chunk[1].end * job.chunk[2].end, scratch);
  }

  /// A dense block of int32, with -1 for what is skipped. Nothing, once the job has failed.
  [[nodiscard]] std::optional<Block> read(const Box& chunk) {
    const Block given = indices_.read(chunk);
    const Block own = targets_.block(sizeof(int32_t), chunk);
    const Block indices = given.item == own.item && given.is_dense() ? given : own;
    if (given.item != own.item)
      narrow(given, own);
    else if (!given.is_dense())
      copy_block(given, own);

    const int32_t least = extreme(indices, call_.kernels(DataType::int32).min);
    const int32_t most = extreme(indices, call_.kernels(DataType::int32).max);
    if (least < 0 && job_.indices.type == DataType::uint32)
      job_.refuse(static_cast<uint32_t>(least));
    if (least < job_.least) job_.refuse(least);
    if (most >= job_.limit) job_.refuse(most);
    if (taps_ && !job_.failed.test()) locate_taps(indices, own);
    if (job_.failed.test()) return std::nullopt;
    return taps_ ? own : indices;
  }

  /// From the first pixel of some targets to the last. It ends at 0 if there are none.
  [[nodiscard]] Range reach(const Block& targets) const {
    // As unsigned numbers, -1 is above all others.
    return {static_cast<uint32_t>(extreme(targets, call_.kernels(DataType::uint32).min)),
            int64_t{extreme(targets, call_.kernels(DataType::int32).max)} + 1};
  }

 private:
  static int32_t extreme(const Block& dense, const FoldKernels& kernels) {
    int32_t result = 0;
    kernels.runs({dense.data, 0, &result, 0, static_cast<size_t>(dense.box.volume()), 1});
    return result;
  }

  void narrow(const Block& wide, const Block& dense) const {
    for_lines(wide, dense, [&](const Lines lines) {
      auto* to = static_cast<int32_t*>(lines.output);
      for (size_t line = 0; line < lines.count; ++line) {
        const auto* from = static_cast<const std::byte*>(lines.input) + line * lines.input_step;
        for (size_t i = 0; i < lines.length; ++i) {
          const auto index = load<int64_t>(from + i * sizeof(int64_t));
          to[i] = static_cast<int32_t>(index);
          if (to[i] != index) job_.refuse(index);
        }
        to += lines.output_step / sizeof(int32_t);
      }
    });
  }

  void locate_taps(const Block& taps, const Block& pixels) {
    const Box& box = taps.box;
    const int32_t* on_padding =
        taps_->locate(taps.as<int32_t>(), box[0].size(), box[1], static_cast<size_t>(box[2].size()),
                      pixels.as<int32_t>());
    if (on_padding != nullptr) job_.refuse(*on_padding);
  }

  const Call& call_;
  UnpoolJob& job_;
  TensorAccess indices_;
  Buffer targets_;
  std::optional<TapLocator> taps_;
};

/// Writes the values whose targets lie in `band`, in row-major order.
template <class Word>
void scatter(const Block& values, const uint32_t* targets, const Block& band) {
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
      size_t i = 0;
      do {
        const uint32_t pixel = targets[i] - first;
        if (pixel < count) store(to + pixel * sizeof(Word), load<Word>(from + i * sizeof(Word)));
      } while (++i != pixels);
      targets += pixels;
      continue;
    }
    for (size_t left = pixels; left != 0; --left, from += value_step, targets += channels) {
      size_t i = 0;
      do {
        const uint32_t pixel = targets[i] - first;
        if (pixel < count)
          store(to + pixel * pixel_step + i * sizeof(Word), load<Word>(from + i * sizeof(Word)));
      } while (++i != channels);
    }
  }
}

class UnpoolWorker {
 public:
  UnpoolWorker(const Call& call, UnpoolJob& job, Scratch& scratch)
      : call_(call),
        job_(job),
        values_(call, job.values, job.pooled, job.chunk, scratch),
        targets_(call, job, scratch),
        output_(call, job.output, job.tiles.whole, job.band, scratch) {}

  /// A staged output must be read back wherever a batch of chunks points into what has been
  /// written. So a batch grows until that is no more than its own share of the output.
  void run(const Box& tile) {
    const int64_t pixels = tile[1].end;
    const int64_t sources = job_.pooled[1].end;
    tile_ = tile;
    filled_ = 0;
    if (sources == 0) return deliver({0, 0}, {0, pixels}, {});

    Range batch{0, 0};
    Range reach{0, 0};
    while (batch.end < sources) {
      const Range chunk{batch.end, std::min(batch.end + job_.chunk[1].end, sources)};
      const std::optional<Block> targets = targets_.read(of_tile(chunk));
      if (!targets) return;
      const Range own = targets_.reach(*targets);
      batch.end = chunk.end;
      reach = {std::min(reach.begin, own.begin),
               batch.end == sources ? pixels : std::max(reach.end, own.end)};
      const bool local = (filled_ - reach.begin) * sources <= batch.size() * pixels &&
                         reach.size() <= job_.band[1].end;
      if (output_.is_staged() && !local && batch.end < sources) continue;
      deliver(batch, reach, batch == chunk ? targets : std::nullopt);
      batch.begin = batch.end;
      reach = {filled_, filled_};
    }
  }

 private:
  [[nodiscard]] Box of_tile(Range pixels) const { return {3, {tile_[0], pixels, tile_[2]}}; }

  /// Scatters a batch over the pixels that it reaches. `at_hand` are its targets, if it is a chunk.
  void deliver(Range batch, Range reach, const std::optional<Block>& at_hand) {
    const int64_t chunk = job_.chunk[1].end;
    for (int64_t begin = reach.begin; begin < reach.end; begin += job_.band[1].end) {
      const Block band = open({begin, std::min(begin + job_.band[1].end, reach.end)});
      for (int64_t at = batch.begin; at < batch.end; at += chunk) {
        const Box box = of_tile({at, std::min(at + chunk, batch.end)});
        const std::optional<Block> targets = at_hand ? at_hand : targets_.read(box);
        if (!targets) return;
        const Block values = values_.read(box);
        with_word_of(band.item, [&]<class Word>(Word) {
          scatter<Word>(values, targets->as<uint32_t>(), band);
        });
      }
      output_.close(band);
    }
  }

  /// Some pixels of the output as they stand, with the fill value beyond what has been written.
  Block open(Range pixels) {
    const Range written = pixels.within({0, filled_});
    const Range fresh = pixels.within({filled_, pixels.end});
    // The tile is one image then, so in the staging area this is the start of the band.
    if (!written.empty()) static_cast<void>(output_.read(of_tile(written)));
    const Block band = output_.open(of_tile(pixels));
    if (!fresh.empty()) fill_block(call_, band.part(of_tile(fresh)), job_.fill);
    filled_ = std::max(filled_, pixels.end);
    return band;
  }

  const Call& call_;
  const UnpoolJob& job_;
  TensorAccess values_;
  TargetReader targets_;
  TensorAccess output_;
  Box tile_{};
  /// The tile's pixels before this one have been written.
  int64_t filled_ = 0;
};

Status unpool(const Call& call, UnpoolJob& job) {
  job.plan(call);
  POOLPACK_TRY(run_tiles<UnpoolWorker>(call, job.tiles, job));
  if (!job.failed.test()) return {};
  if (job.bad_index >= 0 && job.bad_index < job.limit) {
    return call.value_error("indices has {} for a window where that tap lies on padding",
                            {job.bad_index});
  }
  return call.value_error(
      "indices has {}, but with this indexing an index must be from 0 to {}{}",
      {job.bad_index, job.limit - 1, job.bad_index == -1 ? "; give ignore to skip -1" : ""});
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
  Call call("max_unpool", context);
  Spatial spatial;
  POOLPACK_TRY(find_unpooling(call, values.shape, options, spatial));
  POOLPACK_TRY(check_input(call, "values", values, value_types, spatial.slices()));
  POOLPACK_TRY(check_input(call, "indices", indices, index_types, spatial.slices()));
  if (indices.shape != values.shape)
    return call.value_error("indices has the shape {}; it needs that of values, {}",
                            {indices.shape, values.shape});
  POOLPACK_TRY(check_value(call, "fill", values.type, options.fill));
  POOLPACK_TRY(check_output(call, "the output", output, values.type, spatial.shape,
                            {&values, &indices}, spatial.slices()));
  POOLPACK_TRY(call.start());
  if (element_count(output.shape) == 0) return {};

  UnpoolJob job{values,
                indices,
                output,
                spatial.geometry(),
                options.pool.indexing,
                encode(values.type, options.fill),
                ignored_bits(values.type, options.pool.ignore) ? -1 : 0};
  return unpool(call, job);
}

}  // namespace poolpack
#endif

// Fills, then scatters: with windows that overlap, filling each in turn would erase earlier values.
// An index may point anywhere in its image, so a tile is whole images: all of them, if it is flat.
#include "operators/base/element_bits.hpp"
#include "operators/geometry/spatial.hpp"
#include "operators/geometry/tiling.hpp"
#include "operators/memory/block_ops.hpp"
#include "operators/memory/tasks.hpp"
#include "operators/memory/tensor_access.hpp"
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

/// [outer, pixels, channels].
Box flattened(const Box& box) {
  const int64_t outer = box[0].end;
  const int64_t channels = box[box.rank - 1].end;
  return Box::of(3, {outer, box.volume() / (outer * channels), channels});
}

struct UnpoolJob {
  const ConstTensor& values;
  const ConstTensor& indices;
  const Tensor& output;
  /// From the output to the values, as the pooling went.
  Geometry geometry;
  Indexing indexing;
  uint64_t fill;
  /// Indices must lie below this.
  int64_t limit = 0;

  std::atomic_flag failed{};
  int64_t bad_index = 0;
};

class UnpoolTask {
 public:
  UnpoolTask(const Call& call, UnpoolJob& job, const Box& tile, const Box& chunk, Scratch& scratch)
      : job_(job),
        values_(call, job.values, flattened(job.geometry.outputs()), chunk, scratch),
        indices_(call, job.indices, flattened(job.geometry.outputs()), chunk, scratch),
        output_(call, job.output, flattened(job.geometry.inputs()), tile, scratch,
                job.indexing == Indexing::flat ? Spacing::dense : Spacing::sliced),
        chunk_{chunk[0].end, chunk[1].end, chunk[2].end} {}

  void run(const Call& call, const Box& tile) const {
    const Block output = output_.open(tile);
    Grid chunks{flattened(job_.geometry.outputs()), chunk_};
    chunks.whole[0] = tile[0];
    fill_block(call, output, job_.fill);
    if (!chunks.whole.empty()) {
      chunks.for_each([&](const Box& chunk) {
        if (!job_.failed.test()) scatter(values_.read(chunk), indices_.read(chunk), output);
      });
    }
    output_.close(output);
  }

 private:
  [[nodiscard]] int64_t index_at(const std::byte* at) const {
    if (job_.indices.type == DataType::int32) return load<int32_t>(at);
    return job_.indices.type == DataType::uint32 ? load<uint32_t>(at) : load<int64_t>(at);
  }

  /// The pixel that a tap of a pooled pixel's window lies on, or -1 for padding.
  [[nodiscard]] int64_t pixel_of_tap(uint32_t pooled, uint32_t tap) const {
    int64_t pixel = 0;
    int64_t weight = 1;
    for (size_t axis = job_.geometry.row_axis(); axis > 0; --axis) {
      const Window& window = job_.geometry[axis];
      const auto outputs = static_cast<uint32_t>(window.outputs);
      const auto size = static_cast<uint32_t>(window.size);
      const int64_t position =
          pooled % outputs * window.stride - window.before + tap % size * window.dilation;
      if (position < 0 || position >= window.inputs) return -1;
      pixel += position * weight;
      weight *= window.inputs;
      pooled /= outputs;
      tap /= size;
    }
    return pixel;
  }

  void scatter(const Block& values, const Block& indices, const Block& output) const {
    const size_t item = output.item;
    const size_t pixel_step = output.steps[1];
    const auto channels = static_cast<size_t>(output.box[2].end);
    const auto first_channel = static_cast<size_t>(values.box[2].begin);
    const auto count = static_cast<size_t>(values.box[2].size());
    const bool dense = pixel_step == channels * item;

    for (size_t i = 0; i < static_cast<size_t>(values.box[0].size()); ++i) {
      std::byte* image =
          output.data +
          (static_cast<size_t>(values.box[0].begin - output.box[0].begin) + i) * output.steps[0] +
          first_channel * item;
      for (size_t pixel = 0; pixel < static_cast<size_t>(values.box[1].size()); ++pixel) {
        const std::byte* value = values.data + i * values.steps[0] + pixel * values.steps[1];
        const std::byte* index_entry =
            indices.data + i * indices.steps[0] + pixel * indices.steps[1];
        for (size_t channel = 0; channel < count; ++channel) {
          const int64_t index = index_at(index_entry + channel * indices.item);
          int64_t target = index < job_.limit ? index : -1;
          if (target >= 0 && job_.indexing == Indexing::window) {
            target = pixel_of_tap(
                static_cast<uint32_t>(static_cast<size_t>(values.box[1].begin) + pixel),
                static_cast<uint32_t>(index));
          }
          if (target < 0) {
            if (!job_.failed.test_and_set()) job_.bad_index = index;
            return;
          }
          const auto at = static_cast<size_t>(target);
          std::byte* to = job_.indexing != Indexing::flat ? image + at * pixel_step + channel * item
                          : dense                         ? output.data + at * item
                                  : output.data + at / channels * pixel_step + at % channels * item;
          store_bits(to, item, load_bits(value + channel * item, item));
        }
      }
    }
  }

  UnpoolJob& job_;
  TensorAccess values_;
  TensorAccess indices_;
  TensorAccess output_;
  Sizes chunk_;
};

Status unpool(const Call& call, UnpoolJob& job, const Shape& window) {
  const Box outputs = flattened(job.geometry.inputs());
  const Box pooled = flattened(job.geometry.outputs());
  const bool flat = job.indexing == Indexing::flat;
  job.limit = job.indexing == Indexing::window ? static_cast<int64_t>(element_count(window))
              : flat                           ? outputs.volume()
                                               : outputs[1].end;

  const int64_t image_bytes =
      outputs[1].end * outputs[2].end * static_cast<int64_t>(size_of(job.output.type));
  const int64_t images =
      flat ? outputs[0].end
           : std::clamp<int64_t>(call.scaled(TileLimits{}.bytes) / image_bytes, 1, outputs[0].end);
  const Grid tiles{outputs, {images, outputs[1].end, outputs[2].end}};
  // Outer axes shrink to 1 before inner ones shrink at all, so chunks come in row-major order.
  const Geometry copy{3,
                      {Window::kept(images), Window::kept(std::max<int64_t>(pooled[1].end, 1)),
                       Window::kept(pooled[2].end)}};
  const Box chunk = Tiling(call, copy, {.item = 8}).tile;

  POOLPACK_TRY(run_tasks(call, tiles.count(), [&](Scratch& scratch, size_t first, size_t end) {
    const UnpoolTask task(call, job, Box::of(3, tiles.cell), chunk, scratch);
    if (!scratch.failed())
      tiles.for_each(first, end, [&](const Box& tile) { task.run(call, tile); });
  }));
  if (!job.failed.test()) return {};
  if (job.bad_index >= 0 && job.bad_index < job.limit) {
    return call.value_error("indices has {} for a window where that tap lies on padding",
                            {job.bad_index});
  }
  return call.value_error("indices has {}, but with this indexing an index must be from 0 to {}",
                          {job.bad_index, job.limit - 1});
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
                encode(values.type, options.fill)};
  return unpool(call, job, options.pool.window);
}

}  // namespace poolpack

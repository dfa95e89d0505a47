// A tile is a band of output rows. Within it, a strip of columns keeps two source rows of every
// class, resized along the width, in the first-level cache, and blends each output row from them.
#include <cstring>
#include <utility>

#include "operators/geometry/spatial.hpp"
#include "operators/memory/block_ops.hpp"
#include "operators/memory/tasks.hpp"
#include "operators/memory/tensor_access.hpp"
#include "poolpack/fused.hpp"

namespace poolpack {
namespace {

using namespace detail;

struct Sample {
  int64_t left;
  int64_t right;
  float weight;
};

/// Where an output lies between two inputs: an exact fraction, rounded once.
Sample sample_at(const Window& axis, int64_t output, bool align_corners) {
  const int64_t numerator =
      align_corners ? output * (axis.inputs - 1)
                    : std::max<int64_t>((2 * output + 1) * axis.inputs - axis.outputs, 0);
  const int64_t denominator =
      align_corners ? std::max<int64_t>(axis.outputs - 1, 1) : 2 * axis.outputs;
  const int64_t left = numerator / denominator;
  const int64_t right = std::min(left + 1, axis.inputs - 1);
  const auto weight = static_cast<float>(static_cast<double>(numerator % denominator) /
                                         static_cast<double>(denominator));
  if (weight == 1) return {right, right, 0};
  return {left, weight == 0 ? left : right, weight};
}

struct LabelJob {
  const ConstTensor& input;
  const Tensor& labels;
  const Spatial& spatial;
  bool align_corners;
  /// The input as [batch, classes, height, width] or [batch, height, width, classes].
  Box whole{};
  size_t class_axis = 0;
  size_t height_axis = 0;
  /// Over [batch, height, width] of the labels.
  Grid bands{};
  /// The most source rows in a band, and the columns in a strip.
  int64_t band_rows = 0;
  int64_t strip = 0;

  void plan(const Call& call, const Kernels& kernels) {
    const Window& height = spatial.windows[0];
    const Window& width = spatial.windows[1];
    const size_t rank = input.shape.size();
    const int64_t classes = class_count(spatial);
    const int64_t batch = rank == 4 ? input.shape[0] : 1;
    class_axis = spatial.channels_last ? 3 : 1;
    height_axis = spatial.channels_last ? 1 : 2;
    whole = Box::of(4, {batch, classes, height.inputs, width.inputs});
    if (spatial.channels_last) whole = Box::of(4, {batch, height.inputs, width.inputs, classes});

    // A band's rows are less than `scale` source rows apart; it needs two more for the ends.
    const int64_t budget = call.scaled(512 << 10);
    const double scale =
        align_corners && height.outputs > 1
            ? static_cast<double>(height.inputs - 1) / static_cast<double>(height.outputs - 1)
            : static_cast<double>(height.inputs) / static_cast<double>(height.outputs);
    const auto gaps =
        static_cast<double>(std::max<int64_t>(budget / (4 * classes * width.inputs), 6));
    const int64_t most = std::clamp<int64_t>(budget / width.outputs, 1, height.outputs);
    const auto rows = scale > 2 ? 1
                                : static_cast<int64_t>(std::min(gaps / std::max(scale, 0x1p-31) + 1,
                                                                static_cast<double>(most)));
    bands = {Box::of(3, {batch, height.outputs, width.outputs}), {1, rows, width.outputs}};
    band_rows =
        std::min(static_cast<int64_t>(static_cast<double>(rows - 1) * scale) + 4, height.inputs);

    const auto block = static_cast<int64_t>(kernels.block_bytes / 4);
    strip = std::min(std::max(call.scaled(24 << 10) / (8 * classes) / block, int64_t{1}) * block,
                     round_up(width.outputs, block));
  }

  static int64_t class_count(const Spatial& spatial) {
    if (spatial.shape.size() == 2) return 1;
    return spatial.shape[spatial.channels_last ? spatial.first + 2 : spatial.first - 1];
  }
};

class LabelTask {
 public:
  LabelTask(const Call& call, const Kernels& kernels, const LabelJob& job, Scratch& scratch)
      : kernels_(kernels),
        job_(job),
        classes_(static_cast<size_t>(job.whole[job.class_axis].end)),
        strip_(static_cast<size_t>(job.strip)),
        input_(call, job.input, job.whole, source_box({0, 1}, {0, job.band_rows}), scratch,
               Spacing::dense_rows),
        labels_(call, job.labels, job.bands.whole, Box::of(3, job.bands.cell), scratch),
        floats_(scratch.buffer(job.input.type == DataType::float16
                                   ? 4 * source_box({0, 1}, {0, job.band_rows}).volume()
                                   : 0)),
        resized_(scratch.take<float>(2 * job.strip * static_cast<int64_t>(classes_))),
        winners_(scratch.take<uint32_t>(job.strip)),
        rows_(scratch.take<Sample>(job.bands.cell[1])) {
    const Window& width = job.spatial.windows[1];
    const int64_t columns = round_up(width.outputs, job.strip);
    auto* left = scratch.take<int32_t>(columns);
    auto* right = scratch.take<int32_t>(columns);
    auto* weights = scratch.take<float>(columns);
    if (scratch.failed()) return;
    const int64_t pixel = job.spatial.channels_last ? static_cast<int64_t>(classes_) : 1;
    for (int64_t x = 0; x < columns; ++x) {
      const Sample sample = sample_at(width, std::min(x, width.outputs - 1), job.align_corners);
      left[x] = static_cast<int32_t>(sample.left * pixel);
      right[x] = static_cast<int32_t>(sample.right * pixel);
      weights[x] = sample.weight;
    }
    columns_ = {left, right, weights};
  }

  void run(const Box& band) const {
    const auto rows = static_cast<size_t>(band[1].size());
    Range source{max_elements, 0};
    for (size_t y = 0; y < rows; ++y) {
      rows_[y] = sample_at(job_.spatial.windows[0], band[1].begin + static_cast<int64_t>(y),
                           job_.align_corners);
      source = {std::min(source.begin, rows_[y].left), std::max(source.end, rows_[y].right + 1)};
    }
    Block input = input_.read(source_box(band[0], source));
    if (input.item == 2) input = widen_block(kernels_, input, floats_);
    const Block labels = labels_.open(band);
    const auto width = static_cast<size_t>(band[2].size());
    for (size_t x = 0; x < width; x += strip_)
      run_strip(input, labels, x, std::min(strip_, width - x));
    labels_.close(labels);
  }

 private:
  [[nodiscard]] Box source_box(Range batch, Range rows) const {
    Box box = job_.whole;
    box[0] = batch;
    box[job_.height_axis] = rows;
    return box;
  }

  void run_strip(const Block& input, const Block& labels, size_t x, size_t count) const {
    const Samples columns{columns_.left + x, columns_.right + x, columns_.weights + x};
    const size_t length = static_cast<size_t>(
        round_up(static_cast<int64_t>(count), static_cast<int64_t>(kernels_.block_bytes / 4)));
    // Even source rows go in one half of the buffer, and odd ones in the other.
    std::array<int64_t, 2> held{-1, -1};
    const auto resized = [&](int64_t row) {
      const auto half = static_cast<size_t>(row % 2);
      float* buffer = resized_ + half * strip_ * classes_;
      if (std::exchange(held[half], row) != row) {
        const size_t offset = static_cast<size_t>(row - input.box[job_.height_axis].begin) *
                              input.steps[job_.height_axis];
        kernels_.resize.resample({input.data + offset, input.steps[job_.class_axis], buffer,
                                  4 * strip_, length, classes_},
                                 columns);
      }
      return buffer;
    };

    for (size_t y = 0; y < static_cast<size_t>(labels.box[1].size()); ++y) {
      const float* above = resized(rows_[y].left);
      const float* below = resized(rows_[y].right);
      kernels_.resize.blend_arg_max({above, 4 * strip_, winners_, 0, length, classes_},
                                    4 * static_cast<size_t>(below - above), rows_[y].weight);
      std::byte* to = labels.data + y * labels.steps[1] + x * labels.item;
      if (labels.item == 1)
        kernels_.to_bytes({winners_, 0, to, 0, count, 1});
      else
        std::memcpy(to, winners_, 4 * count);
    }
  }

  const Kernels& kernels_;
  const LabelJob& job_;
  size_t classes_;
  size_t strip_;
  TensorAccess input_;
  TensorAccess labels_;
  Buffer floats_;
  float* resized_;
  uint32_t* winners_;
  Sample* rows_;
  Samples columns_{};
};

Status find_shape(const Call& call, const Shape& input, const LabelMapOptions& options,
                  Spatial& spatial, Shape& output) {
  if (!options.size.empty())
    POOLPACK_TRY(check_count(call, "size", options.size.size(), 2, "of height and width"));
  POOLPACK_TRY(spatial.find(call, input, "size", options.size, options.layout));
  if (spatial.size(0) == 0 || spatial.size(1) == 0 || LabelJob::class_count(spatial) == 0) {
    return call.value_error("the input has the shape {}; only its batch axis may be empty",
                            {input});
  }
  Shape shape;
  if (input.size() == 4) shape.push_back(input[0]);
  for (size_t i = 0; i < 2; ++i) {
    spatial.windows[i] = {spatial.size(i), options.size[i]};
    shape.push_back(options.size[i]);
  }
  POOLPACK_TRY(check_shape(call, "the result", shape));
  output = shape;
  return {};
}

}  // namespace

Status label_map_shape(const Shape& input, const LabelMapOptions& options, Shape& output) {
  Spatial spatial;
  return find_shape(Call("label_map_shape"), input, options, spatial, output);
}

Status label_map(const ConstTensor& input, const LabelMapOptions& options, const Tensor& labels,
                 const Context& context) {
  Call call("label_map", context);
  Spatial spatial;
  Shape shape;
  POOLPACK_TRY(check_input(call, "the input", input, narrow_float_types));
  POOLPACK_TRY(find_shape(call, input.shape, options, spatial, shape));
  POOLPACK_TRY(check_index_output(call, labels, shape, LabelJob::class_count(spatial), input));
  POOLPACK_TRY(call.start());
  if (element_count(shape) == 0) return {};

  // The last backend is then the scalar one, which rounds as all the others do.
  const Kernels& kernels =
      call.kernels().flushes_subnormals ? *backends().back()->kernels : call.kernels();
  LabelJob job{input, labels, spatial, options.align_corners};
  job.plan(call, kernels);
  return run_tiles<LabelTask>(call, job.bands, kernels, job);
}

}  // namespace poolpack

// Within a tile, a strip of columns keeps two source rows of every class, resized along the width,
// in the first-level cache, and blends each output row from them. Small images lie side by side, as
// the columns of one.
#include "operators/fused/label_tiles.hpp"

#include <utility>

#include "configs/resize_kernels.hpp"
#include "operators/base/element_bits.hpp"
#include "operators/memory/conversion.hpp"
#include "operators/memory/tensor_access.hpp"

namespace poolpack::detail {
namespace {

/// How a label map is cut into tiles, and those into strips.
struct LabelTiling {
  LabelTiling(const LabelJob& job, size_t kernel_block)
      : class_axis(job.channels_last ? 3 : 1),
        row_axis(job.channels_last ? 1 : 2),
        column_axis(row_axis + 1),
        block(static_cast<int64_t>(kernel_block)) {
    const LinearAxis& height = job.height;
    const LinearAxis& width = job.width;
    const int64_t classes = balanced(job.classes, cache_budget(tuning::label_classes));
    const int64_t pixel_bytes = classes * int64_t{sizeof(float)};
    const int64_t budget = cache_budget(tuning::label_source_bytes);
    const int64_t most_pixels = cache_budget(tuning::tile_bytes / int64_t{sizeof(uint32_t)});
    const int64_t most_columns = cache_budget(tuning::tile_bytes / column_bytes);

    int64_t images = std::min({budget / (pixel_bytes * height.inputs * width.inputs),
                               most_pixels / (height.outputs * width.outputs),
                               most_columns / width.outputs, job.images});
    int64_t rows = height.outputs;
    int64_t columns = width.outputs;
    int64_t source_rows = height.inputs;
    int64_t source_columns = width.inputs;
    if (images < 2 || classes < job.classes) {
      images = 1;
      const int64_t least_rows = std::min(tuning::least_label_source_rows, height.inputs);
      const int64_t widest =
          cache_budget(tuning::most_label_source_bytes) / (pixel_bytes * least_rows);
      columns = balanced(columns, std::min(width.outputs_within(widest), most_columns));
      if (columns < width.outputs || width.inputs > widest) source_columns = width.span_of(columns);
      const int64_t row_bytes = pixel_bytes * source_columns;
      rows = height.skips() && row_bytes >= cache_budget(tuning::skipped_label_row_bytes)
                 ? 1
                 : std::min(height.outputs_within(std::max(budget / row_bytes, least_rows)),
                            std::max<int64_t>(most_pixels / round_up(columns, block), 1));
      source_rows = height.span_of(rows);
    }

    tiles = {Box::of(3, {job.images, height.outputs, width.outputs}), {images, rows, columns}};
    whole = scores(job.images, job.classes, height.inputs, width.inputs);
    source = scores(images, classes, source_rows, source_columns);
    pitch = round_up(images * columns, block);
    const int64_t fitting = cache_budget(tuning::label_strip_bytes) / (2 * pixel_bytes);
    strip = std::clamp(fitting / block * block, block, pitch);
    // The samples' offsets count within a row of pixels, or across images, and have 32 bits.
    loosest = images > 1          ? Spacing::dense
              : job.channels_last ? Spacing::dense_rows
                                  : Spacing::sliced;
  }

  [[nodiscard]] Box scores(int64_t images, int64_t classes, int64_t rows, int64_t columns) const {
    return class_axis == 1 ? Box::of(4, {images, classes, rows, columns})
                           : Box::of(4, {images, rows, columns, classes});
  }

  /// A column's sample, as it is listed and as the kernel takes it, and its leader.
  static constexpr int64_t column_bytes = 2 * sizeof(Sample) + sizeof(uint32_t) + sizeof(float);

  size_t class_axis;
  size_t row_axis;
  size_t column_axis;
  /// The kernels take a multiple of so many columns.
  int64_t block;
  /// Over [images, rows, columns] of the labels.
  Grid tiles{};
  /// The input, and the most of it that is read at once.
  Box whole{};
  Box source{};
  Spacing loosest = Spacing::dense;
  /// The columns of a tile's images side by side, and of a strip.
  int64_t pitch = 0;
  int64_t strip = 0;
};

class LabelPlan final : public Plan {
 public:
  LabelPlan(const Call& call, const LabelJob& job)
      : resize(call.kernels<ResizeKernels>()),
        moves(call.moves()),
        type(job.input.type),
        height(job.height),
        width(job.width),
        tiling(job, resize.block),
        input(call, *this, job.input, tiling.whole, tiling.source, tiling.loosest),
        output(call, *this, job.output, tiling.tiles.whole, tiling.tiles.largest()),
        threshold(job.options.threshold),
        background(static_cast<uint32_t>(job.options.background.value_or(0))) {
    if (!job.options.labels.empty()) labels = own<uint32_t>(job.options.labels.size());
    for (size_t i = 0; i < labels.size(); ++i)
      labels[i] = static_cast<uint32_t>(job.options.labels[i]);

    const int64_t classes = tiling.source[tiling.class_axis].end;
    const bool chunked = classes < job.classes;
    const int64_t pixels = tiling.tiles.cell[1] * tiling.pitch;
    if (is_half(type)) widened = reserve(tiling.source.volume(), sizeof(float));
    row_samples = reserve(tiling.tiles.cell[1], sizeof(Sample));
    column_samples = reserve(tiling.tiles.cell[2], sizeof(Sample));
    lefts = reserve(tiling.pitch, sizeof(int32_t));
    rights = reserve(tiling.pitch, sizeof(int32_t));
    weights = reserve(tiling.pitch, sizeof(float));
    resized = reserve(2 * tiling.strip * classes, sizeof(float));
    leader_classes = reserve(pixels, sizeof(uint32_t));
    if (chunked || threshold) leader_scores = reserve(pixels, sizeof(float));
    if (chunked) {
      rival_classes = reserve(tiling.strip, sizeof(uint32_t));
      rival_scores = reserve(tiling.strip, sizeof(float));
    }
    share_out(call, tiling.tiles.count());
  }

  const ResizeKernels& resize;
  const MoveKernels& moves;
  DataType type;
  LinearAxis height;
  LinearAxis width;
  LabelTiling tiling;
  TensorAccess input;
  TensorAccess output;
  std::optional<double> threshold;
  uint32_t background;
  std::span<uint32_t> labels;

  /// Halves, as float32.
  Slot widened;
  Slot row_samples, column_samples, lefts, rights, weights;
  /// Two source rows of a strip.
  Slot resized;
  Slot leader_classes, leader_scores, rival_classes, rival_scores;

 private:
  Status run(const Task& lead) const override;
};

/// Where each column of a tile takes its scores from, as offsets into a block's rows.
class ColumnSamples {
 public:
  ColumnSamples(const LabelPlan& plan, const Task& task)
      : width_(plan.width),
        tiling_(plan.tiling),
        samples_(task.array<Sample>(plan.column_samples)),
        left_(task.array<int32_t>(plan.lefts)),
        right_(task.array<int32_t>(plan.rights)),
        weights_(task.array<float>(plan.weights)) {}

  /// Returns the source columns that these need.
  Range move_to(Range columns) {
    if (columns != columns_) {
      columns_ = columns;
      width_.list(columns, samples_);
      pixel_step_ = 0;
    }
    return {samples_[0].left, samples_[columns.size() - 1].right + 1};
  }

  void lay_over(const Block& scores) {
    const size_t pixel_step = scores.steps[tiling_.column_axis] / sizeof(float);
    const int64_t images = scores.box[0].size();
    if (pixel_step == pixel_step_ && images == images_) return;
    pixel_step_ = pixel_step;
    images_ = images;

    const auto first = static_cast<size_t>(scores.box[tiling_.column_axis].begin);
    int64_t at = 0;
    for (size_t image = 0; image < static_cast<size_t>(images); ++image) {
      const size_t origin = image * (scores.steps[0] / sizeof(float)) - first * pixel_step;
      for (int64_t x = 0; x < columns_.size(); ++x, ++at) {
        const Sample sample = samples_[x];
        left_[at] = static_cast<int32_t>(origin + static_cast<size_t>(sample.left) * pixel_step);
        right_[at] = static_cast<int32_t>(origin + static_cast<size_t>(sample.right) * pixel_step);
        weights_[at] = sample.weight;
      }
    }
    for (; at % tiling_.block != 0; ++at) {
      left_[at] = right_[at] = right_[at - 1];
      weights_[at] = 0;
    }
  }

  [[nodiscard]] Samples from(size_t column) const {
    return {left_ + column, right_ + column, weights_ + column};
  }

 private:
  const LinearAxis& width_;
  const LabelTiling& tiling_;
  Sample* samples_;
  int32_t* left_;
  int32_t* right_;
  float* weights_;
  /// What the lists are for. Neighbouring tiles mostly share them.
  Range columns_{};
  size_t pixel_step_ = 0;
  int64_t images_ = 0;
};

/// Labels some tiles on one thread.
class Labeller {
 public:
  Labeller(const LabelPlan& plan, const Task& task)
      : plan_(plan),
        tiling_(plan.tiling),
        task_(task),
        strip_(static_cast<size_t>(tiling_.strip)),
        pitch_(static_cast<size_t>(tiling_.pitch)),
        columns_(plan, task),
        rows_(task.array<Sample>(plan.row_samples)),
        resized_(task.array<float>(plan.resized)),
        leaders_{task.array<uint32_t>(plan.leader_classes), task.array<float>(plan.leader_scores)},
        rivals_{task.array<uint32_t>(plan.rival_classes), task.array<float>(plan.rival_scores)} {}

  void run(const Box& tile) {
    const auto rows = static_cast<size_t>(tile[1].size());
    const auto columns =
        static_cast<size_t>(round_up(tile[0].size() * tile[2].size(), tiling_.block));
    plan_.height.list(tile[1], rows_);
    Box box = tiling_.whole;
    box[0] = tile[0];
    // An axis is read whole if there is room, since that makes for longer runs.
    const auto narrow = [&](size_t axis, Range needed) {
      if (tiling_.source[axis] != box[axis]) box[axis] = needed;
    };
    narrow(tiling_.row_axis, {rows_[0].left, rows_[rows - 1].right + 1});
    narrow(tiling_.column_axis, columns_.move_to(tile[2]));

    const int64_t classes = box[tiling_.class_axis].end;
    const int64_t chunk = tiling_.source[tiling_.class_axis].end;
    for (int64_t first = 0; first < classes; first += chunk) {
      box[tiling_.class_axis] = {first, std::min(first + chunk, classes)};
      Block scores = plan_.input.read(task_, box);
      if (plan_.widened)
        scores =
            converted(task_.call(), scores, plan_.type, DataType::float32, task_[plan_.widened]);
      columns_.lay_over(scores);
      for (size_t x = 0; x < columns; x += strip_)
        run_strip(scores, rows, x, std::min(strip_, columns - x));
    }
    write(tile);
  }

 private:
  /// For each pixel, a class and its score. The scores are null if nothing needs them.
  struct Leaders {
    uint32_t* classes = nullptr;
    float* scores = nullptr;

    [[nodiscard]] Leaders from(size_t pixel) const {
      return {classes + pixel, scores != nullptr ? scores + pixel : nullptr};
    }
  };

  void run_strip(const Block& scores, size_t rows, size_t x, size_t length) const {
    const Range classes = scores.box[tiling_.class_axis];
    const auto count = static_cast<size_t>(classes.size());
    const size_t step = strip_ * sizeof(float);
    // Even source rows go in one half of the buffer, and odd ones in the other.
    std::array<int32_t, 2> held{-1, -1};
    const auto resized = [&](int32_t row) {
      const auto half = static_cast<size_t>(row % 2);
      float* buffer = resized_ + half * strip_ * count;
      if (std::exchange(held[half], row) != row) {
        const auto down = static_cast<size_t>(row - scores.box[tiling_.row_axis].begin);
        plan_.resize.resample({scores.data + down * scores.steps[tiling_.row_axis],
                               scores.steps[tiling_.class_axis], buffer, step, length, count},
                              columns_.from(x));
      }
      return buffer;
    };

    for (size_t y = 0; y < rows; ++y) {
      const float* above = resized(rows_[y].left);
      const float* below = resized(rows_[y].right);
      const Leaders leaders = leaders_.from(y * pitch_ + x);
      const Leaders best = classes.begin == 0 ? leaders : rivals_;
      plan_.resize.blend_arg_max({above, step, best.classes, 0, length, count},
                                 static_cast<size_t>(below - above) * sizeof(float),
                                 rows_[y].weight, best.scores);
      if (classes.begin != 0) challenge(leaders, length, static_cast<uint32_t>(classes.begin));
    }
  }

  /// Lets the best of a later chunk of classes take over where they are better.
  void challenge(Leaders leaders, size_t length, uint32_t first_class) const {
    for (size_t i = 0; i < length; ++i) {
      if (key_at(DataType::float32, rivals_.scores + i) <=
          key_at(DataType::float32, leaders.scores + i))
        continue;
      leaders.classes[i] = first_class + rivals_.classes[i];
      leaders.scores[i] = rivals_.scores[i];
    }
  }

  /// Turns classes into what is to be written for them.
  void relabel(Leaders leaders, size_t length) const {
    if (const std::span labels = plan_.labels; !labels.empty()) {
      for (size_t i = 0; i < length; ++i) leaders.classes[i] = labels[leaders.classes[i]];
    }
    if (!plan_.threshold) return;
    const double threshold = *plan_.threshold;
    const uint32_t background = plan_.background;
    for (size_t i = 0; i < length; ++i) {
      const uint32_t above = static_cast<double>(leaders.scores[i]) > threshold ? UINT32_MAX : 0;
      leaders.classes[i] = (leaders.classes[i] & above) | (background & ~above);
    }
  }

  void write(const Box& tile) const {
    const Block output = plan_.output.open(task_, tile);
    const auto images = static_cast<size_t>(tile[0].size());
    const auto width = static_cast<size_t>(tile[2].size());
    for (size_t y = 0; y < static_cast<size_t>(tile[1].size()); ++y) {
      const Leaders row = leaders_.from(y * pitch_);
      relabel(row, images * width);
      Lines lines{row.classes,
                  width * sizeof(uint32_t),
                  output.data + y * output.steps[1],
                  output.steps[0],
                  width,
                  images};
      if (output.item == sizeof(uint8_t)) {
        plan_.moves.to_bytes(lines);
      } else {
        lines.length *= sizeof(uint32_t);
        copy_lines(lines);
      }
    }
    plan_.output.close(task_, output);
  }

  const LabelPlan& plan_;
  const LabelTiling& tiling_;
  const Task& task_;
  size_t strip_;
  size_t pitch_;
  ColumnSamples columns_;
  Sample* rows_;
  float* resized_;
  /// Of the tile, and of one row of a strip in a later chunk.
  Leaders leaders_;
  Leaders rivals_;
};

Status LabelPlan::run(const Task& lead) const {
  lead.for_each_range(tiling.tiles.count(), [this](const Task& task, size_t first, size_t end) {
    Labeller labeller(*this, task);
    tiling.tiles.for_each(first, end, [&](const Box& tile) { labeller.run(tile); });
  });
  return {};
}

}  // namespace

Status label_tiles(const Call& call, const LabelJob& job) {
  return plan_and_run<LabelPlan>(call, job);
}

}  // namespace poolpack::detail

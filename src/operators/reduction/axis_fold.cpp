#include "operators/reduction/axis_fold.hpp"

#include "operators/base/element_types.hpp"
#include "operators/memory/block_ops.hpp"

namespace poolpack::detail {
namespace {

/// The rows that so many fold into. It sets the order of sums.
int64_t rows_left(int64_t rows, int64_t inner, size_t item) {
  const int64_t row_bytes = inner * static_cast<int64_t>(item);
  int64_t left = 1;
  while (inner > 1 && left * row_bytes < 256 && 16 * left <= rows) left *= 2;
  return left;
}

/// For many small matrices, whose rows are narrower than any vector.
void fold_turned_rows(const Call& call, const FoldKernels& kernels, const TappedLines& job,
                      size_t item, size_t result_item) {
  note_path("reduction of turned rows");
  constexpr size_t batch = 64;
  alignas(cache_line) std::byte turned[batch * most_pass_taps * transposed_bytes];
  alignas(cache_line) std::byte results[batch * transposed_bytes * sizeof(double)];
  const Lines& lines = job.lines;
  for (size_t done = 0; done < lines.count; done += batch) {
    const size_t count = std::min(batch, lines.count - done);
    const size_t length = lines.length * count;
    Turner(call, item)
        .turn(static_cast<const std::byte*>(lines.input) + done * lines.input_step,
              lines.input_step, count, job.taps * lines.length, turned);
    for_each_pass({{turned, 0, results, 0, length, 1}, job.taps, length * item}, job.taps, false,
                  [&](const Rows& rows, size_t) { kernels.rows(rows); });
    Turner(call, result_item)
        .turn_back(results, static_cast<std::byte*>(lines.output) + done * lines.output_step,
                   lines.output_step, count, lines.length);
  }
}

/// For the smallest matrices, if they lie end to end: folds at every position, and keeps the
/// results of the first rows.
void fold_shifted_rows(const Call& call, const FoldKernels& kernels, const TappedLines& job,
                       size_t result_item) {
  note_path("reduction of shifted rows");
  alignas(cache_line) std::byte folded[8 * 1024];
  alignas(cache_line) std::byte kept[sizeof folded / 2 + gather_slack];
  const Lines& lines = job.lines;
  const size_t matrix = job.taps * lines.length;
  const size_t row_bytes = lines.length * result_item;
  for (size_t done = 0, count = 0; done < lines.count; done += count) {
    count = std::min(sizeof folded / result_item / matrix, lines.count - done);
    const std::byte* const input =
        static_cast<const std::byte*>(lines.input) + done * lines.input_step;
    for_each_pass(
        {{input, 0, folded, 0, (count - 1) * matrix + lines.length, 1}, job.taps, job.tap_step},
        job.taps, false, [&](const Rows& rows, size_t) { kernels.rows(rows); });
    call.moves().gather({folded, 0, kept, 0, count, 1}, row_bytes, matrix * result_item);
    std::memcpy(static_cast<std::byte*>(lines.output) + done * row_bytes, kept, count * row_bytes);
  }
}

/// Folds row i of an axis into row i mod g, where the output has g.
void fold_rows_of(const Call& call, const FoldKernels& kernels, const Block& input, size_t axis,
                  const Block& output, size_t pass) {
  const size_t rows = extent(input.box, axis);
  const size_t left = extent(output.box, axis);
  const auto fold = [&](const Block& from, const Block& to, size_t taps, bool accumulate) {
    for_lines(from, to, [&](const Lines& lines) {
      const TappedLines job{lines, taps, left * input.steps[axis]};
      const size_t row_bytes = lines.length * input.item;
      if (row_bytes < transposed_bytes && job.tap_step == row_bytes && taps > 1 && taps <= pass &&
          lines.count >= transposed_bytes) {
        const bool is_dense =
            lines.input_step == taps * row_bytes && lines.output_step == lines.length * output.item;
        if (is_dense && taps * lines.output_step <= cache_line / 2)
          return fold_shifted_rows(call, kernels, job, output.item);
        return fold_turned_rows(call, kernels, job, input.item, output.item);
      }
      for_each_pass(job, pass, accumulate, [&](const Rows& some, size_t) { kernels.rows(some); });
    });
  };
  fold(input, output, rows / left, false);
  if (rows % left == 0) return;
  Block rest = input;
  Block first_rows = output;
  rest.data += rows / left * left * input.steps[axis];
  first_rows.box[axis].end = static_cast<int64_t>(rows % left);
  fold(rest, first_rows, 1, true);
}

}  // namespace

void for_each_pass(const TappedLines& job, size_t pass, bool accumulate,
                   FunctionRef<void(const Rows&, size_t)> fold) {
  const Lines& lines = job.lines;
  std::array<const void*, most_pass_taps> rows;
  for (size_t t = 0; t < std::min(pass, job.taps); ++t)
    rows[t] = static_cast<const std::byte*>(lines.input) + t * job.tap_step;
  for (size_t tap = 0; tap < job.taps; tap += pass) {
    fold({rows.data(), std::min(pass, job.taps - tap), tap * job.tap_step, lines.input_step,
          lines.output, lines.output_step, lines.length, lines.count, accumulate || tap != 0},
         tap);
  }
}

void for_runs(const Block& input, size_t axis, const Block& results,
              FunctionRef<void(const Lines&)> visit) {
  const size_t length = extent(input.box, axis);
  StridedLoop(results.box, {&input.steps, &results.steps}, StridedLoop::Run::none)
      .for_each([&](const LineBatch& batch) {
        visit({input.data + batch.offset[0], batch.step[0], results.data + batch.offset[1],
               batch.step[1], length, batch.lines});
      });
}

AxisFold AxisFold::extremes(const Call& call, DataType type, Order order) {
  AxisFold fold(size_of(type));
  fold.stages_.fill({&call.kernels<ExtremeKernels>(type)[order], type});
  return fold;
}

AxisFold AxisFold::sums(const Call& call, DataType type) {
  AxisFold fold(size_of(type));
  for (Stage& stage : fold.stages_) {
    stage = {&call.kernels<SumKernels>(type).sum, traits_of(type).sum};
    type = stage.result;
  }
  return fold;
}

void AxisFold::reserve(Plan& plan, const AxisTiling& tiling) {
  const JoinedAxes& axes = tiling.axes;
  const size_t axis = axes.last_reduced();
  Box box = tiling.largest_chunk();
  box[axis].end = rows_left(box[axis].end, axes.inner(axis), item_);
  if (const int64_t volume = box.volume(); volume > tiling.most_lines()) {
    for (Slot& slot : scratch_) slot = plan.reserve(volume, size_of(stages_.back().result));
  }
}

DataType AxisFold::run(const Task& task, const JoinedAxes& axes, const Block& block,
                       void* results) const {
  Block input = block;
  size_t axis = axes.last_reduced();
  for (size_t count = 0;; ++count) {
    const Stage& stage = stages_[std::min(count, stages_.size() - 1)];
    const int64_t inner = axes.inner(axis);
    Box box = input.box;
    box[axis] = {0, rows_left(box[axis].size(), inner, input.item)};
    size_t next = axis + 1;
    while (next > 0 && (!axes.is_reduced(next - 1) || box[next - 1].size() == 1)) --next;

    const size_t item = size_of(stage.result);
    const Block output =
        next == 0 ? Block::dense(results, item, box) : task[scratch_[count % 2]].block(item, box);
    if (inner == 1) {
      for_runs(input, axis, output, stage.kernels->runs);
    } else {
      fold_rows_of(task.call(), *stage.kernels, input, axis, output,
                   pass_taps(inner * static_cast<int64_t>(input.item)));
    }
    if (next == 0) return stage.result;
    note_path("reduction in stages");
    input = output;
    axis = next - 1;
  }
}

void AxisFold::merge(const void* row, void* into, size_t length) const {
  stages_[0].kernels->rows({&row, 1, 0, 0, into, 0, length, 1, true});
}

}  // namespace poolpack::detail

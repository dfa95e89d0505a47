#ifdef POOLPACK_PENDING
#include "operators/reduction/softmax_steps.hpp"

#include <utility>

#include "operators/memory/block_ops.hpp"

namespace poolpack::detail {
namespace {

bool needs_floats(const Call& call, const SoftmaxJob& job) {
  return job.input.type == DataType::float16 ||
         Placement(call, job.input, job.geometry.inputs()).staged ||
         Placement(call, job.output, job.geometry.inputs()).staged;
}

TensorAccess access_through(const Buffer& floats, const Call& call, const SoftmaxJob& job,
                            const ConstTensor& tensor, Scratch& scratch) {
  if (tensor.type == DataType::float32) return {call, tensor, job.geometry.inputs(), floats};
  return {call, tensor, job.geometry.inputs(), job.tiling.chunk, scratch};
}

/// One float for each of a block's lines, as the result of folding it.
Block one_per_line(const Block& x, float* values) {
  Box box = x.box;
  box[1] = {0, 1};
  return Block::dense(values, sizeof(float), box);
}

/// Repeats each line's value for all of its elements.
void spread_over_lines(const float* values, size_t rows, size_t length, size_t columns, float* to) {
  const size_t pitch = length * columns;
  // The longer loop goes inside.
  for (size_t column = 0; column < columns; ++column) {
    if (rows > length) {
      for (size_t at = column; at < pitch; at += columns) {
        for (size_t row = 0; row < rows; ++row)
          to[row * pitch + at] = values[row * columns + column];
      }
      continue;
    }
    for (size_t row = 0; row < rows; ++row) {
      const float value = values[row * columns + column];
      for (size_t at = column; at < pitch; at += columns) to[row * pitch + at] = value;
    }
  }
}

}  // namespace

SoftmaxTensors::SoftmaxTensors(const Call& call, const SoftmaxJob& job, Scratch& scratch)
    : call_(call),
      job_(job),
      floats_(
          scratch.buffer(needs_floats(call, job) ? job.tiling.chunk.volume() : 0, sizeof(float))),
      spare_(scratch.buffer(job.keeps_powers() ? 0 : job.tiling.chunk.volume(), sizeof(float))),
      input_(access_through(floats_, call, job, job.input, scratch)),
      output_(access_through(floats_, call, job, job.output, scratch)) {}

Block SoftmaxTensors::read(const Box& box) const {
  const Block block = input_.read(box);
  return job_.input.type == DataType::float32 ? block
                                              : widen_block(call_.moves(), block, floats_);
}

Block SoftmaxTensors::open(const Box& box) const {
  return job_.output.type == DataType::float32 ? output_.open(box)
                                               : floats_.block(sizeof(float), box);
}

Block SoftmaxTensors::open_powers(const Box& box) const {
  return job_.keeps_powers() ? open(box) : spare_.block(sizeof(float), box);
}

void SoftmaxTensors::close(const Block& result) const {
  if (job_.output.type == DataType::float32) return output_.close(result);
  const Block halves = output_.open(result.box);
  // An average of one only rounds.
  for_lines(result, halves, [&](const Lines& lines) { call_.kernels().to_halves(lines); });
  output_.close(halves);
}

SoftmaxSteps::SoftmaxSteps(const Call& call, const SoftmaxJob& job, Scratch& scratch)
    : job_(job),
      kernels_(call.kernels().softmax),
      max_(call, job.max, scratch),
      sum_(call, job.sum, scratch),
      zeros_(scratch.take<float>(job.temperature != 1 ? job.tiling.tile.volume() : 0)) {
  if (zeros_ != nullptr) std::fill_n(zeros_, job.tiling.tile.volume(), 0.0F);
  const Box& chunk = job.tiling.chunk;
  const int64_t run = job.geometry[2].inputs > 1 ? chunk[2].end : chunk[1].end;
  if (run < call.lanes(sizeof(float))) {
    spread_ = {scratch.take<float>(chunk.volume()),
               scratch.take<float>(job.logarithm ? chunk.volume() : 0)};
  }
}

void SoftmaxSteps::find_maxima(const Block& x, float* maxima, bool accumulate) const {
  max_.run(x, one_per_line(x, maxima), accumulate);
}

void SoftmaxSteps::exponentiate(const Block& x, const float* maxima, const Block& powers) const {
  const Tempered tempered = temper(x, maxima, powers);
  broadcast(tempered.x, powers, {tempered.maxima, nullptr},
            [&](const Lines& lines, Broadcast subtracted, const float*) {
              kernels_.exponentiate(lines, subtracted);
            });
}

void SoftmaxSteps::exponentiate_and_sum(const Block& x, const float* maxima, const Block& powers,
                                        float* sums) const {
  if (x.box[0].size() != 1 || job_.geometry[2].inputs != 1) {
    exponentiate(x, maxima, powers);
    return sum_.run(powers, one_per_line(x, sums));
  }
  // A lone row goes in pieces, each summed while it is in the first-level cache. The last comes
  // first, since the search for the maximum has just read it.
  const Tempered tempered = temper(x, maxima, powers);
  double total = 0;
  for (auto end = static_cast<size_t>(x.box[1].size()); end != 0;) {
    const size_t at = (end - 1) / tuning::softmax_piece * tuning::softmax_piece;
    float* to = powers.as<float>() + at;
    kernels_.exponentiate({tempered.x.as<float>() + at, 0, to, 0, end - at, 1},
                          {tempered.maxima, false});
    job_.sum.fold.first->runs({to, 0, sums, 0, end - at, 1});
    total += static_cast<double>(*sums);
    end = at;
  }
  *sums = static_cast<float>(total);
}

void SoftmaxSteps::scale(const Block& powers, const float* normalisers, const Block& result) const {
  broadcast(
      powers, result, {normalisers, nullptr},
      [&](const Lines& lines, Broadcast factors, const float*) { kernels_.scale(lines, factors); });
}

void SoftmaxSteps::shift(const Block& x, const float* maxima, const float* normalisers,
                         const Block& result) const {
  const Tempered tempered = temper(x, maxima, result);
  broadcast(tempered.x, result, {tempered.maxima, normalisers}, kernels_.shift);
}

SoftmaxSteps::Tempered SoftmaxSteps::temper(const Block& x, const float* maxima,
                                            const Block& room) const {
  if (job_.temperature == 1) return {x, maxima};
  const auto factor = static_cast<float>(1 / job_.temperature);
  broadcast(x, room, {maxima, nullptr},
            [&](const Lines& lines, Broadcast subtracted, const float*) {
              kernels_.temper(lines, subtracted, factor);
            });
  return {room, zeros_};
}

void SoftmaxSteps::broadcast(const Block& input, const Block& output,
                             std::array<const float*, 2> values,
                             FunctionRef<void(const Lines&, Broadcast, const float*)> apply) const {
  const auto rows = static_cast<size_t>(input.box[0].size());
  const auto length = static_cast<size_t>(input.box[1].size());
  const auto columns = static_cast<size_t>(input.box[2].size());
  if (spread_[0] != nullptr) {
    for (size_t i = 0; i < 2 && values[i] != nullptr; ++i)
      spread_over_lines(values[i], rows, length, columns, spread_[i]);
    size_t done = 0;
    for_lines(input, output, [&](Lines lines) {
      for (size_t left = std::exchange(lines.count, 1); left != 0; --left, done += lines.length) {
        apply(lines, {spread_[0] + done, true}, values[1] != nullptr ? spread_[1] + done : nullptr);
        if (left == 1) continue;
        lines.input = static_cast<const std::byte*>(lines.input) + lines.input_step;
        lines.output = static_cast<std::byte*>(lines.output) + lines.output_step;
      }
    });
  } else if (job_.geometry[2].inputs == 1) {
    apply({input.data, input.steps[0], output.data, output.steps[0], length, rows},
          {values[0], false}, values[1]);
  } else {
    for (size_t row = 0; row < rows; ++row) {
      apply({input.data + row * input.steps[0], input.steps[1], output.data + row * output.steps[0],
             output.steps[1], columns, length},
            {values[0] + row * columns, true},
            values[1] != nullptr ? values[1] + row * columns : nullptr);
    }
  }
}

}  // namespace poolpack::detail
#endif

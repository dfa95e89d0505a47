// Three passes over a tile, which stays in cache: maxima, exponentials and their sums, division.
// A tile of over a million elements is cut into chunks, and each pass goes through all of them.
#include <utility>

#include "operators/base/checks.hpp"
#include "operators/base/strides.hpp"
#include "operators/fold/runner.hpp"
#include "operators/memory/block_ops.hpp"
#include "operators/memory/tasks.hpp"
#include "operators/memory/tensor_access.hpp"
#include "poolpack/reduction.hpp"

namespace poolpack {
namespace {

using namespace detail;

struct SoftmaxJob {
  const ConstTensor& input;
  const Tensor& output;
  bool logarithm;
  /// [outer, axis, inner], with one output along the axis.
  const Geometry& geometry;
  const Tiling& tiling;
  Plan max;
  Plan sum;
};

class SoftmaxTask {
 public:
  SoftmaxTask(const Call& call, const SoftmaxJob& job, Scratch& scratch)
      : call_(call),
        job_(job),
        kernels_(call.kernels().softmax),
        keeps_powers_(!job.logarithm &&
                      (!job.tiling.chunked || job.output.type == DataType::float32)),
        // The one buffer of floats is also the staging area of whichever ends are float32.
        work_(scratch.buffer(needs_work(call, job) ? job.tiling.chunk.volume() : 0, sizeof(float),
                             gather_slack)),
        input_(access_to(job.input, scratch)),
        output_(access_to(job.output, scratch)),
        max_(call, job.max, scratch),
        sum_(call, job.sum, scratch) {
    const int64_t lines = job.tiling.tile.volume();
    const int64_t elements = job.tiling.chunk.volume();
    maxima_ = scratch.take<float>(lines);
    sums_ = scratch.take<float>(lines);
    totals_ = scratch.take<double>(job.tiling.chunked ? lines : 0);
    spare_ = scratch.take<std::byte>(keeps_powers_ ? 0 : 4 * elements);
    const int64_t run =
        job.geometry[2].inputs > 1 ? job.tiling.chunk[2].end : job.tiling.chunk[1].end;
    if (run < call.lanes(4))
      spread_ = {scratch.take<float>(elements), scratch.take<float>(job.logarithm ? elements : 0)};
  }

  void run(const Box& tile) const {
    const Block maxima = Block::dense(maxima_, 4, tile);
    const Block sums = Block::dense(sums_, 4, tile);
    const auto lines = static_cast<size_t>(tile.volume());
    if (!job_.tiling.chunked) {
      const Block x = read(job_.geometry.reach(tile));
      const Block result = open(x.box);
      const Block powers = keeps_powers_ ? result : Block::dense(spare_, 4, x.box);
      max_.run(x, maxima);
      exponentiate_and_sum(x, powers, sums);
      kernels_.normalisers(sums_, maxima_, lines, job_.logarithm);
      return finish(job_.logarithm ? x : powers, result);
    }

    const auto for_each_chunk = [&](FunctionRef<void(const Box&)> visit) {
      job_.tiling.for_each_chunk(job_.geometry, tile, visit);
    };
    for_each_chunk([&](const Box& chunk) { max_.run(read(chunk), maxima, chunk[1].begin != 0); });
    std::fill_n(totals_, lines, 0.0);
    for_each_chunk([&](const Box& chunk) {
      const Block powers = keeps_powers_ ? open(chunk) : Block::dense(spare_, 4, chunk);
      exponentiate_and_sum(read(chunk), powers, sums);
      add_to_totals(call_.kernels(), sums, totals_);
      if (keeps_powers_) output_.close(powers);
    });
    std::transform(totals_, totals_ + lines, sums_,
                   [](double total) { return static_cast<float>(total); });
    kernels_.normalisers(sums_, maxima_, lines, job_.logarithm);
    for_each_chunk([&](const Box& chunk) {
      const Block x = keeps_powers_ ? output_.read(chunk) : read(chunk);
      const Block result = open(chunk);
      if (!job_.logarithm && !keeps_powers_) exponentiate(x, result);
      finish(job_.logarithm ? x : result, result);
    });
  }

 private:
  static bool needs_work(const Call& call, const SoftmaxJob& job) {
    return job.input.type == DataType::float16 ||
           Placement(call, job.input, job.geometry.inputs()).staged ||
           Placement(call, job.output, job.geometry.inputs()).staged;
  }

  TensorAccess access_to(const ConstTensor& tensor, Scratch& scratch) const {
    if (tensor.type == DataType::float32) return {call_, tensor, job_.geometry.inputs(), work_};
    return {call_, tensor, job_.geometry.inputs(), job_.tiling.chunk, scratch};
  }

  [[nodiscard]] Block read(const Box& box) const {
    const Block block = input_.read(box);
    return block.item == 4 ? block : widen_block(call_.kernels(), block, work_);
  }

  [[nodiscard]] Block open(const Box& box) const {
    return job_.output.type == DataType::float32 ? output_.open(box) : work_.block(4, box);
  }

  /// Calls `apply(lines, a, b)` with the lines of two blocks and with one or two values for each
  /// line of the softmax, in the form that keeps the lanes full.
  void broadcast(const Block& input, const Block& output, std::array<const float*, 2> values,
                 FunctionRef<void(const Lines&, Broadcast, const float*)> apply) const {
    const auto rows = static_cast<size_t>(input.box[0].size());
    const auto length = static_cast<size_t>(input.box[1].size());
    const auto columns = static_cast<size_t>(input.box[2].size());
    if (spread_[0] != nullptr) {
      for (size_t i = 0; i < 2 && values[i] != nullptr; ++i)
        spread(values[i], rows, length, columns, spread_[i]);
      size_t done = 0;
      for_lines(input, output, [&](Lines lines) {
        for (size_t left = std::exchange(lines.count, 1); left != 0; --left, done += lines.length) {
          apply(lines, {spread_[0] + done, true},
                values[1] != nullptr ? spread_[1] + done : nullptr);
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
        apply({input.data + row * input.steps[0], input.steps[1],
               output.data + row * output.steps[0], output.steps[1], columns, length},
              {values[0] + row * columns, true},
              values[1] != nullptr ? values[1] + row * columns : nullptr);
      }
    }
  }

  /// Repeats each line's value for all of its elements.
  static void spread(const float* values, size_t rows, size_t length, size_t columns, float* to) {
    for (size_t row = 0; row < rows; ++row) {
      for (size_t column = 0; column < columns; ++column) {
        const float value = values[row * columns + column];
        for (size_t i = 0; i < length; ++i) to[(row * length + i) * columns + column] = value;
      }
    }
  }

  void exponentiate(const Block& x, const Block& powers) const {
    broadcast(x, powers, {maxima_, nullptr},
              [&](const Lines& lines, Broadcast maxima, const float*) {
                kernels_.exponentiate(lines, maxima);
              });
  }

  void exponentiate_and_sum(const Block& x, const Block& powers, const Block& sums) const {
    if (sums.box.volume() != 1 || job_.geometry[2].inputs != 1) {
      exponentiate(x, powers);
      return sum_.run(powers, sums);
    }
    // A lone row goes in pieces, each summed while it is in the first-level cache. The last comes
    // first, since the search for the maximum has just read it.
    constexpr size_t piece = 2048;
    double total = 0;
    for (auto end = static_cast<size_t>(x.box[1].size()); end != 0;) {
      const size_t at = (end - 1) / piece * piece;
      float* to = powers.as<float>() + at;
      kernels_.exponentiate({x.as<float>() + at, 0, to, 0, end - at, 1}, {maxima_, false});
      job_.sum.fold.first->runs({to, 0, sums_, 0, end - at, 1});
      total += static_cast<double>(*sums_);
      end = at;
    }
    *sums_ = static_cast<float>(total);
  }

  void finish(const Block& from, const Block& result) const {
    if (job_.logarithm) {
      broadcast(from, result, {maxima_, sums_}, kernels_.shift);
    } else {
      broadcast(from, result, {sums_, nullptr},
                [&](const Lines& lines, Broadcast factors, const float*) {
                  kernels_.scale(lines, factors);
                });
    }
    if (job_.output.type == DataType::float32) return output_.close(result);
    const Block halves = output_.open(result.box);
    // An average of one only rounds.
    for_lines(result, halves,
              [&](const Lines& lines) { call_.kernels(DataType::float16).average(lines, 1); });
    output_.close(halves);
  }

  const Call& call_;
  const SoftmaxJob& job_;
  const SoftmaxKernels& kernels_;
  /// Whether the powers wait for their sum where the result goes. If not, they go to `spare_`,
  /// since the input is needed again.
  bool keeps_powers_;
  Buffer work_;
  TensorAccess input_;
  TensorAccess output_;
  FoldRunner max_;
  FoldRunner sum_;
  float* maxima_;
  float* sums_;
  double* totals_;
  std::byte* spare_;
  std::array<float*, 2> spread_{};
};

Status find_axis(const Call& call, const Shape& input, const SoftmaxOptions& options,
                 size_t& axis) {
  POOLPACK_TRY(check_shape(call, "the input", input));
  return check_axis(call, "axis", options.axis, input.size(), axis);
}

Status run(const char* name, bool logarithm, const ConstTensor& input,
           const SoftmaxOptions& options, const Tensor& output, const Context& context) {
  Call call(name, context);
  size_t axis = 0;
  POOLPACK_TRY(check_input(call, "the input", input, narrow_float_types));
  POOLPACK_TRY(find_axis(call, input.shape, options, axis));
  const bool in_place = coincide(input, output);
  POOLPACK_TRY(check_output(call, "the output", output, result_type(input, output), input.shape,
                            {in_place ? nullptr : &input}));
  POOLPACK_TRY(call.start());
  if (element_count(input.shape) == 0) return {};

  const Geometry geometry = Geometry::along(input.shape, axis, Window::whole(input.shape[axis]));
  const int64_t inner = geometry[2].inputs;
  TileLimits limits{.item = 4, .bytes = 128 << 10, .run_bytes = 2 << 10};
  // Up to this size, reading the input only once is worth a tile that outgrows the cache.
  const int64_t columns = std::min(inner, call.scaled(limits.run_bytes / 4));
  if (geometry[1].inputs * columns <= call.scaled(1 << 20)) limits.chunk_taps = never_chunk;
  const Tiling tiling(call, geometry, limits);
  call.note(inner == 1 ? Method::softmax_runs : Method::softmax_rows);
  if (tiling.chunked) call.note(Method::softmax_chunks);
  const Spacing spacing = std::max(Placement(call, input, geometry.inputs()).spacing,
                                   Placement(call, output, geometry.inputs()).spacing);
  const SoftmaxJob job{
      input,
      output,
      logarithm,
      geometry,
      tiling,
      {call, geometry, tiling, Fold::best(call, DataType::float32, Order::max), spacing},
      {call, geometry, tiling, Fold::sum(call, DataType::float32), spacing}};

  return run_tiles<SoftmaxTask>(call, tiling.tiles, job);
}

}  // namespace

Status softmax_shape(const Shape& input, const SoftmaxOptions& options, Shape& output) {
  size_t axis = 0;
  POOLPACK_TRY(find_axis(Call("softmax_shape"), input, options, axis));
  output = input;
  return {};
}

Status softmax(const ConstTensor& input, const SoftmaxOptions& options, const Tensor& output,
               const Context& context) {
  return run("softmax", false, input, options, output, context);
}

Status log_softmax(const ConstTensor& input, const SoftmaxOptions& options, const Tensor& output,
                   const Context& context) {
  return run("log_softmax", true, input, options, output, context);
}

}  // namespace poolpack

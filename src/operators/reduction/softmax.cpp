#ifdef POOLPACK_PENDING
// Three passes over a tile, which stays in cache: maxima, exponentials and their sums, division.
// A tile of over a million elements is cut into chunks, and each pass goes through all of them.
#include "operators/base/checks.hpp"
#include "operators/base/strides.hpp"
#include "operators/memory/tasks.hpp"
#include "operators/reduction/softmax_steps.hpp"
#include "poolpack/reduction.hpp"

namespace poolpack {
namespace {

using namespace detail;

class SoftmaxWorker {
 public:
  SoftmaxWorker(const Call& call, const SoftmaxJob& job, Scratch& scratch)
      : call_(call),
        job_(job),
        tensors_(call, job, scratch),
        steps_(call, job, scratch),
        maxima_(scratch.take<float>(job.tiling.tile.volume())),
        sums_(scratch.take<float>(job.tiling.tile.volume())) {}

  void run(const Box& tile) const {
    const Block x = tensors_.read(job_.geometry.reach(tile));
    const Block powers = tensors_.open_powers(x.box);
    steps_.find_maxima(x, maxima_, false);
    steps_.exponentiate_and_sum(x, maxima_, powers, sums_);
    call_.kernels().softmax.normalisers(sums_, maxima_, static_cast<size_t>(tile.volume()),
                                        job_.logarithm);
    if (!job_.logarithm) {
      steps_.scale(powers, sums_, powers);
      return tensors_.close(powers);
    }
    const Block result = tensors_.open(x.box);
    steps_.shift(x, maxima_, sums_, result);
    tensors_.close(result);
  }

 private:
  const Call& call_;
  const SoftmaxJob& job_;
  SoftmaxTensors tensors_;
  SoftmaxSteps steps_;
  float* maxima_;
  float* sums_;
};

/// A chunked tile, cut along the axis into parts that threads can share. Each part has a maximum
/// and a total for each line, and after a pass those of all parts are folded into the first's.
struct SoftmaxParts {
  enum class Pass : uint8_t { maxima, sums, results };

  SoftmaxParts(const SoftmaxJob& job, Scratch& scratch)
      : length(round_up(divide_up(job.geometry[1].inputs, tuning::softmax_parts),
                        job.tiling.chunk[1].end)),
        count(divide_up(job.geometry[1].inputs, length)),
        pitch(job.tiling.tile.volume()),
        maxima(scratch.take<float>(count * pitch)),
        totals(scratch.take<double>(count * pitch)),
        normalisers(scratch.take<float>(pitch)) {}

  void fold_maxima(const Call& call, size_t lines) const {
    for (int64_t part = 1; part < count; ++part) {
      const void* row = maxima + part * pitch;
      call.kernels(DataType::float32).max.rows({&row, 1, 0, 0, maxima, 0, lines, 1, true});
    }
  }

  void fold_totals(const Call& call, size_t lines, bool logarithm) const {
    for (size_t line = 0; line < lines; ++line) {
      double total = 0;
      for (int64_t part = 0; part < count; ++part) total += (totals + part * pitch)[line];
      normalisers[line] = static_cast<float>(total);
    }
    call.kernels().softmax.normalisers(normalisers, maxima, lines, logarithm);
  }

  int64_t length;
  int64_t count;
  /// From one part's values to the next one's.
  int64_t pitch;
  float* maxima;
  double* totals;
  float* normalisers;
};

class SoftmaxPartWorker {
 public:
  using Pass = SoftmaxParts::Pass;

  SoftmaxPartWorker(const Call& call, const SoftmaxJob& job, const SoftmaxParts& parts, Pass pass,
                    Scratch& scratch)
      : call_(call),
        job_(job),
        parts_(parts),
        pass_(pass),
        tensors_(call, job, scratch),
        steps_(call, job, scratch),
        sums_(scratch.take<float>(parts.pitch)) {}

  void run(const Box& part) const {
    const int64_t own = part[1].begin / parts_.length * parts_.pitch;
    const Grid chunks{part, {part[0].size(), job_.tiling.chunk[1].end, part[2].size()}};
    chunks.for_each([&](const Box& chunk) {
      const bool first = chunk[1].begin == part[1].begin;
      if (pass_ == Pass::maxima)
        steps_.find_maxima(tensors_.read(chunk), parts_.maxima + own, !first);
      if (pass_ == Pass::sums) add_powers(chunk, parts_.totals + own, first);
      if (pass_ == Pass::results) finish(chunk);
    });
  }

 private:
  void add_powers(const Box& chunk, double* totals, bool first) const {
    const auto lines = static_cast<size_t>(chunk[0].size() * chunk[2].size());
    const Block powers = tensors_.open_powers(chunk);
    steps_.exponentiate_and_sum(tensors_.read(chunk), parts_.maxima, powers, sums_);
    if (job_.keeps_powers()) tensors_.close(powers);
    if (first) std::fill_n(totals, lines, 0.0);
    call_.kernels().total(totals, sums_, lines);
  }

  void finish(const Box& chunk) const {
    const Block result = job_.keeps_powers() ? tensors_.reopen(chunk) : tensors_.open(chunk);
    if (job_.logarithm) {
      steps_.shift(tensors_.read(chunk), parts_.maxima, parts_.normalisers, result);
    } else {
      if (!job_.keeps_powers()) steps_.exponentiate(tensors_.read(chunk), parts_.maxima, result);
      steps_.scale(result, parts_.normalisers, result);
    }
    tensors_.close(result);
  }

  const Call& call_;
  const SoftmaxJob& job_;
  const SoftmaxParts& parts_;
  Pass pass_;
  SoftmaxTensors tensors_;
  SoftmaxSteps steps_;
  float* sums_;
};

Status softmax_in_parts(const Call& call, const SoftmaxJob& job, const SoftmaxParts& parts,
                        const Box& tile) {
  using enum SoftmaxParts::Pass;
  const auto lines = static_cast<size_t>(tile.volume());
  const Grid grid{job.geometry.reach(tile), {tile[0].size(), parts.length, tile[2].size()}};
  const auto run = [&](SoftmaxParts::Pass pass) {
    return run_tiles<SoftmaxPartWorker>(call, grid, job, parts, pass);
  };
  POOLPACK_TRY(run(maxima));
  parts.fold_maxima(call, lines);
  POOLPACK_TRY(run(sums));
  parts.fold_totals(call, lines, job.logarithm);
  return run(results);
}

Status softmax_in_chunks(const Call& call, const SoftmaxJob& job) {
  note_path("softmax chunks");
  Scratch scratch;
  const SoftmaxParts parts(job, scratch);
  if (scratch.failed()) return call.out_of_memory();
  Status status;
  job.tiling.tiles.for_each([&](const Box& tile) {
    if (status.ok()) status = softmax_in_parts(call, job, parts, tile);
  });
  return status;
}

Status check_softmax(const Call& call, const Shape& input, const SoftmaxOptions& options,
                     size_t& axis) {
  POOLPACK_TRY(check_shape(call, "the input", input));
  if (!(options.temperature >= 1e-30 && options.temperature <= 1e30))
    return call.value_error("temperature must be from 1e-30 to 1e30, got {}",
                            {options.temperature});
  return check_axis(call, "axis", options.axis, input.size(), axis);
}

Status run_softmax(const char* name, bool logarithm, const ConstTensor& input,
                   const SoftmaxOptions& options, const Tensor& output, const Context& context) {
  Call call(name, context);
  size_t axis = 0;
  POOLPACK_TRY(check_input(call, "the input", input, narrow_float_types));
  POOLPACK_TRY(check_softmax(call, input.shape, options, axis));
  const bool in_place = coincide(input, output);
  POOLPACK_TRY(check_output(call, "the output", output, result_type(input, output), input.shape,
                            {in_place ? nullptr : &input}));
  POOLPACK_TRY(call.start());
  if (element_count(input.shape) == 0) return {};

  const Geometry geometry = Geometry::along(input.shape, axis, Window::whole(input.shape[axis]));
  const int64_t inner = geometry[2].inputs;
  TileLimits limits{.item = sizeof(float),
                    .bytes = tuning::softmax_tile_bytes,
                    .run_bytes = tuning::softmax_run_bytes};
  const int64_t columns = std::min(inner, cache_budget(limits.run_bytes / int64_t{sizeof(float)}));
  if (geometry[1].inputs * columns <= cache_budget(tuning::softmax_unchunked))
    limits.chunk_taps = never_chunk;
  const Tiling tiling(call, geometry, limits);
  call.note(inner == 1 ? Method::softmax_runs : Method::softmax_rows);
  const Spacing spacing = std::max(Placement(call, input, geometry.inputs()).spacing,
                                   Placement(call, output, geometry.inputs()).spacing);
  const SoftmaxJob job{
      input,
      output,
      logarithm,
      options.temperature,
      geometry,
      tiling,
      {call, geometry, tiling, Fold::best(call, DataType::float32, Order::max), spacing},
      {call, geometry, tiling, Fold::sum(call, DataType::float32), spacing}};

  if (tiling.chunked) return softmax_in_chunks(call, job);
  return run_tiles<SoftmaxWorker>(call, tiling.tiles, job);
}

}  // namespace

Status softmax_shape(const Shape& input, const SoftmaxOptions& options, Shape& output) {
  size_t axis = 0;
  POOLPACK_TRY(check_softmax(Call("softmax_shape"), input, options, axis));
  output = input;
  return {};
}

Status softmax(const ConstTensor& input, const SoftmaxOptions& options, const Tensor& output,
               const Context& context) {
  return run_softmax("softmax", false, input, options, output, context);
}

Status log_softmax(const ConstTensor& input, const SoftmaxOptions& options, const Tensor& output,
                   const Context& context) {
  return run_softmax("log_softmax", true, input, options, output, context);
}

}  // namespace poolpack
#endif

// Softmax is three passes over a tile, for its maxima, its powers and their totals, and
// its results. A tile stays in cache between them, unless its lines are so long that it has chunks.
#include "configs/softmax_kernels.hpp"
#include "operators/base/built.hpp"
#include "operators/base/checks.hpp"
#include "operators/base/strides.hpp"
#include "operators/memory/conversion.hpp"
#include "operators/reduction/axis_fold.hpp"
#include "poolpack/reduction.hpp"

namespace poolpack {
namespace {

using namespace detail;

struct SoftmaxJob {
  const ConstTensor& input;
  const Tensor& output;
  size_t axis;
  double temperature;
  bool logarithm;
};

/// These set the order of sums. A tile has no chunks if it fits the first, since
/// reading the input only once is worth a tile that outgrows the cache.
constexpr ChunkLimits whole_softmax{1 << 20, 512, 0};
constexpr ChunkLimits chunked_softmax{1 << 16, 2048, 0};
/// Lines along the last axis are worked on one by one if they are this long, and so are fewer than
/// `sum_lanes` columns. All others go side by side.
constexpr int64_t least_softmax_run = 32;

class SoftmaxPlan final : public Plan {
 public:
  SoftmaxPlan(const Call& call, const SoftmaxJob& job)
      : kernels_(call.kernels<SoftmaxKernels>()),
        input_type_(job.input.type),
        output_type_(job.output.type),
        factor_(static_cast<float>(1 / job.temperature)),
        logarithm_(job.logarithm),
        tiling_(tiling_for(JoinedAxes::around(job.input.shape, job.axis))),
        is_narrow_(is_narrow(tiling_.axes)),
        by_runs_(is_narrow_ && tiling_.axes.whole[1].end >= least_softmax_run),
        turns_(is_narrow_ && (!by_runs_ || tiling_.axes.whole[2].end > 1)),
        input_(call, job.input, tiling_.axes.whole, turns_ ? Spacing::dense : Spacing::sliced),
        output_(call, job.output, tiling_.axes.whole, turns_ ? Spacing::dense : Spacing::sliced),
        keeps_powers_(!logarithm_ && (!tiling_.is_chunked() || (!turns_ && holds_floats(output_)))),
        maxima_(reserve(tiling_.most_lines(), sizeof(float))),
        normalisers_(reserve(tiling_.most_lines(), sizeof(float))),
        totals_(reserve(tiling_.most_lines() + sum_lanes, sizeof(double))) {
    const Box chunk = tiling_.largest_chunk();
    const int64_t volume = chunk.volume();
    for (TensorAccess* end : {&input_, &output_}) {
      // One buffer serves both ends, since every step may work in place.
      if (!floats_ && (end->is_staged() || !holds_floats(*end)))
        floats_ = reserve(volume, sizeof(float));
      if (holds_floats(*end))
        end->stage_in(floats_);
      else
        end->stage(*this, chunk);
    }
    if (turns_) turned_ = Turner(call, sizeof(float)).reserve(*this, volume);
    if (!keeps_powers_) spare_ = reserve(volume, sizeof(float));
    tiling_.share_out(call, *this, (sum_lanes + 1) * sizeof(double));
  }

 private:
  static bool holds_floats(const TensorAccess& end) { return end.item() == sizeof(float); }
  static bool is_narrow(const JoinedAxes& axes) { return axes.whole[2].end < int64_t{sum_lanes}; }

  static AxisTiling tiling_for(const JoinedAxes& axes) {
    const int64_t length = axes.whole[1].end;
    const auto limits_from = [&](const ChunkLimits& most) -> ChunkLimits {
      // What is turned is never cut across, and a short line never along.
      const int64_t row =
          std::min(axes.whole[2].end, std::max<int64_t>(memory_budget(most.row), sum_lanes));
      return {std::max(memory_budget(most.chunk), row * least_softmax_run), row,
              cache_budget(tuning::softmax_tile_bytes / int64_t{sizeof(float)})};
    };
    const ChunkLimits whole = limits_from(whole_softmax);
    return {axes, length * whole.row <= whole.chunk ? whole : limits_from(chunked_softmax)};
  }

  Status run(const Task& task) const override {
    tiling_.for_each_tile(task, [&](const Task& worker, const Box& tile) {
      if (tiling_.is_chunked())
        run_in_chunks(worker, tile);
      else
        run_whole(worker, tile);
    });
    return {};
  }

  void run_whole(const Task& task, const Box& tile) const {
    auto* const maxima = task.array<float>(maxima_);
    auto* const totals = task.array<double>(totals_);
    const Block x = read(task, tile);
    const Block results = open(task, tile);
    find_maxima(task, x, maxima);
    exponentiate(x, keeps_powers_ ? results : spare(task, x), maxima, totals);
    const float* const normalisers = find_normalisers(task, lines_in(x));
    finish(keeps_powers_ ? results : x, results, maxima, normalisers);
    close(task, tile, results);
  }

  void run_in_chunks(const Task& task, const Box& tile) const {
    note_path("softmax in chunks");
    auto* const maxima = task.array<float>(maxima_);
    auto* const totals = task.array<double>(totals_);
    const size_t lines = extent(tile, 0) * extent(tile, 2);
    tiling_.fold_chunks(
        task, tile,
        [&](const Task& worker, const Box& chunk, std::byte* partial) {
          find_maxima(worker, read(worker, chunk), reinterpret_cast<float*>(partial));
        },
        [&](const std::byte* partial, bool is_first) {
          const void* const row = partial;
          best(task).rows({&row, 1, 0, 0, maxima, 0, lines, 1, !is_first});
        });

    std::fill_n(totals, lines + sum_lanes, 0.0);
    tiling_.fold_chunks(
        task, tile,
        [&](const Task& worker, const Box& chunk, std::byte* partial) {
          const Block x = read(worker, chunk);
          const Block powers = keeps_powers_ ? open(worker, chunk) : spare(worker, x);
          exponentiate(x, powers, maxima, reinterpret_cast<double*>(partial));
          if (keeps_powers_) close(worker, chunk, powers);
        },
        [&](const std::byte* partial, bool) {
          for (size_t i = 0; i < lines; ++i)
            totals[i] += reinterpret_cast<const double*>(partial)[i];
        });

    const float* const normalisers = find_normalisers(task, lines);
    tiling_.for_each_chunk(task, tile, [&](const Task& worker, const Box& chunk) {
      const Block x = keeps_powers_ ? output_.read(worker, chunk) : read(worker, chunk);
      const Block results = open(worker, chunk);
      const bool lacks_powers = !keeps_powers_ && !logarithm_;
      if (lacks_powers) exponentiate(x, results, maxima, worker.array<double>(totals_));
      finish(lacks_powers ? results : x, results, maxima, normalisers);
      close(worker, chunk, results);
    });
  }

  // Between `read` or `open` and `close`, a chunk is floats: either runs, [lines, length, 1], or
  // matrices with a line down each column.

  /// The length of the lines that a narrow chunk is turned into.
  [[nodiscard]] int64_t turned_length(const Box& chunk) const {
    return chunk[0].size() * (by_runs_ ? chunk[1].size() : 1);
  }

  [[nodiscard]] Block turned(const Task& task, const Box& chunk) const {
    const int64_t lines = chunk[0].size() * chunk[2].size();
    const Sizes sizes =
        by_runs_ ? Sizes{lines, chunk[1].size(), 1} : Sizes{1, chunk[1].size(), lines};
    return task[turned_].block(sizeof(float), Box::of(3, sizes));
  }

  [[nodiscard]] Block read(const Task& task, const Box& chunk) const {
    Block block = input_.read(task, chunk);
    if (!holds_floats(input_))
      block = converted(task.call(), block, input_type_, DataType::float32, task[floats_]);
    if (!turns_) return block;
    note_path("softmax turned");
    const auto count = static_cast<size_t>(turned_length(chunk));
    const size_t length = static_cast<size_t>(chunk.volume()) / count;
    Turner(task.call(), sizeof(float))
        .turn(block.data, length * sizeof(float), count, length, task[turned_].data);
    return turned(task, chunk);
  }

  [[nodiscard]] Block open_floats(const Task& task, const Box& chunk) const {
    return holds_floats(output_) ? output_.open(task, chunk)
                                 : task[floats_].block(sizeof(float), chunk);
  }

  [[nodiscard]] Block open(const Task& task, const Box& chunk) const {
    return turns_ ? turned(task, chunk) : open_floats(task, chunk);
  }

  void close(const Task& task, const Box& chunk, const Block& results) const {
    const Block floats = open_floats(task, chunk);
    if (turns_) {
      const auto count = static_cast<size_t>(turned_length(chunk));
      const size_t length = static_cast<size_t>(chunk.volume()) / count;
      Turner(task.call(), sizeof(float))
          .turn_back(results.data, floats.data, length * sizeof(float), count, length);
    }
    if (holds_floats(output_)) return output_.close(task, floats);
    const Block halves = output_.open(task, chunk);
    for_lines(floats, halves, converter(task.call(), DataType::float32, output_type_));
    output_.close(task, halves);
  }

  [[nodiscard]] Block spare(const Task& task, const Block& like) const {
    return task[spare_].block(sizeof(float), like.box);
  }

  static size_t lines_in(const Block& x) { return extent(x.box, 0) * extent(x.box, 2); }

  /// Calls `visit(steps, lines, first)`, where `first` counts the softmaxes before those.
  template <class Visit>
  void for_each_matrix(const Block& from, const Block& to, Visit visit) const {
    const size_t outer = extent(from.box, 0);
    const size_t length = extent(from.box, 1);
    const size_t columns = extent(from.box, 2);
    if (by_runs_)
      return visit(kernels_.of_lines,
                   Lines{from.data, from.steps[0], to.data, to.steps[0], length, outer}, 0);
    for (size_t i = 0; i < outer; ++i) {
      visit(kernels_.of_columns,
            Lines{from.data + i * from.steps[0], from.steps[1], to.data + i * to.steps[0],
                  to.steps[1], columns, length},
            i * columns);
    }
  }

  static const FoldKernels& best(const Task& task) {
    return task.call().kernels<ExtremeKernels>(DataType::float32).max;
  }

  void find_maxima(const Task& task, const Block& x, float* maxima) const {
    const FoldKernels& kernels = best(task);
    const size_t length = extent(x.box, 1);
    const size_t columns = extent(x.box, 2);
    const Lines lines{
        x.data,          x.steps[0], maxima, columns * sizeof(float), by_runs_ ? length : columns,
        extent(x.box, 0)};
    if (by_runs_) return kernels.runs(lines);
    for_each_pass({lines, length, x.steps[1]}, pass_taps(static_cast<int64_t>(x.steps[1])), false,
                  [&](const Rows& rows, size_t) { kernels.rows(rows); });
  }

  void exponentiate(const Block& x, const Block& powers, const float* maxima,
                    double* totals) const {
    std::fill_n(totals, lines_in(x) + sum_lanes, 0.0);
    for_each_matrix(x, powers, [&](const SoftmaxSteps& steps, const Lines& lines, size_t first) {
      steps.exponentiate(lines, maxima + first, factor_, totals + first);
    });
  }

  [[nodiscard]] const float* find_normalisers(const Task& task, size_t lines) const {
    auto* const normalisers = task.array<float>(normalisers_);
    kernels_.normalisers(task.array<double>(totals_), task.array<float>(maxima_), lines, logarithm_,
                         normalisers);
    return normalisers;
  }

  /// From the powers, or for the logarithm from the input.
  void finish(const Block& from, const Block& results, const float* maxima,
              const float* normalisers) const {
    for_each_matrix(from, results,
                    [&](const SoftmaxSteps& steps, const Lines& lines, size_t first) {
                      if (logarithm_)
                        steps.shift(lines, maxima + first, factor_, normalisers + first);
                      else
                        steps.scale(lines, normalisers + first);
                    });
  }

  const SoftmaxKernels& kernels_;
  DataType input_type_;
  DataType output_type_;
  float factor_;
  bool logarithm_;
  AxisTiling tiling_;
  bool is_narrow_;
  bool by_runs_;
  bool turns_;
  TensorAccess input_;
  TensorAccess output_;
  /// Whether the powers can wait for their total where the results go. If not, they are made twice.
  bool keeps_powers_;
  Slot maxima_;
  Slot normalisers_;
  Slot totals_;
  Slot floats_;
  Slot turned_;
  Slot spare_;
};

Status check_softmax(const Call& call, const Shape& input, const SoftmaxOptions& options,
                     size_t& axis) {
  POOLPACK_TRY(check_shape(call, "the input", input));
  POOLPACK_TRY(check_temperature(call, options.temperature));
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
  return plan_and_run<SoftmaxPlan>(call,
                                   SoftmaxJob{input, output, axis, options.temperature, logarithm});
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
  POOLPACK_REQUIRE_BUILT(softmax);
  return run_softmax("softmax", false, input, options, output, context);
}

Status log_softmax(const ConstTensor& input, const SoftmaxOptions& options, const Tensor& output,
                   const Context& context) {
  POOLPACK_REQUIRE_BUILT(log_softmax);
  return run_softmax("log_softmax", true, input, options, output, context);
}

}  // namespace poolpack

#ifdef POOLPACK_PENDING
#include "operators/base/checks.hpp"
#include "operators/reduction/top_k_job.hpp"
#include "operators/windows/drivers.hpp"
#include "poolpack/reduction.hpp"

namespace poolpack {
namespace {

using namespace detail;

Status find_top_shape(const Call& call, const Shape& input, const TopKOptions& options,
                      size_t& axis, Shape& output) {
  POOLPACK_TRY(check_shape(call, "the input", input));
  POOLPACK_TRY(check_axis(call, "axis", options.axis, input.size(), axis));
  if (options.k < 0 || options.k > input[axis]) {
    return call.value_error("k must be from 0 to {}, the size of axis {}, got {}",
                            {input[axis], axis, options.k});
  }
  output = input;
  output[axis] = options.k;
  return {};
}

Status find_top(const Call& call, const TopJob& job) {
  const Ranking& ranking = job.ranking;
  if (job.k == 1 && !ranking.ignored) {
    // That is arg_max or arg_min, but for a NaN, which here must lose to any smallest number.
    std::atomic<bool> found_nan = false;
    const bool nan_loses = ranking.order == Order::min && is_float(ranking.type);
    const WindowJob whole{
        .input = job.input,
        .geometry = job.geometry.simplified(call, job.input, {&job.values, &job.indices}),
        .ignored = ranking.ignored};
    POOLPACK_TRY(window_winners(call, whole, ranking.order,
                                {&job.values, job.indices, nan_loses ? &found_nan : nullptr}));
    if (!found_nan) return {};
  }

  const int64_t length = job.geometry[1].inputs;
  const int64_t columns = job.geometry[2].inputs;
  const int64_t longest = columns >= tuning::least_insertion_lines
                              ? tuning::longest_insertion_column
                              : tuning::longest_insertion_row;
  if (job.k <= int64_t{top_lines_limit} && length <= longest &&
      job.geometry[0].inputs * columns >= tuning::least_insertion_lines) {
    const Tiling tiling(call, job.geometry,
                        {.item = ranking.item,
                         .bytes = tuning::insertion_tile_bytes,
                         .run_bytes = tuning::insertion_run_bytes,
                         .chunk_taps = never_chunk});
    if (!tiling.chunked) return top_by_insertion(call, job, tiling);
  }
  return top_by_selection(call, job);
}

}  // namespace

Status top_k_shape(const Shape& input, const TopKOptions& options, Shape& output) {
  size_t axis = 0;
  return find_top_shape(Call("top_k_shape"), input, options, axis, output);
}

Status top_k(const ConstTensor& input, const TopKOptions& options, const Tensor& values,
             const Tensor& indices, const Context& context) {
  Call call("top_k", context);
  size_t axis = 0;
  Shape shape;
  const ConstTensor written = values;
  POOLPACK_TRY(check_input(call, "the input", input, value_types));
  POOLPACK_TRY(find_top_shape(call, input.shape, options, axis, shape));
  POOLPACK_TRY(check_output(call, "the output for values", values, result_type(input, values),
                            shape, {&input}));
  POOLPACK_TRY(check_output(call, "the output for indices", indices, DataType::int32, shape,
                            {&input, &written}));
  POOLPACK_TRY(call.start());
  if (element_count(shape) == 0) return {};

  Window window = Window::whole(input.shape[axis]);
  window.tap_weight = 1;
  const Ranking ranking(input.type, options.largest ? Order::max : Order::min,
                        ignored_bits(input.type, options.ignore));
  return find_top(call, {input, values, indices, Geometry::along(input.shape, axis, window),
                         options.k, ranking});
}

}  // namespace poolpack
#endif

#include "configs/search_kernels.hpp"
#include "operators/base/built.hpp"
#include "operators/base/checks.hpp"
#include "operators/reduction/top_k_job.hpp"
#include "operators/reduction/winners.hpp"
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

Status find_top(const Call& call, const TopJob& job, size_t axis) {
  const Ranking& ranking = job.ranking;
  if (job.k == 1 && !ranking.ignored && !ranking.nans_rank_last() &&
      job.values.type == ranking.type)
    return find_axis_winners(call,
                             {job.input, 1U << axis, ranking.order, {}, job.indices, &job.values});

  const Box& whole = job.axes.whole;
  const bool has_columns = whole[2].end >= call.lanes(sizeof(uint32_t));
  const int64_t longest =
      has_columns ? tuning::longest_insertion_column : tuning::longest_insertion_row;
  if (job.k <= int64_t{top_lines_limit} && whole[1].end <= longest &&
      whole[0].end * whole[2].end >= 4)
    return top_by_insertion(call, job);
  return top_by_selection(call, job);
}

}  // namespace

Status top_k_shape(const Shape& input, const TopKOptions& options, Shape& output) {
  size_t axis = 0;
  return find_top_shape(Call("top_k_shape"), input, options, axis, output);
}

Status top_k(const ConstTensor& input, const TopKOptions& options, const Tensor& values,
             const Tensor& indices, const Context& context) {
  POOLPACK_REQUIRE_BUILT(top_k);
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

  const Ranking ranking(input.type, options.largest ? Order::max : Order::min,
                        ignored_bits(input.type, options.ignore));
  return find_top(
      call, {input, values, indices, JoinedAxes::around(input.shape, axis), options.k, ranking},
      axis);
}

}  // namespace poolpack

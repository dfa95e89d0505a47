// The public poolings: their checks, and the choice of a plan.
#include <cmath>

#include "configs/alpha_kernels.hpp"
#include "operators/base/built.hpp"
#include "operators/geometry/options.hpp"
#include "operators/pooling/winners.hpp"
#include "operators/windows/footprint.hpp"
#include "poolpack/pooling.hpp"

namespace poolpack {
namespace {

using namespace detail;

enum class Pool : uint8_t { max, min, average, sum, l2 };

Status check_clamp(const Call& call, DataType type, const Clamp& clamp) {
  if (!(clamp.low <= clamp.high))
    return call.value_error("clamp is [{}, {}]; it needs two numbers, the lower first",
                            {clamp.low, clamp.high});
  POOLPACK_TRY(check_value(call, "clamp", type, clamp.low));
  return check_value(call, "clamp", type, clamp.high);
}

Status check_alpha(const Call& call, const ConstTensor& input, const Spatial& spatial,
                   const PoolOptions& options, const Tensor& output) {
  if (options.ignore) return call.type_error("alpha does not go with ignore; give one of them");
  if (input.type == DataType::uint8 && output.type != input.type)
    return call.type_error("alpha gives uint8, and does not go with a result of {}",
                           {name_of(output.type)});
  if (input.type == DataType::uint8 && spatial.channels_last &&
      input.shape[input.shape.size() - 1] == int64_t{rgba_channels})
    return {};
  return call.type_error(
      "alpha needs four channels of uint8, channels last, but the input is {} of the shape {}{}",
      {name_of(input.type), input.shape, spatial.channels_last ? "" : ", not channels last"});
}

Takes options_of(Pool pool) {
  if (pool == Pool::sum) return {.footprint = true};
  if (pool == Pool::l2) return {.ignore = false, .count_padding = true};
  return {.footprint = true, .clamp = true, .count_padding = true, .alpha = pool == Pool::average};
}

TypeSet result_types(Pool pool, DataType input) {
  if (pool != Pool::sum && pool != Pool::average) return {input};
  const bool keeps_type = pool == Pool::average && (is_float(input) || has_exact_sums(input));
  return keeps_type ? wide_float_types.with(input) : wide_float_types;
}

/// Whether a border adds to each box only copies of elements that it has anyway.
bool only_repeats_taps(const Spatial& spatial) {
  if (spatial.border == Border::wrap) return false;
  return std::ranges::all_of(
      std::span(spatial.windows.data(), spatial.count), [&](const Window& window) {
        const int64_t overhang =
            std::max(window.before, window.reach({0, window.outputs}).end - window.inputs);
        const int64_t copied = spatial.border == Border::edge
                                   ? 1
                                   : overhang + (spatial.border == Border::mirror ? 1 : 0);
        return overhang <= 0 || (window.dilation == 1 && overhang + copied <= window.size);
      });
}

/// For a call in which no window has enough taps.
class BlankPlan final : public Plan {
 public:
  BlankPlan(const Call& call, const PoolJob& job, const Tensor* indices)
      : no_result_(job.no_result), values_(call, job.output, job.whole, job.live) {
    values_.stage(*this, Box::of(1, {}));
    if (indices != nullptr)
      indices_.emplace(call, *indices, job.whole, job.live).stage(*this, Box::of(1, {}));
  }

 private:
  Status run(const Task& task) const override {
    values_.fill_margins(task, no_result_);
    if (indices_) indices_->fill_margins(task, no_index);
    return {};
  }

  uint64_t no_result_;
  PoolOutput values_;
  std::optional<PoolOutput> indices_;
};

/// Its geometry lacks the outputs at the ends of an axis that have no tap. If no window has enough,
/// none is live.
PoolJob make_job(const ConstTensor& input, const Spatial& spatial, const PoolOptions& options,
                 uint64_t no_result, const Tensor& output) {
  PoolJob job{.input = input,
              .output = output,
              .geometry = spatial.geometry(),
              .clamp = options.clamp,
              .ignored = ignored_bits(input.type, options.ignore),
              .min_count = options.min_count,
              .no_result = no_result,
              .counts_padding = options.count_padding};
  if (!options.min_count) return job;
  for (const size_t axis : axes::spatial) job.live[axis] = job.geometry[axis].inhabited();
  if (job.live.empty() || *options.min_count > job.geometry.most_taps())
    job.live = Box::of(axes::count, {});
  else
    job.geometry = job.geometry.cropped(job.live);
  return job;
}

Status run_job(const Call& call, Pool pool, const PoolJob& job, bool alpha) {
  if (pool == Pool::l2) return pool_norms(call, job);
  if (pool == Pool::sum) return pool_sums(call, job);
  if (pool == Pool::average) return (alpha ? pool_averages_with_alpha : pool_averages)(call, job);
  return pool_extremes(call, job, pool == Pool::max ? Order::max : Order::min);
}

Status pool_windows(Call& call, Pool pool, const ConstTensor& input, Spatial& spatial,
                    const PoolOptions& options, const Tensor& output) {
  POOLPACK_TRY(check_input(call, "the input", input,
                           pool == Pool::l2 ? narrow_float_types : value_types, spatial.slices()));
  POOLPACK_TRY(refuse_options(call, options, options_of(pool)));
  POOLPACK_TRY(check_type(call, "the output", output.type, result_types(pool, input.type)));
  if (options.alpha) POOLPACK_TRY(check_alpha(call, input, spatial, options, output));
  if (options.clamp) POOLPACK_TRY(check_clamp(call, output.type, *options.clamp));
  uint64_t no_result = encode(output.type, pool == Pool::sum ? std::nan("") : 0);
  if (pool != Pool::sum)
    POOLPACK_TRY(find_no_result(call, options, input.type, output.type, no_result));
  POOLPACK_TRY(check_output(call, "the output", output, output.type, spatial.output_shape(),
                            {&input}, spatial.slices()));
  POOLPACK_TRY(call.start());
  FootprintTaps footprint;
  POOLPACK_TRY(footprint.read(call, spatial, options, output));
  if (element_count(output.shape) == 0) return {};

  const bool is_extreme = pool == Pool::max || pool == Pool::min;
  if (spatial.border != Border::none && is_extreme && footprint.taps() == nullptr &&
      !options.min_count && only_repeats_taps(spatial))
    spatial.border = Border::none;
  PoolJob job = make_job(input, spatial, options, no_result, output);
  if (job.live.empty()) return plan_and_run<BlankPlan>(call, job, nullptr);
  std::optional<TapSet> taps;
  if (footprint.taps() != nullptr) {
    job.taps = &taps.emplace(footprint.taps()->on(job.geometry));
  } else if (job.live.contains(job.whole)) {
    job.geometry = job.geometry.simplified();
    job.live = job.whole = job.geometry.outputs();
  }
  return run_job(call, pool, job, options.alpha);
}

Status run_windows(const char* name, Pool pool, const ConstTensor& input,
                   const PoolOptions& options, const Tensor& output, const Context& context) {
  Call call(name, context);
  Spatial spatial;
  POOLPACK_TRY(find_windows(call, input.shape, options, spatial));
  return pool_windows(call, pool, input, spatial, options, output);
}

Status find_buckets(const Call& call, const Shape& input, const AdaptivePoolOptions& options,
                    Spatial& spatial) {
  POOLPACK_TRY(spatial.find(call, input, "output_size", options.output_size, options.layout));
  for (size_t i = 0; i < spatial.count; ++i) {
    if (spatial.size(i) == 0)
      return call.value_error("the input has the shape {}; its spatial axes must not be empty",
                              {input});
    spatial.windows[i] = Window::buckets(spatial.size(i), options.output_size[i]);
  }
  return check_shape(call, "the result", spatial.output_shape());
}

Status run_buckets(const char* name, Pool pool, const ConstTensor& input,
                   const AdaptivePoolOptions& options, const Tensor& output,
                   const Context& context) {
  Call call(name, context);
  Spatial spatial;
  POOLPACK_TRY(find_buckets(call, input.shape, options, spatial));
  return pool_windows(call, pool, input, spatial,
                      {.ignore = options.ignore, .alpha = options.alpha}, output);
}

Status arg_pool(const char* name, Order order, const ConstTensor& input, const PoolOptions& options,
                const Tensor& values, const Tensor& indices, const Context& context) {
  Call call(name, context);
  Spatial spatial;
  POOLPACK_TRY(find_windows(call, input.shape, options, spatial));
  POOLPACK_TRY(refuse_options(call, options, {.border = false, .count_padding = true}));
  const Slices slices = spatial.slices();
  const Shape shape = spatial.output_shape();
  const ConstTensor written = values;
  POOLPACK_TRY(check_input(call, "the input", input, value_types, slices));
  POOLPACK_TRY(
      check_output(call, "the output for values", values, input.type, shape, {&input}, slices));
  POOLPACK_TRY(check_output(call, "the output for indices", indices, DataType::int32, shape,
                            {&input, &written}, slices));
  uint64_t no_result = 0;
  POOLPACK_TRY(find_no_result(call, options, input.type, input.type, no_result));
  POOLPACK_TRY(call.start());
  if (element_count(shape) == 0) return {};

  const PoolJob job = make_job(input, spatial, options, no_result, values);
  if (job.live.empty()) return plan_and_run<BlankPlan>(call, job, &indices);
  return pool_winners(call, {job, indices, order, {job.geometry, options.indexing}});
}

}  // namespace

Status pool_shape(const Shape& input, const PoolOptions& options, Shape& output) {
  Spatial spatial;
  POOLPACK_TRY(find_windows(Call("pool_shape"), input, options, spatial));
  output = spatial.output_shape();
  return {};
}

Status max_pool(const ConstTensor& input, const PoolOptions& options, const Tensor& output,
                const Context& context) {
  POOLPACK_REQUIRE_BUILT(max_pool);
  return run_windows("max_pool", Pool::max, input, options, output, context);
}

Status min_pool(const ConstTensor& input, const PoolOptions& options, const Tensor& output,
                const Context& context) {
  POOLPACK_REQUIRE_BUILT(min_pool);
  return run_windows("min_pool", Pool::min, input, options, output, context);
}

Status average_pool(const ConstTensor& input, const PoolOptions& options, const Tensor& output,
                    const Context& context) {
  POOLPACK_REQUIRE_BUILT(average_pool);
  return run_windows("average_pool", Pool::average, input, options, output, context);
}

Status sum_pool(const ConstTensor& input, const PoolOptions& options, const Tensor& output,
                const Context& context) {
  POOLPACK_REQUIRE_BUILT(sum_pool);
  return run_windows("sum_pool", Pool::sum, input, options, output, context);
}

Status l2_pool(const ConstTensor& input, const PoolOptions& options, const Tensor& output,
               const Context& context) {
  POOLPACK_REQUIRE_BUILT(l2_pool);
  return run_windows("l2_pool", Pool::l2, input, options, output, context);
}

Status adaptive_pool_shape(const Shape& input, const AdaptivePoolOptions& options, Shape& output) {
  Spatial spatial;
  POOLPACK_TRY(find_buckets(Call("adaptive_pool_shape"), input, options, spatial));
  output = spatial.output_shape();
  return {};
}

Status adaptive_max_pool(const ConstTensor& input, const AdaptivePoolOptions& options,
                         const Tensor& output, const Context& context) {
  POOLPACK_REQUIRE_BUILT(adaptive_max_pool);
  return run_buckets("adaptive_max_pool", Pool::max, input, options, output, context);
}

Status adaptive_min_pool(const ConstTensor& input, const AdaptivePoolOptions& options,
                         const Tensor& output, const Context& context) {
  POOLPACK_REQUIRE_BUILT(adaptive_min_pool);
  return run_buckets("adaptive_min_pool", Pool::min, input, options, output, context);
}

Status adaptive_average_pool(const ConstTensor& input, const AdaptivePoolOptions& options,
                             const Tensor& output, const Context& context) {
  POOLPACK_REQUIRE_BUILT(adaptive_average_pool);
  return run_buckets("adaptive_average_pool", Pool::average, input, options, output, context);
}

Status arg_max_pool(const ConstTensor& input, const PoolOptions& options, const Tensor& values,
                    const Tensor& indices, const Context& context) {
  POOLPACK_REQUIRE_BUILT(arg_max_pool);
  return arg_pool("arg_max_pool", Order::max, input, options, values, indices, context);
}

Status arg_min_pool(const ConstTensor& input, const PoolOptions& options, const Tensor& values,
                    const Tensor& indices, const Context& context) {
  POOLPACK_REQUIRE_BUILT(arg_min_pool);
  return arg_pool("arg_min_pool", Order::min, input, options, values, indices, context);
}

}  // namespace poolpack

#include <cmath>

#include "operators/axes/constant_plan.hpp"
#include "operators/base/built.hpp"
#include "operators/base/checks.hpp"
#include "operators/base/element_bits.hpp"
#include "operators/reduction/envelope_job.hpp"
#include "poolpack/reduction.hpp"

namespace poolpack {
namespace {

using namespace detail;

Status check_edges(const Call& call, std::span<const int64_t> edges, int64_t length) {
  if (edges.size() < 2) return call.value_error("edges has 1 entry; it needs at least 2");
  for (size_t i = 0; i < edges.size(); ++i) {
    if (edges[i] < 0 || edges[i] > length) {
      return call.value_error("edges[{}] is {}; it must lie between 0 and the axis's length, {}",
                              {i, edges[i], length});
    }
    if (i != 0 && edges[i] < edges[i - 1]) {
      return call.value_error("edges[{}] is {}, after {}; edges must never fall",
                              {i, edges[i], edges[i - 1]});
    }
  }
  return {};
}

struct BucketedAxis {
  Status find(const Call& call, const Shape& input, const EnvelopeOptions& options) {
    POOLPACK_TRY(check_shape(call, "the input", input));
    const int ways =
        (options.buckets ? 1 : 0) + (options.bucket_size ? 1 : 0) + (options.edges.empty() ? 0 : 1);
    if (ways != 1) {
      return call.type_error("it needs either buckets or bucket_size or edges, but got {}",
                             {ways == 0 ? "none" : "more than one"});
    }
    const int64_t amount = options.buckets.value_or(options.bucket_size.value_or(1));
    POOLPACK_TRY(check_range(call, options.buckets ? "buckets" : "bucket_size", {amount}, 1));
    POOLPACK_TRY(check_axis(call, "axis", options.axis, input.size(), axis));
    const int64_t length = partition.length = input[axis];
    if (options.buckets) {
      partition.count = amount;
    } else if (options.bucket_size) {
      partition.count = divide_up(length, amount);
      partition.size = amount;
    } else {
      POOLPACK_TRY(check_edges(call, options.edges, length));
      partition.count = std::ssize(options.edges) - 1;
      partition.edges = options.edges;
    }
    shape = input;
    shape[axis] = partition.count;
    return check_shape(call, "the result", shape);
  }

  size_t axis = 0;
  Partition partition;
  Shape shape;
};

DataType type_of_output(size_t output, DataType input) {
  if (output <= EnvelopeJob::max) return input;
  const bool is_statistic = output == EnvelopeJob::mean || output == EnvelopeJob::rms;
  return is_statistic ? statistic_type(input) : DataType::int32;
}

Status check_outputs(const Call& call, const ConstTensor& input, const Shape& shape,
                     const EnvelopeJob::Outputs& outputs) {
  static constexpr std::array<const char*, EnvelopeJob::output_count> names{
      "the output for min",         "the output for max",  "the output for min_indices",
      "the output for max_indices", "the output for mean", "the output for rms",
      "the output for count"};
  if ((outputs[EnvelopeJob::min_indices] == nullptr) !=
      (outputs[EnvelopeJob::max_indices] == nullptr))
    return call.type_error("min_indices and max_indices go together; give both or neither");
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i] == nullptr) continue;
    POOLPACK_TRY(
        check_output(call, names[i], *outputs[i], type_of_output(i, input.type), shape, {&input}));
    for (const Tensor* const other : std::span(outputs).first(i)) {
      if (other != nullptr) POOLPACK_TRY(check_apart(call, names[i], *outputs[i], *other));
    }
  }
  return {};
}

Status fill_with_empty_buckets(const Call& call, const EnvelopeJob& job) {
  const DataType type = job.input.type;
  const uint64_t nan = encode(statistic_type(type), std::nan(""));
  const ConstantPlan::Values empty{job.ignored.value_or(identity_of(type, Order::min)),
                                   job.ignored.value_or(identity_of(type, Order::max)),
                                   UINT32_MAX,
                                   UINT32_MAX,
                                   nan,
                                   nan,
                                   0};
  std::array<Tensor, EnvelopeJob::output_count> wanted;
  ConstantPlan::Values values{};
  size_t count = 0;
  for (size_t i = 0; i < job.outputs.size(); ++i) {
    if (job.outputs[i] == nullptr) continue;
    wanted[count] = *job.outputs[i];
    values[count++] = empty[i];
  }
  return plan_and_run<ConstantPlan>(call, std::span(wanted).first(count), values);
}

Status run_envelope(const char* name, const ConstTensor& input, const EnvelopeOptions& options,
                    const EnvelopeJob::Outputs& outputs, const Context& context) {
  Call call(name, context);
  BucketedAxis buckets;
  POOLPACK_TRY(check_input(call, "the input", input, value_types));
  POOLPACK_TRY(buckets.find(call, input.shape, options));
  POOLPACK_TRY(check_outputs(call, input, buckets.shape, outputs));
  POOLPACK_TRY(call.start());
  if (element_count(buckets.shape) == 0) return {};

  const EnvelopeJob job{input, buckets.axis, buckets.partition,
                        ignored_bits(input.type, options.ignore), outputs};
  if (job.buckets.length == 0) return fill_with_empty_buckets(call, job);
  return is_one_batch(call, job) ? envelope_of_one_batch(call, job) : envelope_of_tiles(call, job);
}

}  // namespace

Status envelope_shape(const Shape& input, const EnvelopeOptions& options, Shape& output) {
  BucketedAxis buckets;
  POOLPACK_TRY(buckets.find(Call("envelope_shape"), input, options));
  output = buckets.shape;
  return {};
}

Status envelope(const ConstTensor& input, const EnvelopeOptions& options, const Tensor& min,
                const Tensor& max, const Context& context) {
  POOLPACK_REQUIRE_BUILT(envelope);
  return run_envelope("envelope", input, options, {&min, &max}, context);
}

Status arg_envelope(const ConstTensor& input, const EnvelopeOptions& options, const Tensor& min,
                    const Tensor& max, const Tensor& min_indices, const Tensor& max_indices,
                    const Context& context) {
  POOLPACK_REQUIRE_BUILT(envelope);
  return run_envelope("arg_envelope", input, options, {&min, &max, &min_indices, &max_indices},
                      context);
}

Status envelope_statistics(const ConstTensor& input, const EnvelopeOptions& options,
                           const EnvelopeOutputs& outputs, const Context& context) {
  POOLPACK_REQUIRE_BUILT(envelope);
  const auto given = [](const std::optional<Tensor>& output) {
    return output ? &*output : nullptr;
  };
  return run_envelope(
      "envelope_statistics", input, options,
      {&outputs.min, &outputs.max, given(outputs.min_indices), given(outputs.max_indices),
       given(outputs.mean), given(outputs.rms), given(outputs.count)},
      context);
}

}  // namespace poolpack

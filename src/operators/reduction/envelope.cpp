#include "operators/base/checks.hpp"
#include "operators/base/element_bits.hpp"
#include "operators/reduction/buckets.hpp"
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

Status check_envelope(const Call& call, const ConstTensor& input, const EnvelopeOptions& options,
                      const Tensor& min, const Tensor& max, BucketedAxis& buckets) {
  const ConstTensor written = min;
  POOLPACK_TRY(check_input(call, "the input", input, value_types));
  POOLPACK_TRY(buckets.find(call, input.shape, options));
  POOLPACK_TRY(check_output(call, "the output for min", min, input.type, buckets.shape, {&input}));
  return check_output(call, "the output for max", max, input.type, buckets.shape,
                      {&input, &written});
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
  Call call("envelope", context);
  BucketedAxis buckets;
  POOLPACK_TRY(check_envelope(call, input, options, min, max, buckets));
  POOLPACK_TRY(call.start());
  if (element_count(buckets.shape) == 0) return {};

  const std::array outputs{min, max};
  return find_envelope(call, {input, buckets.axis, buckets.partition,
                              ignored_bits(input.type, options.ignore), outputs});
}

Status arg_envelope(const ConstTensor& input, const EnvelopeOptions& options, const Tensor& min,
                    const Tensor& max, const Tensor& min_indices, const Tensor& max_indices,
                    const Context& context) {
  Call call("arg_envelope", context);
  BucketedAxis buckets;
  const std::array<ConstTensor, 3> written{min, max, min_indices};
  POOLPACK_TRY(check_envelope(call, input, options, min, max, buckets));
  POOLPACK_TRY(check_output(call, "the output for min_indices", min_indices, DataType::int32,
                            buckets.shape, {&input, written.data(), &written[1]}));
  POOLPACK_TRY(check_output(call, "the output for max_indices", max_indices, DataType::int32,
                            buckets.shape, {&input, written.data(), &written[1], &written[2]}));
  POOLPACK_TRY(call.start());
  if (element_count(buckets.shape) == 0) return {};

  const std::array outputs{min, max, min_indices, max_indices};
  return find_envelope(call, {input, buckets.axis, buckets.partition,
                              ignored_bits(input.type, options.ignore), outputs});
}

}  // namespace poolpack

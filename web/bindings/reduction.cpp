#include "poolpack/reduction.hpp"

#include "exports.hpp"
#include "short_way.hpp"

namespace poolpack::web {
namespace {

bool keep_dims() { return Arguments::choice<bool>("keepDims"); }
int64_t axis_or_last() { return Arguments::integer("axis").value_or(-1); }
double temperature() { return Arguments::number("temperature").value_or(1); }

Status reduce(Arguments& given, decltype(reduce_max) compute) {
  ReduceOptions options{.axes = Arguments::integers("axes"),
                        .keep_dims = keep_dims(),
                        .ignore = ignore(),
                        .ddof = Arguments::integer("ddof"),
                        .q = Arguments::number("q"),
                        .method = method()};
  if (Arguments::has_extra()) options.mask = given.operand(extra_slot);
  return run(given, options, reduce_shape, compute);
}

Status arg_reduce(Arguments& given, decltype(arg_max) compute) {
  const ArgOptions options{
      .axis = Arguments::integer("axis"), .keep_dims = keep_dims(), .ignore = ignore()};
  return run(given, options, arg_shape, compute);
}

template <detail::Order order>
ShortWay to_extreme(bool is_checked) {
  return ShortWay::to_extreme(is_checked, order);
}
template <detail::Order order>
ShortWay to_position(bool is_checked) {
  return ShortWay::to_position(is_checked, order);
}

Status normalise(Arguments& given, decltype(softmax) compute) {
  const SoftmaxOptions options{.axis = axis_or_last(), .temperature = temperature()};
  return run(given, options, softmax_shape, compute);
}

Status rank(Arguments& given, decltype(top_k) compute) {
  const TopKOptions options{.k = Arguments::integer("k").value_or(1),
                            .axis = axis_or_last(),
                            .largest = largest(),
                            .ignore = ignore()};
  return run(given, options, top_k_shape, compute);
}

Status find_nucleus(Arguments& given, decltype(top_p) compute) {
  const TopPOptions options{.p = Arguments::number("p").value_or(1),
                            .k = Arguments::integer("k"),
                            .temperature = temperature(),
                            .ignore = ignore()};
  Nucleus nucleus;
  POOLPACK_TRY(compute(given.operand(input_slot), options, nucleus, context()));
  given.hand_over(0, nucleus.values());
  given.hand_over(1, nucleus.indices());
  return {};
}

Status bucket(Arguments& given, decltype(envelope_statistics) compute) {
  EnvelopeOptions options{.buckets = Arguments::integer("buckets"),
                          .bucket_size = Arguments::integer("bucketSize"),
                          .axis = axis_or_last(),
                          .ignore = ignore()};
  POOLPACK_TRY(given.long_list(options.edges));
  const ConstTensor input = given.operand(input_slot);
  Shape shape;
  POOLPACK_TRY(envelope_shape(input.shape, options, shape));
  // The results that are asked for take the next slots.
  size_t which = 2;
  const auto result_if = [&](Key key) -> std::optional<Tensor> {
    if (!Arguments::choice<bool>(key)) return std::nullopt;
    return given.result(which++, shape);
  };
  const EnvelopeOutputs outputs{.min = given.result(0, shape),
                                .max = given.result(1, shape),
                                .min_indices = result_if("indices"),
                                .max_indices = result_if("indices"),
                                .mean = result_if("mean"),
                                .rms = result_if("rms"),
                                .count = result_if("count")};
  return compute(input, options, outputs, context());
}

}  // namespace

EMSCRIPTEN_BINDINGS(reduction) {
  using detail::Order;
  offer<"reduceMax", reduce, reduce_max, to_extreme<Order::max>>();
  offer<"reduceMin", reduce, reduce_min, to_extreme<Order::min>>();
  offer<"reduceMean", reduce, reduce_mean, ShortWay::to_mean>();
  offer<"reduceSum", reduce, reduce_sum, ShortWay::to_sum>();
  offer<"reduceVariance", reduce, reduce_variance>();
  offer<"reduceStd", reduce, reduce_std>();
  offer<"reduceMedian", reduce, reduce_median>();
  offer<"reduceQuantile", reduce, reduce_quantile>();
  offer<"argMax", arg_reduce, arg_max, to_position<Order::max>>();
  offer<"argMin", arg_reduce, arg_min, to_position<Order::min>>();
  offer<"topK", rank, top_k>();
  offer<"topP", find_nucleus, top_p>();
  offer<"softmax", normalise, softmax>();
  offer<"logSoftmax", normalise, log_softmax>();
  offer<"envelope", bucket, envelope_statistics>();
}

}  // namespace poolpack::web

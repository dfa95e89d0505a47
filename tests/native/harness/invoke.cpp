#include "harness/invoke.hpp"

namespace poolpack::test {
namespace {

FillValue paint_of(const Case& call) {
  return call.colour.empty() ? FillValue(call.value) : FillValue(call.colour);
}

/// The options of every operator.
struct Options {
  Options(const Case& call, const Operands& operands)
      : pool(call.pool),
        morphology{pool.window, pool.dilations, pool.footprint, pool.layout, pool.ignore},
        adaptive{call.size, pool.layout, pool.ignore, pool.alpha},
        unpool{call.size, pool, call.value},
        reduce{call.axes, call.keep_dims, operands.second, pool.ignore,
               pool.ddof, pool.q,         pool.method},
        arg{call.axis, call.keep_dims, pool.ignore},
        top{call.k, call.axis.value_or(-1), call.largest, pool.ignore},
        soft{top.axis, call.temperature},
        nucleus{call.p, call.limit, call.temperature, pool.ignore},
        buckets{call.buckets, call.bucket_size, top.axis, pool.ignore, call.edges},
        peaks{pool.window, pool.layout,   call.threshold.value_or(PeakOptions{}.threshold),
              call.limit,  call.plateaus, call.largest,
              pool.ignore},
        labels{call.size,   pool.layout,    call.align_corners,
               call.labels, call.threshold, call.background},
        box{paint_of(call), call.start, call.size},
        border{call.padding, paint_of(call), pool.border} {
    if (operands.second) morphology.footprint = pool.footprint = *operands.second;
  }

  PoolOptions pool;
  MorphologyOptions morphology;
  AdaptivePoolOptions adaptive;
  UnpoolOptions unpool;
  ReduceOptions reduce;
  ArgOptions arg;
  TopKOptions top;
  SoftmaxOptions soft;
  TopPOptions nucleus;
  EnvelopeOptions buckets;
  PeakOptions peaks;
  LabelMapOptions labels;
  FillOptions box;
  PadOptions border;
};

std::vector<DataType> envelope_types(const Case& call) {
  std::vector<DataType> types(2, call.value_type());
  if (call.with_indices) types.resize(4, DataType::int32);
  if (call.with_mean) types.push_back(statistic_type(call.input.type()));
  if (call.with_rms) types.push_back(statistic_type(call.input.type()));
  if (call.with_count) types.push_back(DataType::int32);
  return types;
}

Status invoke_envelope(const Case& call, const Operands& operands, const EnvelopeOptions& options,
                       const Context& context) {
  const ConstTensor in = operands.input;
  const auto& out = operands.outputs;
  if (!call.with_mean && !call.with_rms && !call.with_count) {
    return call.with_indices ? arg_envelope(in, options, out[0], out[1], out[2], out[3], context)
                             : envelope(in, options, out[0], out[1], context);
  }
  size_t used = 2;
  const auto next_if = [&](bool wanted) {
    return wanted ? std::optional(out[used++]) : std::nullopt;
  };
  return envelope_statistics(
      in, options,
      {out[0], out[1], next_if(call.with_indices), next_if(call.with_indices),
       next_if(call.with_mean), next_if(call.with_rms), next_if(call.with_count)},
      context);
}

}  // namespace

std::vector<DataType> output_types(const Case& call) {
  const DataType values = call.value_type();
  switch (call.op) {
    case Operator::fill:
    case Operator::find_peaks:
    case Operator::top_p:
      return {};
    case Operator::arg_max:
    case Operator::arg_min:
    case Operator::label_map:
      return {call.index_type()};
    case Operator::arg_max_pool:
    case Operator::arg_min_pool:
    case Operator::top_k:
      return {values, DataType::int32};
    case Operator::envelope:
      return envelope_types(call);
    default:
      return {values};
  }
}

Status output_shape(const Case& call, const Operands& operands, Shape& shape) {
  const Options options(call, operands);
  const Shape& input = operands.input.shape;
  const Operator op = call.op;
  if (is_pool(op)) return pool_shape(input, options.pool, shape);
  if (is_morphology(op)) return morphology_shape(input, options.morphology, shape);
  if (op <= Operator::adaptive_average_pool) {
    return adaptive_pool_shape(input, options.adaptive, shape);
  }
  if (op == Operator::max_unpool) return max_unpool_shape(input, options.unpool, shape);
  if (is_reduction(op)) return reduce_shape(input, options.reduce, shape);
  if (op <= Operator::arg_min) return arg_shape(input, options.arg, shape);
  if (op == Operator::top_k) return top_k_shape(input, options.top, shape);
  if (op <= Operator::log_softmax) return softmax_shape(input, options.soft, shape);
  if (op == Operator::envelope) return envelope_shape(input, options.buckets, shape);
  if (op == Operator::label_map) return label_map_shape(input, options.labels, shape);
  if (op == Operator::pad) return pad_shape(input, options.border, shape);
  return {};
}

Status invoke(const Case& call, const Operands& operands, OwnedResults& owned,
              const Context& context) {
  const Options options(call, operands);
  const ConstTensor in = operands.input;
  const Tensor& out = operands.outputs[0];
  const Tensor& other_out = operands.outputs[1];
  switch (call.op) {
    case Operator::max_pool:
      return max_pool(in, options.pool, out, context);
    case Operator::min_pool:
      return min_pool(in, options.pool, out, context);
    case Operator::average_pool:
      return average_pool(in, options.pool, out, context);
    case Operator::l2_pool:
      return l2_pool(in, options.pool, out, context);
    case Operator::arg_max_pool:
      return arg_max_pool(in, options.pool, out, other_out, context);
    case Operator::arg_min_pool:
      return arg_min_pool(in, options.pool, out, other_out, context);
    case Operator::sum_pool:
      return sum_pool(in, options.pool, out, context);
    case Operator::variance_pool:
      return variance_pool(in, options.pool, out, context);
    case Operator::std_pool:
      return std_pool(in, options.pool, out, context);
    case Operator::median_pool:
      return median_pool(in, options.pool, out, context);
    case Operator::quantile_pool:
      return quantile_pool(in, options.pool, out, context);
    case Operator::mode_pool:
      return mode_pool(in, options.pool, out, context);
    case Operator::opening:
      return opening(in, options.morphology, out, context);
    case Operator::closing:
      return closing(in, options.morphology, out, context);
    case Operator::adaptive_max_pool:
      return adaptive_max_pool(in, options.adaptive, out, context);
    case Operator::adaptive_min_pool:
      return adaptive_min_pool(in, options.adaptive, out, context);
    case Operator::adaptive_average_pool:
      return adaptive_average_pool(in, options.adaptive, out, context);
    case Operator::max_unpool:
      return max_unpool(in, operands.second.value_or(ConstTensor{}), options.unpool, out, context);
    case Operator::reduce_max:
      return reduce_max(in, options.reduce, out, context);
    case Operator::reduce_min:
      return reduce_min(in, options.reduce, out, context);
    case Operator::reduce_mean:
      return reduce_mean(in, options.reduce, out, context);
    case Operator::reduce_sum:
      return reduce_sum(in, options.reduce, out, context);
    case Operator::reduce_variance:
      return reduce_variance(in, options.reduce, out, context);
    case Operator::reduce_std:
      return reduce_std(in, options.reduce, out, context);
    case Operator::reduce_median:
      return reduce_median(in, options.reduce, out, context);
    case Operator::reduce_quantile:
      return reduce_quantile(in, options.reduce, out, context);
    case Operator::arg_max:
      return arg_max(in, options.arg, out, context);
    case Operator::arg_min:
      return arg_min(in, options.arg, out, context);
    case Operator::top_k:
      return top_k(in, options.top, out, other_out, context);
    case Operator::softmax:
      return softmax(in, options.soft, out, context);
    case Operator::log_softmax:
      return log_softmax(in, options.soft, out, context);
    case Operator::top_p:
      return top_p(in, options.nucleus, owned.nucleus, context);
    case Operator::envelope:
      return invoke_envelope(call, operands, options.buckets, context);
    case Operator::find_peaks:
      return find_peaks(in, options.peaks, owned.peaks, context);
    case Operator::label_map:
      return label_map(in, options.labels, out, context);
    case Operator::fill:
      return fill(operands.input, options.box, context);
    default:
      return pad(in, options.border, out, context);
  }
}

}  // namespace poolpack::test

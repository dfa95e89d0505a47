#include <cstring>
#include <memory>
#include <stdexcept>

#include "entrants.hpp"

namespace poolpack::bench {
namespace {

void require(const Status& status) {
  if (!status.ok()) throw std::runtime_error(status.message());
}

PoolOptions pool_options(const Job& job, Layout layout) {
  return {.window = job.window,
          .strides = job.strides,
          .dilations = job.dilations,
          .padding = job.padding,
          .layout = layout};
}

/// Binds an operator to its arguments, and to one new output for each of `types`.
template <class Options, class... Types>
Attempt bind_operator(auto* compute, Status (*shape_of)(const Shape&, const Options&, Shape&),
                      const Array& input, const Options& options, const Context& context,
                      Types... types) {
  Shape shape;
  require(shape_of(input.shape, options, shape));
  return [&](const auto&... outputs) {
    return Attempt{.run = [=] { require(compute(input, options, outputs..., context)); },
                   .outputs = [=] { return Outputs{outputs...}; }};
  }(Array(types, shape)...);
}

Array copy_of(const ConstTensor& tensor) {
  Array copy(tensor.type, tensor.shape);
  std::memcpy(copy.data, tensor.data, copy.bytes());
  return copy;
}

Attempt bind_find_peaks(const Job& job, const Array& input, const Context& context) {
  const PeakOptions options{.window = job.window, .layout = job.layout, .limit = job.limit};
  const auto peaks = std::make_shared<Peaks>();
  return {
      .run = [=] { require(find_peaks(input, options, *peaks, context)); },
      .outputs = [=] { return Outputs{copy_of(peaks->values()), copy_of(peaks->coordinates())}; }};
}

}  // namespace

Shape pooled_shape(const Job& job, const Shape& input, Layout layout) {
  Shape output;
  require(pool_shape(input, pool_options(job, layout), output));
  return output;
}

Attempt poolpack_attempt(const Job& job, const Array& input, const Context& context) {
  const auto bind = [&](auto* compute, auto* shape_of, const auto& options, auto... types) {
    return bind_operator(compute, shape_of, input, options, context, types...);
  };
  const PoolOptions pool = pool_options(job, job.layout);
  const ReduceOptions reduce{.axes = {job.axis}};
  const DataType value = job.type;
  const DataType index = DataType::int32;
  switch (job.op) {
    case Operator::max_pool:
      return bind(max_pool, pool_shape, pool, value);
    case Operator::min_pool:
      return bind(min_pool, pool_shape, pool, value);
    case Operator::average_pool:
      return bind(average_pool, pool_shape, pool, value);
    case Operator::arg_max_pool:
      return bind(arg_max_pool, pool_shape, pool, value, index);
    case Operator::reduce_max:
      return bind(reduce_max, reduce_shape, reduce, value);
    case Operator::reduce_min:
      return bind(reduce_min, reduce_shape, reduce, value);
    case Operator::reduce_mean:
      return bind(reduce_mean, reduce_shape, reduce, value);
    case Operator::arg_max:
      return bind(arg_max, arg_shape, ArgOptions{.axis = job.axis}, index);
    case Operator::softmax:
      return bind(softmax, softmax_shape, SoftmaxOptions{.axis = job.axis}, value);
    case Operator::top_k:
      return bind(top_k, top_k_shape, TopKOptions{.k = job.k, .axis = job.axis}, value, index);
    case Operator::envelope:
      return bind(envelope, envelope_shape, EnvelopeOptions{.buckets = job.buckets}, value, value);
    case Operator::label_map:
      return bind(label_map, label_map_shape,
                  LabelMapOptions{.size = job.size, .layout = job.layout}, index);
    case Operator::find_peaks:
      break;
  }
  return bind_find_peaks(job, input, context);
}

}  // namespace poolpack::bench

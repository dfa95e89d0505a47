// Reductions are poolings whose windows are whole axes.
#include "poolpack/reduction.hpp"

#include <limits>

#include "operators/checks.hpp"
#include "operators/windows.hpp"
#include "poolpack/filling.hpp"

namespace poolpack {
namespace {

using namespace detail;

struct Reduction {
  /// `what` names the axes in messages; none stands for all.
  Status find(const Call& call, const Shape& input, const char* what, const List<int64_t>& axes,
              bool keep_dims) {
    POOLPACK_TRY(check_shape(call, "the input", input));
    if (axes.overflowed()) return call.value_error("{} has more than {} entries", {what, max_rank});
    for (const int64_t given : axes) {
      POOLPACK_TRY(check_axis(call, what, given, input.size(), last_axis));
      if (reduced[last_axis])
        return call.value_error("{} is {}, which names axis {} twice", {what, axes, last_axis});
      reduced[last_axis] = true;
    }
    for (size_t axis = 0; axis < input.size(); ++axis) {
      reduced[axis] = reduced[axis] || axes.empty();
      if (reduced[axis]) taps = std::min(taps * input[axis], max_elements);
      if (!reduced[axis] || keep_dims) shape.push_back(reduced[axis] ? 1 : input[axis]);
    }
    return check_shape(call, "the result", shape);
  }

  /// With weights that number the taps in row-major order, if `numbered`.
  [[nodiscard]] Geometry geometry(const Shape& input, bool numbered) const {
    Geometry result;
    int64_t weight = taps;
    for (size_t axis = 0; axis < input.size(); ++axis) {
      result.add(reduced[axis] ? Window::whole(input[axis]) : Window::kept(input[axis]));
      if (reduced[axis] && numbered) result[axis].tap_weight = weight /= input[axis];
    }
    result.add(Window::kept(1));
    return result.simplified();
  }

  std::array<bool, max_rank> reduced{};
  size_t last_axis = 0;
  int64_t taps = 1;
  Shape shape;
};

Status check_mask(const Call& call, const Shape& input, const ReduceOptions& options, size_t axis) {
  const ConstTensor& mask = *options.mask;
  POOLPACK_TRY(check_input(call, "mask", mask, integer_types));
  const size_t axes = options.axes.empty() ? input.size() : options.axes.size();
  if (axes != 1)
    return call.value_error("mask goes with a single axis, but {} are reduced; name one in axes",
                            {axes});
  Shape needed;
  for (size_t i = 0; i <= axis; ++i) needed.push_back(input[i]);
  if (mask.shape == needed || (check_shape(call, "", needed).ok() &&
                               mask.shape == Shape{static_cast<int64_t>(element_count(needed))}))
    return {};
  return call.value_error(
      "mask has the shape {}; it needs {}, the input's through the axis, or one axis of as many "
      "entries",
      {mask.shape, needed});
}

enum class Reduce : uint8_t { max, min, mean };

Status reduce(const char* name, Reduce how, const ConstTensor& input, const ReduceOptions& options,
              const Tensor& output, const Context& context) {
  Call call(name, context);
  Reduction reduction;
  POOLPACK_TRY(
      check_input(call, "the input", input, how == Reduce::mean ? float_types : element_types));
  POOLPACK_TRY(reduction.find(call, input.shape, "axes", options.axes, options.keep_dims));
  const ConstTensor* mask = options.mask ? &*options.mask : nullptr;
  if (mask != nullptr) POOLPACK_TRY(check_mask(call, input.shape, options, reduction.last_axis));
  POOLPACK_TRY(
      check_output(call, "the output", output, input.type, reduction.shape, {&input, mask}));
  POOLPACK_TRY(call.start());
  if (element_count(output.shape) == 0) return {};
  if (reduction.taps == 0) {
    const double bound = how == Reduce::max ? lowest(input.type) : highest(input.type);
    return fill(output,
                {.value = how == Reduce::mean ? std::numeric_limits<double>::quiet_NaN() : bound},
                context);
  }

  const WindowJob job{input,
                      mask != nullptr ? Geometry::along(input.shape, reduction.last_axis,
                                                        Window::whole(reduction.taps))
                                      : reduction.geometry(input.shape, false),
                      mask};
  if (how == Reduce::mean) return window_sums(call, job, Summary::average, output);
  return how == Reduce::max ? window_extremes(call, job, nullptr, &output)
                            : window_extremes(call, job, &output, nullptr);
}

Status find_arg(const Call& call, const Shape& input, const ArgOptions& options,
                Reduction& reduction) {
  List<int64_t> axes;
  if (options.axis) axes.push_back(*options.axis);
  POOLPACK_TRY(reduction.find(call, input, "axis", axes, options.keep_dims));
  if (reduction.taps == 0)
    return call.value_error("the input has the shape {}; an empty axis has no best element",
                            {input});
  return {};
}

Status arg(const char* name, Order order, const ConstTensor& input, const ArgOptions& options,
           const Tensor& indices, const Context& context) {
  Call call(name, context);
  Reduction reduction;
  POOLPACK_TRY(check_input(call, "the input", input, element_types));
  POOLPACK_TRY(find_arg(call, input.shape, options, reduction));
  POOLPACK_TRY(check_index_output(call, indices, reduction.shape, reduction.taps, input));
  POOLPACK_TRY(call.start());
  if (element_count(indices.shape) == 0) return {};
  return window_winners(call, {input, reduction.geometry(input.shape, true)}, order,
                        {nullptr, indices});
}

struct Buckets {
  Status find(const Call& call, const Shape& input, const EnvelopeOptions& options) {
    POOLPACK_TRY(check_shape(call, "the input", input));
    if (options.buckets.has_value() == options.bucket_size.has_value()) {
      return call.type_error("it needs either buckets or bucket_size, but got {}",
                             {options.buckets ? "both" : "neither"});
    }
    const int64_t amount = options.buckets.value_or(options.bucket_size.value_or(0));
    POOLPACK_TRY(check_range(call, options.buckets ? "buckets" : "bucket_size", {amount}, 1));
    POOLPACK_TRY(check_axis(call, "axis", options.axis, input.size(), axis));
    const int64_t length = input[axis];
    if (length == 0)
      return call.value_error("the input has the shape {}; axis {} must not be empty",
                              {input, axis});
    window = options.buckets ? Window::buckets(length, amount)
                             : Window{length, divide_up(length, amount), amount, amount};
    shape = input;
    shape[axis] = window.outputs;
    return check_shape(call, "the result", shape);
  }

  size_t axis = 0;
  Window window;
  Shape shape;
};

}  // namespace

Status reduce_shape(const Shape& input, const ReduceOptions& options, Shape& output) {
  Reduction reduction;
  POOLPACK_TRY(
      reduction.find(Call("reduce_shape"), input, "axes", options.axes, options.keep_dims));
  output = reduction.shape;
  return {};
}

Status reduce_max(const ConstTensor& input, const ReduceOptions& options, const Tensor& output,
                  const Context& context) {
  return reduce("reduce_max", Reduce::max, input, options, output, context);
}

Status reduce_min(const ConstTensor& input, const ReduceOptions& options, const Tensor& output,
                  const Context& context) {
  return reduce("reduce_min", Reduce::min, input, options, output, context);
}

Status reduce_mean(const ConstTensor& input, const ReduceOptions& options, const Tensor& output,
                   const Context& context) {
  return reduce("reduce_mean", Reduce::mean, input, options, output, context);
}

Status arg_shape(const Shape& input, const ArgOptions& options, Shape& output) {
  Reduction reduction;
  POOLPACK_TRY(find_arg(Call("arg_shape"), input, options, reduction));
  output = reduction.shape;
  return {};
}

Status arg_max(const ConstTensor& input, const ArgOptions& options, const Tensor& indices,
               const Context& context) {
  return arg("arg_max", Order::max, input, options, indices, context);
}

Status arg_min(const ConstTensor& input, const ArgOptions& options, const Tensor& indices,
               const Context& context) {
  return arg("arg_min", Order::min, input, options, indices, context);
}

Status envelope_shape(const Shape& input, const EnvelopeOptions& options, Shape& output) {
  Buckets buckets;
  POOLPACK_TRY(buckets.find(Call("envelope_shape"), input, options));
  output = buckets.shape;
  return {};
}

Status envelope(const ConstTensor& input, const EnvelopeOptions& options, const Tensor& min,
                const Tensor& max, const Context& context) {
  Call call("envelope", context);
  Buckets buckets;
  const ConstTensor written = min;
  POOLPACK_TRY(check_input(call, "the input", input, element_types));
  POOLPACK_TRY(buckets.find(call, input.shape, options));
  POOLPACK_TRY(check_output(call, "the output for min", min, input.type, buckets.shape, {&input}));
  POOLPACK_TRY(
      check_output(call, "the output for max", max, input.type, buckets.shape, {&input, &written}));
  POOLPACK_TRY(call.start());
  if (element_count(buckets.shape) == 0) return {};
  return window_extremes(
      call, {input, Geometry::along(input.shape, buckets.axis, buckets.window).simplified()}, &min,
      &max);
}

}  // namespace poolpack

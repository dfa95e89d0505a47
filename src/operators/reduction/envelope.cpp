#include "operators/base/checks.hpp"
#include "operators/windows/drivers.hpp"
#include "poolpack/reduction.hpp"

namespace poolpack {
namespace {

using namespace detail;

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
  POOLPACK_TRY(check_input(call, "the input", input, value_types));
  POOLPACK_TRY(buckets.find(call, input.shape, options));
  POOLPACK_TRY(check_output(call, "the output for min", min, input.type, buckets.shape, {&input}));
  POOLPACK_TRY(
      check_output(call, "the output for max", max, input.type, buckets.shape, {&input, &written}));
  POOLPACK_TRY(call.start());
  if (element_count(buckets.shape) == 0) return {};
  const WindowJob job{.input = input,
                      .geometry = Geometry::along(input.shape, buckets.axis, buckets.window)
                                      .simplified(call, input, {&min, &max}),
                      .ignored = ignored_bits(input.type, options.ignore)};
  return window_extremes(call, job, &min, &max);
}

}  // namespace poolpack

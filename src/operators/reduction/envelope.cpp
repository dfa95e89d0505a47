#ifdef POOLPACK_PENDING
#include "operators/base/checks.hpp"
#include "operators/reduction/small_call.hpp"
#include "operators/windows/drivers.hpp"
#include "poolpack/filling.hpp"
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
    const int64_t length = input[axis];
    if (options.edges.empty()) {
      window = options.buckets ? Window::partition(length, amount)
                               : Window{length, divide_up(length, amount), amount, amount};
    } else {
      POOLPACK_TRY(check_edges(call, options.edges, length));
      window = Window::between(length, options.edges);
    }
    shape = input;
    shape[axis] = window.outputs;
    return check_shape(call, "the result", shape);
  }

  size_t axis = 0;
  Window window;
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

void fold_small_rows(const Call& call, const ConstTensor& input, const Window& window,
                     const Tensor& min, const Tensor& max) {
  std::array<Bounds, tuning::bounds_at_once> bounds;
  window.list_bounds(call.moves(), {0, window.outputs}, {0, window.inputs}, bounds.data());
  const size_t item = size_of(input.type);
  const auto length = static_cast<size_t>(window.inputs);
  const auto count = static_cast<size_t>(window.outputs);
  const size_t rows = element_count(input.shape) / length;
  const auto buckets_into = [&](const Tensor& output, Order order) {
    return Buckets{.lines = {input.data, length * item, output.data, count * item, 1, rows},
                   .pixels = length,
                   .step = item,
                   .output_step = item,
                   .bounds = bounds.data(),
                   .count = count,
                   .identity = identity_of(input.type, order)};
  };
  call.kernels(input.type).min.buckets(buckets_into(min, Order::min));
  call.kernels(input.type).max.buckets(buckets_into(max, Order::max));
}

Status find_extremes(const Call& call, const ConstTensor& input, const BucketedAxis& buckets,
                     std::optional<uint64_t> ignored, const Tensor& min, const Tensor& max) {
  if (buckets.axis + 1 == input.shape.size() && buckets.window.outputs <= tuning::bounds_at_once &&
      !ignored && is_small_call(call, input, {&min, &max})) {
    fold_small_rows(call, input, buckets.window, min, max);
    return {};
  }
  const Geometry geometry = Geometry::along(input.shape, buckets.axis, buckets.window);
  return window_extremes(call,
                         {.input = input,
                          .geometry = geometry.simplified(call, input, {&min, &max}),
                          .ignored = ignored},
                         &min, &max);
}

/// For an empty axis, all of whose buckets are empty.
Status fill_extremes(std::optional<uint64_t> ignored, const Tensor& min, const Tensor& max,
                     const Context& context) {
  const DataType type = min.type;
  POOLPACK_TRY(fill(min, {.value = ignored ? decode(type, *ignored) : highest(type)}, context));
  return fill(max, {.value = ignored ? decode(type, *ignored) : lowest(type)}, context);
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

  const std::optional<uint64_t> ignored = ignored_bits(input.type, options.ignore);
  if (buckets.window.inputs == 0) return fill_extremes(ignored, min, max, context);
  return find_extremes(call, input, buckets, ignored, min, max);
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

  const std::optional<uint64_t> ignored = ignored_bits(input.type, options.ignore);
  if (buckets.window.inputs == 0) {
    POOLPACK_TRY(fill(min_indices, {.value = -1}, context));
    POOLPACK_TRY(fill(max_indices, {.value = -1}, context));
    return fill_extremes(ignored, min, max, context);
  }
  Geometry geometry = Geometry::along(input.shape, buckets.axis, buckets.window);
  geometry[1].position_weight = 1;
  const WindowJob job{
      .input = input,
      .geometry = geometry.simplified(call, input, {&min, &max, &min_indices, &max_indices}),
      .ignored = ignored};
  // A winner is its bucket's extreme, but for the sign of a zero and the payload of a NaN.
  std::atomic<bool> in_doubt = false;
  const Winners maxima{&max, max_indices, &in_doubt, true};
  POOLPACK_TRY(
      window_winners(call, job, Order::min, {&min, min_indices, &in_doubt, true}, &maxima));
  return in_doubt ? find_extremes(call, input, buckets, ignored, min, max) : Status{};
}

}  // namespace poolpack
#endif

// Exports each operator as a function of one object, which holds its tensors and its options.
#include <emscripten/bind.h>

#include <array>
#include <cstdlib>
#include <memory>

#include "call.hpp"
#include "instance.hpp"
#include "poolpack/poolpack.hpp"

namespace poolpack::web {
namespace {

PerAxis per_axis(const Call& call, const char* key) {
  if (const auto all = call.integer(key)) return *all;
  return call.integers(key);
}

Padding padding(const Call& call) {
  if (const auto all = call.integer("padding")) return *all;
  Padding result = call.pads("padding");
  result.rule = call.choice<Padding::Rule>("paddingRule");
  return result;
}

std::optional<Clamp> clamp(const Call& call) {
  std::array<double, 2> bounds;
  if (call.read("clamp", bounds) == Call::absent) return std::nullopt;
  return Clamp{bounds[0], bounds[1]};
}

PoolOptions pool_options(const Call& call) {
  return {.window = call.integers("window"),
          .strides = per_axis(call, "strides"),
          .dilations = per_axis(call, "dilations"),
          .padding = padding(call),
          .ceil_mode = call.choice<bool>("ceilMode"),
          .layout = call.choice<Layout>("layout"),
          .clamp = clamp(call),
          .count_padding = call.choice<bool>("countPadding"),
          .indexing = call.choice<Indexing>("indexing")};
}

/// The `value` of `fill` and `pad`. It owns the colour, whose length has no bound.
class Value {
 public:
  explicit Value(const Call& call) : value_(call.number("value", 0)) {
    const int count = call.read("value", {});
    if (count <= 0) return;
    colour_.reset(static_cast<double*>(std::calloc(count, sizeof(double))));
    if (!colour_) {
      ok_ = call.check({StatusCode::out_of_memory, "value: out of memory for the colour"});
      return;
    }
    const std::span<double> colour(colour_.get(), count);
    call.read("value", colour);
    value_.colour = colour;
  }

  [[nodiscard]] bool ok() const { return ok_; }
  [[nodiscard]] const FillValue& get() const { return value_; }

 private:
  std::unique_ptr<double, decltype(&std::free)> colour_{nullptr, std::free};
  FillValue value_;
  bool ok_ = true;
};

template <class Options>
using ShapeFunction = Status (*)(const Shape&, const Options&, Shape&);
template <class Options>
using Operator = Status (*)(const ConstTensor&, const Options&, const Tensor&, const Context&);
template <class Options>
using PairOperator = Status (*)(const ConstTensor&, const Options&, const Tensor&, const Tensor&,
                                const Context&);

/// Sizes the result, has JavaScript make it, and fills it.
template <class Options>
void run(const Call& call, const Options& options, ShapeFunction<Options> shape_of,
         Operator<Options> compute) {
  const Operand input(call, "input");
  Shape shape;
  if (!call.check(shape_of(input.tensor().shape, options, shape))) return;
  if (!call.create("output", shape)) return;
  const Operand output(call, "output");
  call.check(compute(input.tensor(), options, output.tensor(), context()));
}

template <class Options>
void run(const Call& call, const Options& options, ShapeFunction<Options> shape_of,
         PairOperator<Options> compute) {
  const Operand input(call, "input");
  Shape shape;
  if (!call.check(shape_of(input.tensor().shape, options, shape))) return;
  if (!call.create("output", shape) || !call.create("secondOutput", shape)) return;
  const Operand first(call, "output");
  const Operand second(call, "secondOutput");
  call.check(compute(input.tensor(), options, first.tensor(), second.tensor(), context()));
}

void pool(const Call& call, Operator<PoolOptions> compute) {
  run(call, pool_options(call), pool_shape, compute);
}

void adaptive_pool(const Call& call, Operator<AdaptivePoolOptions> compute) {
  const AdaptivePoolOptions options{.output_size = call.integers("outputSize"),
                                    .layout = call.choice<Layout>("layout")};
  run(call, options, adaptive_pool_shape, compute);
}

void reduce(const Call& call, Operator<ReduceOptions> compute) {
  ReduceOptions options{.axes = call.integers("axes"), .keep_dims = call.choice<bool>("keepDims")};
  const Operand mask(call, "mask");
  if (mask.present()) options.mask = mask.tensor();
  run(call, options, reduce_shape, compute);
}

void arg_reduce(const Call& call, Operator<ArgOptions> compute) {
  const ArgOptions options{.axis = call.integer("axis"),
                           .keep_dims = call.choice<bool>("keepDims")};
  run(call, options, arg_shape, compute);
}

int64_t axis_or_last(const Call& call) { return call.integer("axis").value_or(-1); }

void normalise(const Call& call, Operator<SoftmaxOptions> compute) {
  run(call, SoftmaxOptions{.axis = axis_or_last(call)}, softmax_shape, compute);
}

void call_arg_max_pool(const Call& call) {
  run(call, pool_options(call), pool_shape, arg_max_pool);
}

void call_max_unpool(const Call& call) {
  const UnpoolOptions options{.output_size = call.integers("outputSize"),
                              .pool = pool_options(call),
                              .fill = call.number("fill", 0)};
  const Operand values(call, "input");
  const Operand indices(call, "indices");
  Shape shape;
  if (!call.check(max_unpool_shape(values.tensor().shape, options, shape))) return;
  if (!call.create("output", shape)) return;
  const Operand output(call, "output");
  call.check(max_unpool(values.tensor(), indices.tensor(), options, output.tensor(), context()));
}

void call_top_k(const Call& call) {
  const TopKOptions options{.k = call.integer("k").value_or(1),
                            .axis = axis_or_last(call),
                            .largest = call.number("largest", 1) != 0};
  run(call, options, top_k_shape, top_k);
}

void call_envelope(const Call& call) {
  const EnvelopeOptions options{.buckets = call.integer("buckets"),
                                .bucket_size = call.integer("bucketSize"),
                                .axis = axis_or_last(call)};
  run(call, options, envelope_shape, envelope);
}

/// Copies a result that the core owns into a new array.
bool hand_over(const Call& call, const char* key, const ConstTensor& result) {
  if (!call.create(key, result.shape)) return false;
  Operand output(call, key);
  const auto count = static_cast<uint32_t>(element_count(result.shape));
  auto* elements = static_cast<std::byte*>(const_cast<void*>(result.data));
  output.write({.offset = 0, .length = count, .rows = 1, .stride = 0, .staging = elements});
  return true;
}

void call_find_peaks(const Call& call) {
  PeakOptions options{.window = call.integers("window"),
                      .layout = call.choice<Layout>("layout"),
                      .limit = call.integer("limit")};
  options.threshold = call.number("threshold", options.threshold);
  const Operand input(call, "input");
  Peaks peaks;
  if (!call.check(find_peaks(input.tensor(), options, peaks, context()))) return;
  if (!hand_over(call, "output", peaks.values())) return;
  hand_over(call, "secondOutput", peaks.coordinates());
}

void call_label_map(const Call& call) {
  const LabelMapOptions options{.size = call.integers("size"),
                                .layout = call.choice<Layout>("layout"),
                                .align_corners = call.choice<bool>("alignCorners")};
  run(call, options, label_map_shape, label_map);
}

void call_fill(const Call& call) {
  const Value value(call);
  if (!value.ok()) return;
  const FillOptions options{
      .value = value.get(), .start = call.integers("start"), .size = call.integers("size")};
  const Operand tensor(call, "input");
  call.check(fill(tensor.tensor(), options, context()));
}

void call_pad(const Call& call) {
  const Value value(call);
  if (!value.ok()) return;
  run(call, PadOptions{.padding = call.pads("padding"), .value = value.get()}, pad_shape, pad);
}

/// The rmax config by itself, for `float32`, `float16` or `uint8`.
void rmax(uintptr_t type, size_t count, uintptr_t input, uintptr_t output) {
  const auto apply = [&]<class T>(const RMaxConfig<T>& config) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    config.kernel(count, reinterpret_cast<const T*>(input), reinterpret_cast<T*>(output));
  };
  const Backend& backend = *context().backend;
  switch (static_cast<DataType>(type)) {
    case DataType::float32:
      return apply(backend.rmax_float32);
    case DataType::float16:
      return apply(backend.rmax_float16);
    default:
      return apply(backend.rmax_uint8);
  }
}

template <auto function, auto... compute>
void exported(emscripten::val arguments) {  // NOLINT(performance-unnecessary-value-param)
  function(Call(arguments), compute...);
}

}  // namespace

EMSCRIPTEN_BINDINGS(operators) {
  using emscripten::function;
  function("maxPool", exported<pool, max_pool>);
  function("minPool", exported<pool, min_pool>);
  function("averagePool", exported<pool, average_pool>);
  function("l2Pool", exported<pool, l2_pool>);
  function("argMaxPool", exported<call_arg_max_pool>);
  function("maxUnpool", exported<call_max_unpool>);
  function("adaptiveMaxPool", exported<adaptive_pool, adaptive_max_pool>);
  function("adaptiveMinPool", exported<adaptive_pool, adaptive_min_pool>);
  function("adaptiveAveragePool", exported<adaptive_pool, adaptive_average_pool>);
  function("reduceMax", exported<reduce, reduce_max>);
  function("reduceMin", exported<reduce, reduce_min>);
  function("reduceMean", exported<reduce, reduce_mean>);
  function("argMax", exported<arg_reduce, arg_max>);
  function("argMin", exported<arg_reduce, arg_min>);
  function("topK", exported<call_top_k>);
  function("softmax", exported<normalise, softmax>);
  function("logSoftmax", exported<normalise, log_softmax>);
  function("envelope", exported<call_envelope>);
  function("findPeaks", exported<call_find_peaks>);
  function("labelMap", exported<call_label_map>);
  function("fill", exported<call_fill>);
  function("pad", exported<call_pad>);
  function("rmax", rmax);
}

}  // namespace poolpack::web

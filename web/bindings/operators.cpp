// Exports each operator as a function that takes its arguments from the frame.
#include <emscripten/bind.h>

#include <cstring>
#include <utility>

#include "arguments.hpp"
#include "instance.hpp"
#include "operators/base/call.hpp"
#include "poolpack/poolpack.hpp"
#include "short_way.hpp"

namespace poolpack::web {
namespace {

/// Sizes the results, which all have one shape, and has the operator fill them.
template <class Options, class... Rest>
Status run(Arguments& given, const Options& options,
           Status (*shape_of)(const Shape&, const Options&, Shape&),
           Status (*compute)(const ConstTensor&, const Options&, Rest...)) {
  const ConstTensor input = given.operand(input_slot);
  Shape shape;
  if (!Arguments::gives_number()) POOLPACK_TRY(shape_of(input.shape, options, shape));
  return [&]<size_t... which>(std::index_sequence<which...>) {
    return compute(input, options, given.result(which, shape)..., context());
  }(std::make_index_sequence<sizeof...(Rest) - 1>());
}

PerAxis per_axis(Key key) {
  if (const auto all = Arguments::integer(key)) return *all;
  return Arguments::integers(key);
}

Padding padding() {
  if (const auto all = Arguments::integer("padding")) return *all;
  Padding result = Arguments::pads("padding");
  result.rule = Arguments::choice<Padding::Rule>("paddingRule");
  return result;
}

std::optional<Clamp> clamp() {
  const std::span<const double> bounds = Arguments::numbers("clamp");
  if (bounds.empty()) return std::nullopt;
  return Clamp{bounds[0], bounds[1]};
}

Layout layout() { return Arguments::choice<Layout>("layout"); }
bool keep_dims() { return Arguments::choice<bool>("keepDims"); }
bool largest() { return Arguments::choice("largest", true); }
int64_t axis_or_last() { return Arguments::integer("axis").value_or(-1); }
bool alpha() { return Arguments::choice<bool>("alpha"); }
std::optional<double> ignore() { return Arguments::number("ignore"); }

PoolOptions pool_options() {
  return {.window = Arguments::integers("window"),
          .strides = per_axis("strides"),
          .dilations = per_axis("dilations"),
          .padding = padding(),
          .ceil_mode = Arguments::choice<bool>("ceilMode"),
          .layout = layout(),
          .clamp = clamp(),
          .count_padding = Arguments::choice<bool>("countPadding"),
          .indexing = Arguments::choice<Indexing>("indexing"),
          .ignore = ignore(),
          .alpha = alpha()};
}

Status read_value(Arguments& given, FillValue& value) {
  value.number = Arguments::number("value").value_or(0);
  return given.long_list(value.colour);
}

template <class Operator>
Status pool(Arguments& given, Operator compute) {
  PoolOptions options = pool_options();
  if (Arguments::choice<bool>("ellipse")) options.footprint = Footprint::ellipse;
  if (Arguments::has_extra()) options.footprint = given.operand(extra_slot);
  return run(given, options, pool_shape, compute);
}

Status adaptive_pool(Arguments& given, decltype(adaptive_max_pool) compute) {
  const AdaptivePoolOptions options{.output_size = Arguments::integers("outputSize"),
                                    .layout = layout(),
                                    .ignore = ignore(),
                                    .alpha = alpha()};
  return run(given, options, adaptive_pool_shape, compute);
}

Status reduce(Arguments& given, decltype(reduce_max) compute) {
  ReduceOptions options{
      .axes = Arguments::integers("axes"), .keep_dims = keep_dims(), .ignore = ignore()};
  if (Arguments::has_extra()) options.mask = given.operand(extra_slot);
  return run(given, options, reduce_shape, compute);
}

Status arg_reduce(Arguments& given, decltype(arg_max) compute) {
  const ArgOptions options{
      .axis = Arguments::integer("axis"), .keep_dims = keep_dims(), .ignore = ignore()};
  return run(given, options, arg_shape, compute);
}

Status normalise(Arguments& given, decltype(softmax) compute) {
  const SoftmaxOptions options{.axis = axis_or_last(),
                               .temperature = Arguments::number("temperature").value_or(1)};
  return run(given, options, softmax_shape, compute);
}

Status call_max_unpool(Arguments& given) {
  const UnpoolOptions options{.output_size = Arguments::integers("outputSize"),
                              .pool = pool_options(),
                              .fill = Arguments::number("fill").value_or(0)};
  const ConstTensor values = given.operand(input_slot);
  Shape shape;
  POOLPACK_TRY(max_unpool_shape(values.shape, options, shape));
  return max_unpool(values, given.operand(extra_slot), options, given.result(0, shape), context());
}

Status call_top_k(Arguments& given) {
  const TopKOptions options{.k = Arguments::integer("k").value_or(1),
                            .axis = axis_or_last(),
                            .largest = largest(),
                            .ignore = ignore()};
  return run(given, options, top_k_shape, top_k);
}

Status call_envelope(Arguments& given) {
  EnvelopeOptions options{.buckets = Arguments::integer("buckets"),
                          .bucket_size = Arguments::integer("bucketSize"),
                          .axis = axis_or_last(),
                          .ignore = ignore()};
  POOLPACK_TRY(given.long_list(options.edges));
  return Arguments::choice<bool>("indices") ? run(given, options, envelope_shape, arg_envelope)
                                            : run(given, options, envelope_shape, envelope);
}

Status call_find_peaks(Arguments& given) {
  PeakOptions options{.window = Arguments::integers("window"),
                      .layout = layout(),
                      .limit = Arguments::integer("limit"),
                      .plateaus = Arguments::choice<Plateaus>("plateaus"),
                      .largest = largest(),
                      .ignore = ignore()};
  options.threshold = Arguments::number("threshold").value_or(options.threshold);
  Peaks peaks;
  POOLPACK_TRY(find_peaks(given.operand(input_slot), options, peaks, context()));
  given.hand_over(0, peaks.values());
  given.hand_over(1, peaks.coordinates());
  return {};
}

Status call_label_map(Arguments& given) {
  LabelMapOptions options{.size = Arguments::integers("size"),
                          .layout = layout(),
                          .align_corners = Arguments::choice<bool>("alignCorners"),
                          .threshold = Arguments::number("threshold"),
                          .background = Arguments::integer("background")};
  POOLPACK_TRY(given.long_list(options.labels));
  return run(given, options, label_map_shape, label_map);
}

Status call_fill(Arguments& given) {
  FillOptions options{.start = Arguments::integers("start"), .size = Arguments::integers("size")};
  POOLPACK_TRY(read_value(given, options.value));
  return fill(given.written_input(), options, context());
}

Status call_pad(Arguments& given) {
  PadOptions options{.padding = Arguments::pads("padding")};
  POOLPACK_TRY(read_value(given, options.value));
  return run(given, options, pad_shape, pad);
}

/// Returns a `StatusCode`, and leaves the message of a failure in the frame.
template <auto call, auto... compute>
int exported() {
  Arguments given;
  const Status status = call(given, compute...);
  if (!status.ok())
    std::memcpy(frame.message.data(), status.message(), std::strlen(status.message()) + 1);
  return static_cast<int>(status.code());
}

template <ShortWay way, auto call, auto compute>
int exported_reduction() {
  return take_short_way(way) ? static_cast<int>(StatusCode::ok) : exported<call, compute>();
}

template <auto compute>
constexpr auto exported_pool = exported<pool<decltype(compute)>, compute>;

}  // namespace

EMSCRIPTEN_BINDINGS(operators) {
  using emscripten::function;
  function("maxPool", exported_pool<max_pool>);
  function("minPool", exported_pool<min_pool>);
  function("averagePool", exported_pool<average_pool>);
  function("l2Pool", exported_pool<l2_pool>);
  function("argMaxPool", exported_pool<arg_max_pool>);
  function("argMinPool", exported_pool<arg_min_pool>);
  function("maxUnpool", exported<call_max_unpool>);
  function("adaptiveMaxPool", exported<adaptive_pool, adaptive_max_pool>);
  function("adaptiveMinPool", exported<adaptive_pool, adaptive_min_pool>);
  function("adaptiveAveragePool", exported<adaptive_pool, adaptive_average_pool>);
  function("reduceMax", exported_reduction<ShortWay::max, reduce, reduce_max>);
  function("reduceMin", exported_reduction<ShortWay::min, reduce, reduce_min>);
  function("reduceMean", exported_reduction<ShortWay::mean, reduce, reduce_mean>);
  function("argMax", exported_reduction<ShortWay::arg_max, arg_reduce, arg_max>);
  function("argMin", exported_reduction<ShortWay::arg_min, arg_reduce, arg_min>);
  function("topK", exported<call_top_k>);
  function("softmax", exported<normalise, softmax>);
  function("logSoftmax", exported<normalise, log_softmax>);
  function("envelope", exported<call_envelope>);
  function("findPeaks", exported<call_find_peaks>);
  function("labelMap", exported<call_label_map>);
  function("fill", exported<call_fill>);
  function("pad", exported<call_pad>);
}

}  // namespace poolpack::web

// Exports each operator as a function of its keywords, which returns a list of its results.
#include <nanobind/stl/string_view.h>

#include "operators/base/element_types.hpp"
#include "operators/geometry/spatial.hpp"
#include "tensors.hpp"
#include "threads.hpp"

namespace poolpack::python {
namespace {

constexpr int64_t most_threads = 1024;

/// One call.
struct Call : Arguments {
  Call(std::string_view name, const nb::dict& given, nb::handle empty)
      : Arguments(name, given), tensors(*this, empty), x(tensors.read("x")) {}

  template <class Options>
  Shape shape(Status (*shape_of)(const Shape&, const Options&, Shape&),
              const Options& options) const {
    Shape output;
    check(shape_of(x.shape, options, output));
    return output;
  }

  /// Calls an operator of the core, while other Python threads run.
  void run(auto compute, auto&&... arguments) const {
    const int64_t count = integer("threads").value_or(1);
    if (count < 1 || count > most_threads)
      refuse(StatusCode::invalid_value, "threads", "from 1 to 1024", (*this)["threads"]);
    Threads threads(static_cast<size_t>(count));
    check([&] {
      const nb::gil_scoped_release released;
      return compute(arguments..., Context{.executor = count > 1 ? &threads : nullptr});
    }());
  }

  /// For an operator with one result.
  template <class Options>
  void run_one(auto compute, const Options& options, auto shape_of, DataType usual,
               Key type_key = "result_type") {
    run(compute, x, options, tensors.result(shape(shape_of, options), usual, type_key));
  }

  Tensors tensors;
  ConstTensor x;
};

/// The type of a result where `result_type` names none.
enum class Gives : uint8_t { element, average, quantile, mean, statistic };

DataType usual_type(Gives gives, DataType type, QuantileMethod method = {}) {
  using enum Gives;
  const bool is_float = detail::is_float(type);
  const bool is_wide = size_of(type) == 8;
  if (gives == statistic) return is_float && !is_wide ? DataType::float32 : DataType::float64;
  if (gives == mean) return is_float ? type : DataType::float64;
  const bool adds = gives == average || (gives == quantile && method == QuantileMethod::linear);
  return adds && is_wide ? DataType::float64 : type;
}

Layout layout(const Call& call) {
  if (!call["layout"]) return Layout::unspecified;
  return call.choice("layout", {"nhwc", "nchw"}) == 0 ? Layout::nhwc : Layout::nchw;
}

Border border(const Call& call) {
  return call.choice<Border>("border", {"none", "edge", "symmetric", "mirror", "wrap"});
}

QuantileMethod method(const Call& call) {
  return call.choice<QuantileMethod>("method", {"linear", "lower", "higher"});
}

std::optional<double> ignore(const Call& call) { return call.element("ignore", call.x.type); }

/// One number is enough for a series. Of more axes, it would not say which are spatial.
List<int64_t> sizes(const Call& call, Key key) {
  if (!call[key] || call.is_list(key)) return call.integers(key);
  if (call.x.shape.size() != 1) {
    call.refuse(StatusCode::invalid_type, key, "one size for each spatial axis, such as (3, 3)",
                call[key]);
  }
  return {call.integer(key).value_or(0)};
}

PerAxis per_axis(const Call& call, Key key) {
  if (call.is_list(key)) return call.integers(key);
  const std::optional<int64_t> all = call.integer(key);
  return all ? PerAxis(*all) : PerAxis();
}

bool is_word(const Call& call, Key key) { return call[key] && nb::isinstance<nb::str>(call[key]); }

Padding padding(const Call& call) {
  if (is_word(call, "padding"))
    return call.choice<Padding::Rule>("padding", {"valid", "same", "same-lower", "causal"});
  if (call.is_list("padding")) return call.pads("padding");
  return call.integer("padding").value_or(0);
}

std::optional<Clamp> clamp(const Call& call) {
  const std::vector<double> bounds = call.elements("clamp", call.x.type);
  if (bounds.empty()) return std::nullopt;
  if (bounds.size() != 2)
    call.refuse(StatusCode::invalid_value, "clamp", "(low, high)", call["clamp"]);
  return Clamp{bounds[0], bounds[1]};
}

Footprint footprint(Call& call) {
  if (!call["footprint"]) return {};
  if (!is_word(call, "footprint")) return call.tensors.read("footprint");
  static_cast<void>(call.choice("footprint", {"ellipse"}));
  return Footprint::ellipse;
}

PoolOptions pool_options(Call& call) {
  return {.window = sizes(call, "window"),
          .strides = per_axis(call, "strides"),
          .dilations = per_axis(call, "dilations"),
          .padding = padding(call),
          .ceil_mode = call.flag("ceil_mode"),
          .layout = layout(call),
          .clamp = clamp(call),
          .count_padding = call.flag("count_padding"),
          .indexing = call.choice<Indexing>("indexing", {"plane", "flat", "window"}),
          .ignore = ignore(call),
          .footprint = footprint(call),
          .alpha = call.flag("alpha"),
          .border = border(call),
          .min_count = call.integer("min_count"),
          .ddof = call.integer("ddof"),
          .q = call.number("q"),
          .method = method(call)};
}

/// `colour` keeps what the result borrows.
FillValue fill_value(const Call& call, std::vector<double>& colour) {
  if (!call.is_list("value")) return call.element("value", call.x.type).value_or(0);
  colour = call.elements("value", call.x.type);
  return {colour};
}

template <auto compute, Gives gives = Gives::element>
void pool(Call& call) {
  const PoolOptions options = pool_options(call);
  call.run_one(compute, options, pool_shape, usual_type(gives, call.x.type, options.method));
}

template <auto compute>
void arg_pool(Call& call) {
  const PoolOptions options = pool_options(call);
  const Shape shape = call.shape(pool_shape, options);
  const Tensor values = call.tensors.result(shape, call.x.type, {}, 2);
  call.run(compute, call.x, options, values, call.tensors.result(shape, DataType::int32, {}, 2));
}

template <auto compute, Gives gives = Gives::element>
void adaptive_pool(Call& call) {
  const AdaptivePoolOptions options{.output_size = sizes(call, "output_size"),
                                    .layout = layout(call),
                                    .ignore = ignore(call),
                                    .alpha = call.flag("alpha")};
  call.run_one(compute, options, adaptive_pool_shape, usual_type(gives, call.x.type));
}

template <auto compute>
void morphology(Call& call) {
  const MorphologyOptions options{.window = sizes(call, "window"),
                                  .dilations = per_axis(call, "dilations"),
                                  .footprint = footprint(call),
                                  .layout = layout(call),
                                  .ignore = ignore(call)};
  call.run_one(compute, options, morphology_shape, call.x.type);
}

template <auto compute, Gives gives = Gives::element>
void reduce(Call& call) {
  const PerAxis axes = per_axis(call, "axes");
  ReduceOptions options{.axes = axes.all ? List<int64_t>{*axes.all} : axes.each,
                        .keep_dims = call.flag("keep_dims"),
                        .ignore = ignore(call),
                        .ddof = call.integer("ddof"),
                        .q = call.number("q"),
                        .method = method(call)};
  if (call["mask"]) options.mask = call.tensors.read("mask");
  call.run_one(compute, options, reduce_shape, usual_type(gives, call.x.type, options.method));
}

template <auto compute>
void arg_reduce(Call& call) {
  const ArgOptions options{
      .axis = call.integer("axis"), .keep_dims = call.flag("keep_dims"), .ignore = ignore(call)};
  call.run_one(compute, options, arg_shape, DataType::int32, "index_type");
}

template <auto compute>
void normalise(Call& call) {
  const SoftmaxOptions options{.axis = call.integer("axis").value_or(-1),
                               .temperature = call.number("temperature").value_or(1)};
  call.run_one(compute, options, softmax_shape, call.x.type);
}

void call_max_unpool(Call& call) {
  const UnpoolOptions options{.output_size = sizes(call, "output_size"),
                              .pool = pool_options(call),
                              .fill = call.element("fill", call.x.type).value_or(0)};
  const ConstTensor indices = call.tensors.read("indices");
  call.run(max_unpool, call.x, indices, options,
           call.tensors.result(call.shape(max_unpool_shape, options), call.x.type));
}

void call_top_k(Call& call) {
  const TopKOptions options{.k = call.required(call.integer("k"), "k"),
                            .axis = call.integer("axis").value_or(-1),
                            .largest = call.flag("largest"),
                            .ignore = ignore(call)};
  const Shape shape = call.shape(top_k_shape, options);
  const Tensor values = call.tensors.result(shape, call.x.type, "result_type", 2);
  call.run(top_k, call.x, options, values, call.tensors.result(shape, DataType::int32, {}, 2));
}

void call_top_p(Call& call) {
  const TopPOptions options{.p = call.required(call.number("p"), "p"),
                            .k = call.integer("k"),
                            .temperature = call.number("temperature").value_or(1),
                            .ignore = ignore(call)};
  Nucleus nucleus;
  call.run(top_p, call.x, options, nucleus);
  call.tensors.hand_over(nucleus.values());
  call.tensors.hand_over(nucleus.indices());
}

/// The results come in the order of `statistics`, after the extremes and their indices.
void call_envelope(Call& call) {
  const std::vector<int64_t> edges = call.long_list("edges");
  const EnvelopeOptions options{.buckets = call.integer("buckets"),
                                .bucket_size = call.integer("bucket_size"),
                                .axis = call.integer("axis").value_or(-1),
                                .ignore = ignore(call),
                                .edges = edges};
  const Shape shape = call.shape(envelope_shape, options);
  const std::vector<nb::object> statistics = call.entries("statistics");
  const bool has_indices = call.flag("indices");
  const auto next = [&](DataType type) {
    return call.tensors.result(shape, type, {}, (has_indices ? 4 : 2) + statistics.size());
  };
  EnvelopeOutputs outputs{.min = next(call.x.type), .max = next(call.x.type)};
  if (has_indices) {
    outputs.min_indices = next(DataType::int32);
    outputs.max_indices = next(DataType::int32);
  }
  const std::array members{&outputs.mean, &outputs.rms, &outputs.count};
  for (const nb::object& name : statistics) {
    std::optional<Tensor>* member =
        members.at(call.choice_of("statistics", name, {"mean", "rms", "count"}));
    if (*member)
      call.refuse(StatusCode::invalid_value, "statistics", "without repeats", call["statistics"]);
    *member = next(member == &outputs.count ? DataType::int32
                                            : usual_type(Gives::statistic, call.x.type));
  }
  call.run(envelope_statistics, call.x, options, outputs);
}

void call_find_peaks(Call& call) {
  PeakOptions options{.window = sizes(call, "window"),
                      .layout = layout(call),
                      .limit = call.integer("limit"),
                      .plateaus = call.choice<Plateaus>("plateaus", {"all", "first"}),
                      .largest = call.flag("largest"),
                      .ignore = ignore(call)};
  options.threshold = call.element("threshold", call.x.type).value_or(options.threshold);
  Peaks peaks;
  call.run(find_peaks, call.x, options, peaks);
  call.tensors.hand_over(peaks.values());
  call.tensors.hand_over(peaks.coordinates());
}

void call_label_map(Call& call) {
  const std::vector<int64_t> labels = call.long_list("labels");
  const LabelMapOptions options{.size = sizes(call, "size"),
                                .layout = layout(call),
                                .align_corners = call.flag("align_corners"),
                                .labels = labels,
                                .threshold = call.number("threshold"),
                                .background = call.integer("background")};
  call.run_one(label_map, options, label_map_shape, DataType::int32, "index_type");
}

void call_fill(Call& call) {
  if (!call["value"]) call.fail(StatusCode::invalid_type, "value is required");
  std::vector<double> colour;
  const FillOptions options{.value = fill_value(call, colour),
                            .start = call.integers("start"),
                            .size = call.integers("size")};
  call.run(fill, call.tensors.write("x", call["x"]), options);
}

void call_pad(Call& call) {
  std::vector<double> colour;
  const PadOptions options{
      .padding = call.pads("padding"), .value = fill_value(call, colour), .border = border(call)};
  if (options.border != Border::none && call["value"])
    call.fail(StatusCode::invalid_type, "value does not go with a border; give one of them");
  call.run_one(pad, options, pad_shape, call.x.type);
}

/// The windows along each spatial axis, for those who pool an array piece by piece.
nb::list windows(std::string_view name, const nb::dict& given) {
  Call call(name, given, {});
  detail::Spatial spatial;
  call.check(find_windows(detail::Call("windows"), call.x.shape, pool_options(call), spatial));
  nb::list all;
  for (size_t i = 0; i < spatial.count; ++i) {
    const detail::Window& window = spatial.windows[i];
    all.append(nb::make_tuple(spatial.first + i, window.outputs, window.span(), window.stride,
                              window.before, window.after));
  }
  return all;
}

std::string_view backend_name() {
  const Backend* backend = nullptr;
  const Status status = default_backend(backend);
  if (!status.ok()) throw nb::value_error(status.message());
  return backend->name;
}

void export_operators(nb::module_& module) {
  using enum Gives;
  const auto add = [&](const char* name, void (*body)(Call&)) {
    module.def(name, [name, body](const nb::dict& given, nb::handle empty) {
      Call call(name, given, empty);
      body(call);
      return call.tensors.results();
    });
  };
  add("max_pool", pool<max_pool>);
  add("min_pool", pool<min_pool>);
  add("average_pool", pool<average_pool, average>);
  add("l2_pool", pool<l2_pool>);
  add("sum_pool", pool<sum_pool, statistic>);
  add("variance_pool", pool<variance_pool, statistic>);
  add("std_pool", pool<std_pool, statistic>);
  add("median_pool", pool<median_pool, quantile>);
  add("quantile_pool", pool<quantile_pool, quantile>);
  add("mode_pool", pool<mode_pool>);
  add("arg_max_pool", arg_pool<arg_max_pool>);
  add("arg_min_pool", arg_pool<arg_min_pool>);
  add("max_unpool", call_max_unpool);
  add("adaptive_max_pool", adaptive_pool<adaptive_max_pool>);
  add("adaptive_min_pool", adaptive_pool<adaptive_min_pool>);
  add("adaptive_average_pool", adaptive_pool<adaptive_average_pool, average>);
  add("opening", morphology<opening>);
  add("closing", morphology<closing>);
  add("reduce_max", reduce<reduce_max>);
  add("reduce_min", reduce<reduce_min>);
  add("reduce_mean", reduce<reduce_mean, mean>);
  add("reduce_sum", reduce<reduce_sum, statistic>);
  add("reduce_variance", reduce<reduce_variance, statistic>);
  add("reduce_std", reduce<reduce_std, statistic>);
  add("reduce_median", reduce<reduce_median, quantile>);
  add("reduce_quantile", reduce<reduce_quantile, quantile>);
  add("arg_max", arg_reduce<arg_max>);
  add("arg_min", arg_reduce<arg_min>);
  add("top_k", call_top_k);
  add("top_p", call_top_p);
  add("softmax", normalise<softmax>);
  add("log_softmax", normalise<log_softmax>);
  add("envelope", call_envelope);
  add("find_peaks", call_find_peaks);
  add("label_map", call_label_map);
  add("fill", call_fill);
  add("pad", call_pad);
}

}  // namespace
}  // namespace poolpack::python

// NOLINTNEXTLINE(performance-unnecessary-value-param): nanobind's macro declares the parameter.
NB_MODULE(_core, module) {
  poolpack::python::export_operators(module);
  module.def("windows", poolpack::python::windows);
  module.def("backend", poolpack::python::backend_name);
  module.attr("version") = POOLPACK_VERSION;
}

#include "options.hpp"

#include <optional>

namespace poolpack::c {
namespace {

std::optional<double> if_given(const double* value) {
  return value != nullptr ? std::optional(*value) : std::nullopt;
}

std::optional<int64_t> if_given(int64_t value) {
  return value != POOLPACK_UNSET ? std::optional(value) : std::nullopt;
}

Layout layout_of(Reader& read, int32_t layout) {
  return read.choice("layout", layout, Layout::nchw);
}

Border border_of(Reader& read, int32_t border) {
  return read.choice("border", border, Border::wrap);
}

QuantileMethod method_of(Reader& read, int32_t method) {
  return read.choice("method", method, QuantileMethod::higher);
}

PerAxis per_axis(const List<int64_t>& values) {
  return values.size() == 1 ? PerAxis(values[0]) : PerAxis(values);
}

Padding padding_of(Reader& read, const poolpack_pool_options& given, size_t axes) {
  Padding padding = read.list("padding", given.padding);
  padding.rule = read.choice("padding_rule", given.padding_rule, Padding::causal);
  if (padding.rule != Padding::Rule::given && !padding.each.empty())
    read.refuse(StatusCode::invalid_value, "give either padding or a padding_rule");
  if (padding.each.size() == 1) {
    while (padding.each.size() < axes) padding.each.push_back(padding.each[0]);
  }
  return padding;
}

Footprint footprint_of(Reader& read, const auto& given) {
  if (given.footprint == nullptr) return given.ellipse ? Footprint::ellipse : Footprint::Rule::all;
  if (given.ellipse) read.refuse(StatusCode::invalid_value, "give either a footprint or ellipse");
  return read.tensor("the footprint", given.footprint);
}

FillValue paint_of(Reader& read, const auto& given) {
  if (given.colour == nullptr && given.colour_count == 0) return given.value;
  return read.span("colour", given.colour, given.colour_count);
}

}  // namespace

PoolOptions convert(Reader& read, const poolpack_pool_options& given) {
  const List<int64_t> window = read.list("window", given.window);
  return {
      .window = window,
      .strides = per_axis(read.list("strides", given.strides)),
      .dilations = per_axis(read.list("dilations", given.dilations)),
      .padding = padding_of(read, given, window.size()),
      .ceil_mode = given.ceil_mode,
      .layout = layout_of(read, given.layout),
      .clamp = given.clamp != nullptr ? std::optional(Clamp{given.clamp[0], given.clamp[1]})
                                      : std::nullopt,
      .count_padding = given.count_padding,
      .indexing = read.choice("indexing", given.indexing, Indexing::window),
      .ignore = if_given(given.ignore),
      .footprint = footprint_of(read, given),
      .alpha = given.alpha,
      .border = border_of(read, given.border),
      .min_count = if_given(given.min_count),
      .ddof = if_given(given.ddof),
      .q = if_given(given.q),
      .method = method_of(read, given.method),
  };
}

MorphologyOptions convert(Reader& read, const poolpack_morphology_options& given) {
  return {
      .window = read.list("window", given.window),
      .dilations = per_axis(read.list("dilations", given.dilations)),
      .footprint = footprint_of(read, given),
      .layout = layout_of(read, given.layout),
      .ignore = if_given(given.ignore),
  };
}

UnpoolOptions convert(Reader& read, const poolpack_unpool_options& given) {
  return {
      .output_size = read.list("output_size", given.output_size),
      .pool = convert(read, read.complete("the pool options", given.pool)),
      .fill = given.fill,
  };
}

AdaptivePoolOptions convert(Reader& read, const poolpack_adaptive_pool_options& given) {
  return {
      .output_size = read.list("output_size", given.output_size),
      .layout = layout_of(read, given.layout),
      .ignore = if_given(given.ignore),
      .alpha = given.alpha,
  };
}

ReduceOptions convert(Reader& read, const poolpack_reduce_options& given) {
  ReduceOptions options{
      .axes = read.list("axes", given.axes),
      .keep_dims = given.keep_dims,
      .ignore = if_given(given.ignore),
      .ddof = if_given(given.ddof),
      .q = if_given(given.q),
      .method = method_of(read, given.method),
  };
  if (given.mask != nullptr) options.mask = read.tensor("the mask", given.mask);
  return options;
}

ArgOptions convert(Reader& /*read*/, const poolpack_arg_options& given) {
  return {
      .axis = if_given(given.axis),
      .keep_dims = given.keep_dims,
      .ignore = if_given(given.ignore),
  };
}

TopKOptions convert(Reader& /*read*/, const poolpack_top_k_options& given) {
  return {
      .k = given.k,
      .axis = given.axis,
      .largest = given.largest,
      .ignore = if_given(given.ignore),
  };
}

SoftmaxOptions convert(Reader& /*read*/, const poolpack_softmax_options& given) {
  return {.axis = given.axis, .temperature = given.temperature};
}

TopPOptions convert(Reader& /*read*/, const poolpack_top_p_options& given) {
  return {
      .p = given.p,
      .k = if_given(given.k),
      .temperature = given.temperature,
      .ignore = if_given(given.ignore),
  };
}

EnvelopeOptions convert(Reader& read, const poolpack_envelope_options& given) {
  return {
      .buckets = if_given(given.buckets),
      .bucket_size = if_given(given.bucket_size),
      .axis = given.axis,
      .ignore = if_given(given.ignore),
      .edges = read.span("edges", given.edges, given.edge_count),
  };
}

PeakOptions convert(Reader& read, const poolpack_peak_options& given) {
  return {
      .window = read.list("window", given.window),
      .layout = layout_of(read, given.layout),
      .threshold = given.threshold,
      .limit = if_given(given.limit),
      .plateaus = read.choice("plateaus", given.plateaus, Plateaus::first),
      .largest = given.largest,
      .ignore = if_given(given.ignore),
  };
}

LabelMapOptions convert(Reader& read, const poolpack_label_map_options& given) {
  return {
      .size = read.list("size", given.size),
      .layout = layout_of(read, given.layout),
      .align_corners = given.align_corners,
      .labels = read.span("labels", given.labels, given.label_count),
      .threshold = if_given(given.threshold),
      .background = if_given(given.background),
  };
}

FillOptions convert(Reader& read, const poolpack_fill_options& given) {
  return {
      .value = paint_of(read, given),
      .start = read.list("start", given.start),
      .size = read.list("size", given.size),
  };
}

PadOptions convert(Reader& read, const poolpack_pad_options& given) {
  return {
      .padding = read.list("padding", given.padding),
      .value = paint_of(read, given),
      .border = border_of(read, given.border),
  };
}

}  // namespace poolpack::c

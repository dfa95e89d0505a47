#include "harness/json.hpp"

#include <array>
#include <cmath>
#include <cstdio>
#include <optional>

namespace poolpack::test {
namespace {

std::string quoted(const std::string& text) { return '"' + text + '"'; }

std::string json(int64_t value) { return std::to_string(value); }

std::string json(double value) {
  if (std::isnan(value)) return quoted("NaN");
  if (std::isinf(value)) return value > 0 ? "1e999" : "-1e999";
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.17g", value);
  return text.data();
}

std::string json(const Pad& pad) { return '[' + json(pad.before) + ',' + json(pad.after) + ']'; }

std::string json(const Clamp& clamp) {
  return '[' + json(clamp.low) + ',' + json(clamp.high) + ']';
}

// An absent option is an empty string.

template <class Range>
std::string json_list(const Range& values) {
  std::string text;
  for (const auto& value : values) text += (text.empty() ? '[' : ',') + json(value);
  return text.empty() ? text : text + ']';
}

template <class T>
std::string json(const List<T>& list) {
  std::vector<T> values(list.begin(), list.end());
  if (list.overflowed()) values.push_back(values.back());
  return json_list(values);
}

template <class T>
std::string json(const std::optional<T>& value) {
  return value ? json(*value) : "";
}

std::string json(const PerAxis& values) {
  return values.all ? json(values.all) : json(values.each);
}

std::string json(const Padding& padding) {
  if (padding.rule == Padding::same) return quoted("same");
  if (padding.rule == Padding::same_lower) return quoted("same-lower");
  if (padding.rule == Padding::causal) return quoted("causal");
  if (!padding.each.empty()) return json(padding.each);
  return padding.all != 0 ? json(padding.all) : "";
}

std::string json(Border border) {
  constexpr std::array names{"none", "edge", "symmetric", "mirror", "wrap"};
  return border == Border::none ? "" : quoted(names[static_cast<size_t>(border)]);
}

std::string json(QuantileMethod method) {
  if (method == QuantileMethod::linear) return "";
  return quoted(method == QuantileMethod::lower ? "lower" : "higher");
}

std::string statistics_of(const Case& call) {
  const std::string names = std::string(call.with_mean ? R"(,"mean")" : "") +
                            (call.with_rms ? R"(,"rms")" : "") +
                            (call.with_count ? R"(,"count")" : "");
  return names.empty() ? names : '[' + names.substr(1) + ']';
}

std::string options_of(const Case& call, const ElementWriter& elements) {
  std::string text;
  const auto add = [&](const char* key, const std::string& value, bool wanted = true) {
    if (wanted && !value.empty()) text += (text.empty() ? "" : ",") + quoted(key) + ':' + value;
  };
  const Operator op = call.op;
  const PoolOptions& pool = call.pool;
  add("window", json(pool.window));
  add("strides", json(pool.strides));
  add("dilations", json(pool.dilations));
  add("padding", op == Operator::pad ? json(call.padding) : json(pool.padding));
  add("padding", "[]", op == Operator::pad && call.padding.empty());
  add("border", json(pool.border));
  add("minCount", json(pool.min_count));
  add("ddof", json(pool.ddof));
  add("q", json(pool.q));
  add("method", json(pool.method));
  add("ceilMode", "true", pool.ceil_mode);
  add("layout", quoted(pool.layout == Layout::nhwc ? "nhwc" : "nchw"),
      pool.layout != Layout::unspecified);
  add("clamp", json(pool.clamp));
  add("countPadding", "true", pool.count_padding);
  add("alpha", "true", pool.alpha);
  add("indexing", quoted(pool.indexing == Indexing::flat ? "flat" : "window"),
      pool.indexing != Indexing::plane);
  add(op <= Operator::max_unpool ? "outputSize" : "size", json(call.size));
  add("start", json(call.start));
  add("fill", json(call.value), op == Operator::max_unpool);
  const bool has_value = pool.border == Border::none || call.value != 0 || !call.colour.empty();
  add("value", call.colour.empty() ? json(call.value) : json_list(call.colour),
      op == Operator::fill || (op == Operator::pad && has_value));
  add("axes", json(call.axes));
  add("axis", json(call.axis));
  add("keepDims", "true", call.keep_dims);
  if (call.second && op != Operator::max_unpool) {
    add(is_reduction(op) ? "mask" : "footprint", to_json(*call.second, elements));
  }
  add("footprint", quoted("ellipse"), pool.footprint.rule == Footprint::ellipse);
  add("ignore", json(pool.ignore));
  add("k", json(call.k), op == Operator::top_k);
  add("largest", "false", !call.largest);
  add("buckets", json(call.buckets));
  add("bucketSize", json(call.bucket_size));
  add("edges", json_list(call.edges));
  add("indices", "true", call.with_indices);
  add("statistics", statistics_of(call));
  add("p", json(call.p), op == Operator::top_p);
  add("temperature", json(call.temperature), call.temperature != 1);
  add("plateaus", quoted("first"), call.plateaus == Plateaus::first);
  add("labels", json_list(call.labels));
  add("background", json(call.background));
  add("threshold", json(call.threshold));
  add(op == Operator::top_p ? "k" : "limit", json(call.limit));
  add("alignCorners", "true", call.align_corners);
  add("indexType", quoted("uint8"), call.byte_indices);
  if (call.result_type) add("resultType", quoted(name_of(*call.result_type)));
  return '{' + text + '}';
}

}  // namespace

const char* name_of(Operator op) {
  constexpr std::array<const char*, operator_count> names{"maxPool",
                                                          "minPool",
                                                          "averagePool",
                                                          "l2Pool",
                                                          "argMaxPool",
                                                          "argMinPool",
                                                          "sumPool",
                                                          "variancePool",
                                                          "stdPool",
                                                          "medianPool",
                                                          "quantilePool",
                                                          "modePool",
                                                          "opening",
                                                          "closing",
                                                          "adaptiveMaxPool",
                                                          "adaptiveMinPool",
                                                          "adaptiveAveragePool",
                                                          "maxUnpool",
                                                          "reduceMax",
                                                          "reduceMin",
                                                          "reduceMean",
                                                          "reduceSum",
                                                          "reduceVariance",
                                                          "reduceStd",
                                                          "reduceMedian",
                                                          "reduceQuantile",
                                                          "argMax",
                                                          "argMin",
                                                          "topK",
                                                          "softmax",
                                                          "logSoftmax",
                                                          "topP",
                                                          "envelope",
                                                          "findPeaks",
                                                          "labelMap",
                                                          "fill",
                                                          "pad"};
  return names[static_cast<size_t>(op)];
}

std::string to_json(const Shape& shape) { return shape.empty() ? "[]" : json(shape); }

std::string to_json(const Array& array, const ElementWriter& elements) {
  return R"({"dtype":)" + quoted(name_of(array.type())) + R"(,"shape":)" + to_json(array.shape()) +
         ',' + elements(array) + '}';
}

std::string to_json_members(const Case& call, const ElementWriter& elements) {
  std::string input = to_json(call.input, elements);
  if (call.op == Operator::max_unpool && call.second) {
    input = R"({"values":)" + input + R"(,"indices":)" + to_json(*call.second, elements) + '}';
  }
  return R"("op":)" + quoted(name_of(call.op)) + R"(,"input":)" + input + R"(,"options":)" +
         options_of(call, elements);
}

}  // namespace poolpack::test

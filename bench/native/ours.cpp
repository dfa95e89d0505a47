// Turns a job into a call of poolpack.
#include <cstring>
#include <memory>
#include <span>
#include <stdexcept>

#include "entrants.hpp"

namespace poolpack::bench {
namespace {

void require(const Status& status) {
  if (!status.ok()) throw std::runtime_error(status.message());
}

PerAxis per_axis(const Fields& fields, const std::string& key) {
  const List<int64_t> values = fields.list(key);
  return values.size() == 1 ? PerAxis(values[0]) : PerAxis(values);
}

List<Pad> pairs_of(const std::vector<double>& sides) {
  List<Pad> pads;
  for (size_t i = 0; i + 1 < sides.size(); i += 2) {
    pads.push_back({static_cast<int64_t>(sides[i]), static_cast<int64_t>(sides[i + 1])});
  }
  return pads;
}

// A baseline's checkout may lack the statistics, the ranks and the borders.
#ifndef POOLPACK_BENCH_BASELINE
Border border_of(const Fields& fields) {
  const std::string name = fields.word("border");
  if (name == "edge") return Border::edge;
  if (name == "symmetric") return Border::symmetric;
  if (name == "mirror") return Border::mirror;
  return name == "wrap" ? Border::wrap : Border::none;
}

void read_statistic(const Fields& fields, auto& options) {
  options.ddof = fields.integer("ddof");
  options.q = fields.number("q");
  if (fields.word("method") == "lower") options.method = QuantileMethod::lower;
  if (fields.word("method") == "higher") options.method = QuantileMethod::higher;
}
#endif

Padding padding_of(const Job& job) {
  const std::string rule = job.fields.word("padding");
#ifndef POOLPACK_BENCH_BASELINE
  if (rule == "causal") return Padding::causal;
#endif
  if (rule.starts_with("same")) return rule == "same" ? Padding::same : Padding::same_lower;
  const std::vector<double> sides = job.fields.numbers("padding");
  return sides.size() > 1 ? Padding(pairs_of(sides)) : Padding(job.padding);
}

PoolOptions pool_options(const Job& job) {
  const Fields& fields = job.fields;
  PoolOptions options{.window = job.window,
                      .strides = per_axis(fields, "strides"),
                      .dilations = per_axis(fields, "dilations"),
                      .padding = padding_of(job),
                      .ceil_mode = fields.flag("ceilMode"),
                      .layout = job.layout,
                      .count_padding = fields.flag("countPadding")};
  options.ignore = fields.number("ignore");
  if (fields.has("footprint")) options.footprint = Footprint::ellipse;
  const std::vector<double> clamp = fields.numbers("clamp");
  if (!clamp.empty()) options.clamp = Clamp{clamp[0], clamp[1]};
  if (fields.word("indexing") == "flat") options.indexing = Indexing::flat;
  if (fields.word("indexing") == "window") options.indexing = Indexing::window;
#ifndef POOLPACK_BENCH_BASELINE
  options.border = border_of(fields);
  options.min_count = fields.integer("minCount");
  read_statistic(fields, options);
#endif
  return options;
}

/// The long list among a job's options, if it has one.
std::shared_ptr<std::vector<int64_t>> list_of(const Fields& fields) {
  const std::vector<double> values = fields.numbers(fields.has("edges") ? "edges" : "labels");
  return std::make_shared<std::vector<int64_t>>(values.begin(), values.end());
}

Array copy_of(const ConstTensor& tensor) {
  Array copy(tensor.type, tensor.shape);
  if (copy.count() > 0) std::memcpy(copy.data, tensor.data, copy.bytes());
  return copy;
}

/// Keeps what an attempt's options borrow alive.
Attempt keeping(const auto& borrowed, Attempt attempt) {
  attempt.outputs = [borrowed, outputs = attempt.outputs] { return outputs(); };
  return attempt;
}

/// A job with its arguments. Each family of operators has a method that binds them.
struct Call {
  const Job& job;
  const Array& input;
  const Context& context;
  const Fields& fields = job.fields;
  const std::string& op = job.op;
  std::optional<double> ignore = fields.number("ignore");
  std::string dtype = fields.word("dtype");
  // The types of results: of elements, of sums and spreads, of averages, and of quantiles.
  DataType value = result_or(job.type);
  DataType statistic = result_or(
      dtype == "float32" || dtype.ends_with("float16") ? DataType::float32 : DataType::float64);
  DataType average = dtype.ends_with("int64") ? statistic : value;
  DataType quantile = fields.has("method") && fields.word("method") != "linear" ? value : average;
  DataType index = fields.has("indexType") ? type_named(fields.word("indexType")) : DataType::int32;
  std::shared_ptr<std::vector<int64_t>> list = list_of(fields);

  [[nodiscard]] DataType result_or(DataType usual) const {
    return fields.has("resultType") ? type_named(fields.word("resultType")) : usual;
  }

  /// Binds an operator to its arguments, and to one new output for each of `types`.
  template <class Options, class... Types>
  Attempt bind(auto* compute, Status (*shape_of)(const Shape&, const Options&, Shape&),
               const Options& options, Types... types) const {
    Shape shape;
    require(shape_of(input.shape, options, shape));
    return keeping(list, [&](const auto&... outputs) {
      return Attempt{
          .run = [=, x = input, how = context] { require(compute(x, options, outputs..., how)); },
          .outputs = [=] { return Outputs{outputs...}; }};
    }(Array(types, shape)...));
  }

  [[nodiscard]] Attempt pooling() const {
    const PoolOptions options = pool_options(job);
    if (op == "maxPool") return bind(max_pool, pool_shape, options, value);
    if (op == "minPool") return bind(min_pool, pool_shape, options, value);
    if (op == "averagePool") return bind(average_pool, pool_shape, options, average);
    if (op == "l2Pool") return bind(l2_pool, pool_shape, options, value);
    if (op == "argMaxPool") return bind(arg_max_pool, pool_shape, options, value, index);
    if (op == "argMinPool") return bind(arg_min_pool, pool_shape, options, value, index);
#ifndef POOLPACK_BENCH_BASELINE
    if (op == "sumPool") return bind(sum_pool, pool_shape, options, statistic);
    if (op == "variancePool") return bind(variance_pool, pool_shape, options, statistic);
    if (op == "stdPool") return bind(std_pool, pool_shape, options, statistic);
    if (op == "medianPool") return bind(median_pool, pool_shape, options, quantile);
    if (op == "quantilePool") return bind(quantile_pool, pool_shape, options, quantile);
    if (op == "modePool") return bind(mode_pool, pool_shape, options, value);
    const MorphologyOptions steps{options.window, options.dilations, options.footprint,
                                  options.layout, ignore};
    if (op == "opening") return bind(opening, morphology_shape, steps, value);
    if (op == "closing") return bind(closing, morphology_shape, steps, value);
#endif
    throw std::runtime_error("there is no operator " + op);
  }

  [[nodiscard]] Attempt adaptive_pooling() const {
    const AdaptivePoolOptions options{
        .output_size = fields.list("outputSize"), .layout = job.layout, .ignore = ignore};
    if (op == "adaptiveAveragePool")
      return bind(adaptive_average_pool, adaptive_pool_shape, options, average);
    auto* extreme = op == "adaptiveMaxPool" ? adaptive_max_pool : adaptive_min_pool;
    return bind(extreme, adaptive_pool_shape, options, value);
  }

  /// The job's input is what was pooled. Its outputs include the winners, which it reads.
  [[nodiscard]] Attempt unpooling() const {
    const UnpoolOptions options{.output_size = fields.list("outputSize"),
                                .pool = pool_options(job)};
    const Attempt pool = bind(arg_max_pool, pool_shape, options.pool, value, index);
    pool.run();
    Outputs winners = pool.outputs();
    const Array output(value, input.shape);
    return {.run =
                [=, how = context] {
                  require(max_unpool(winners[0], winners[1], options, output, how));
                },
            .outputs = [winners] { return winners; }};
  }

  [[nodiscard]] Attempt reduction() const {
    ReduceOptions options{.axes = fields.list("axes"), .ignore = ignore};
    Array mask(DataType::uint8, fields.list("mask"));
    if (fields.has("mask")) {
      Job bytes = job;
      bytes.type = mask.type;
      bytes.shape = mask.shape;
      mask = random_input(bytes);
      for (uint8_t& entry : std::span(mask.as<uint8_t>(), mask.count())) entry &= 3;
      options.mask = mask;
    }
    const auto reduce = [&](auto* compute, DataType type) {
      return keeping(mask, bind(compute, reduce_shape, options, type));
    };
    if (op == "reduceMax") return reduce(reduce_max, value);
    if (op == "reduceMin") return reduce(reduce_min, value);
    if (op == "reduceMean")
      return reduce(reduce_mean, dtype.find("float") != std::string::npos ? value : statistic);
#ifndef POOLPACK_BENCH_BASELINE
    read_statistic(fields, options);
    if (op == "reduceSum") return reduce(reduce_sum, statistic);
    if (op == "reduceVariance") return reduce(reduce_variance, statistic);
    if (op == "reduceStd") return reduce(reduce_std, statistic);
    if (op == "reduceMedian") return reduce(reduce_median, quantile);
    if (op == "reduceQuantile") return reduce(reduce_quantile, quantile);
#endif
    throw std::runtime_error("there is no operator " + op);
  }

#ifndef POOLPACK_BENCH_BASELINE
  [[nodiscard]] Attempt nucleus() const {
    const TopPOptions options{.p = fields.number("p").value(),
                              .k = fields.integer("k"),
                              .temperature = fields.number("temperature").value_or(1),
                              .ignore = ignore};
    const auto found = std::make_shared<Nucleus>();
    return {
        .run = [=, x = input, how = context] { require(top_p(x, options, *found, how)); },
        .outputs = [=] { return Outputs{copy_of(found->values()), copy_of(found->indices())}; }};
  }

  [[nodiscard]] Attempt bucket_statistics(const EnvelopeOptions& options) const {
    Shape shape;
    require(envelope_shape(input.shape, options, shape));
    Outputs arrays;
    const auto make = [&](bool is_wanted, DataType type) -> std::optional<Tensor> {
      if (!is_wanted) return {};
      return arrays.emplace_back(type, shape);
    };
    const EnvelopeOutputs outputs{arrays.emplace_back(value, shape),
                                  arrays.emplace_back(value, shape),
                                  make(fields.flag("indices"), index),
                                  make(fields.flag("indices"), index),
                                  make(fields.lists("statistics", "mean"), statistic),
                                  make(fields.lists("statistics", "rms"), statistic),
                                  make(fields.lists("statistics", "count"), DataType::int32)};
    const auto run = [=, x = input, how = context] {
      require(envelope_statistics(x, options, outputs, how));
    };
    return keeping(list, {.run = run, .outputs = [arrays] { return arrays; }});
  }
#endif

  [[nodiscard]] Attempt peaks() const {
    PeakOptions options{
        .window = job.window, .layout = job.layout, .limit = fields.integer("limit")};
    options.threshold = fields.number("threshold").value_or(options.threshold);
    if (fields.word("plateaus") == "first") options.plateaus = Plateaus::first;
    options.largest = fields.word("largest") != "false";
    options.ignore = ignore;
    const auto found = std::make_shared<Peaks>();
    return {.run = [=, x = input, how = context] { require(find_peaks(x, options, *found, how)); },
            .outputs =
                [=] { return Outputs{copy_of(found->values()), copy_of(found->coordinates())}; }};
  }

  [[nodiscard]] Attempt filling() const {
    const auto colour = std::make_shared<std::vector<double>>(fields.numbers("value"));
    if (colour->empty()) colour->push_back(0);
    const FillValue paint = colour->size() == 1 ? FillValue(colour->front()) : FillValue(*colour);
    if (op == "pad") {
      PadOptions options{.padding = pairs_of(fields.numbers("padding")), .value = paint};
#ifndef POOLPACK_BENCH_BASELINE
      options.border = border_of(fields);
#endif
      return keeping(colour, bind(pad, pad_shape, options, value));
    }
    const FillOptions options{
        .value = paint, .start = fields.list("start"), .size = fields.list("size")};
    return keeping(colour,
                   {.run = [=, x = input, how = context] { require(fill(x, options, how)); },
                    .outputs = [x = input] { return Outputs{x}; }});
  }

  [[nodiscard]] Attempt along_axis() const {
    const int64_t axis = fields.integer("axis").value_or(-1);
    if (op == "argMax" || op == "argMin") {
      const ArgOptions options{.axis = fields.integer("axis"), .ignore = ignore};
      return bind(op == "argMax" ? arg_max : arg_min, arg_shape, options, index);
    }
    if (op == "softmax" || op == "logSoftmax") {
      const SoftmaxOptions options{.axis = axis,
                                   .temperature = fields.number("temperature").value_or(1)};
      return bind(op == "softmax" ? softmax : log_softmax, softmax_shape, options, value);
    }
    if (op == "topK") {
      const TopKOptions options{.k = fields.integer("k").value(),
                                .axis = axis,
                                .largest = fields.word("largest") != "false",
                                .ignore = ignore};
      return bind(top_k, top_k_shape, options, value, index);
    }
    if (op != "envelope") throw std::runtime_error("there is no operator " + op);
    const EnvelopeOptions options{.buckets = fields.integer("buckets"),
                                  .bucket_size = fields.integer("bucketSize"),
                                  .axis = axis,
                                  .ignore = ignore,
                                  .edges = *list};
#ifndef POOLPACK_BENCH_BASELINE
    if (fields.has("statistics")) return bucket_statistics(options);
#endif
    if (fields.flag("indices")) {
      return bind(arg_envelope, envelope_shape, options, value, value, index, index);
    }
    return bind(envelope, envelope_shape, options, value, value);
  }

  [[nodiscard]] Attempt labelling() const {
    const LabelMapOptions options{.size = fields.list("size"),
                                  .layout = job.layout,
                                  .align_corners = fields.flag("alignCorners"),
                                  .labels = *list,
                                  .threshold = fields.number("threshold"),
                                  .background = fields.integer("background")};
    return bind(label_map, label_map_shape, options, index);
  }
};

}  // namespace

Shape pooled_shape(const Job& job, const Shape& input, Layout layout) {
  const PoolOptions options{.window = job.window,
                            .strides = job.strides,
                            .dilations = job.dilations,
                            .padding = job.padding,
                            .layout = layout};
  Shape output;
  require(pool_shape(input, options, output));
  return output;
}

Attempt poolpack_attempt(const Job& job, const Array& input, const Context& context) {
  const Call call{job, input, context};
  if (job.op.starts_with("adaptive")) return call.adaptive_pooling();
  if (job.is_pooling() || job.op == "opening" || job.op == "closing") return call.pooling();
  if (job.op.starts_with("reduce")) return call.reduction();
  if (job.op == "maxUnpool") return call.unpooling();
  if (job.op == "findPeaks") return call.peaks();
#ifndef POOLPACK_BENCH_BASELINE
  if (job.op == "topP") return call.nucleus();
#endif
  if (job.op == "labelMap") return call.labelling();
  return job.op == "pad" || job.op == "fill" ? call.filling() : call.along_axis();
}

}  // namespace poolpack::bench

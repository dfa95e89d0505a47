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

Padding padding_of(const Job& job) {
  const std::string rule = job.fields.word("padding");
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
  DataType value = fields.has("resultType") ? DataType::float32 : job.type;
  DataType index = fields.has("indexType") ? type_named(fields.word("indexType")) : DataType::int32;
  std::shared_ptr<std::vector<int64_t>> list = list_of(fields);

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
    if (op == "averagePool") return bind(average_pool, pool_shape, options, value);
    if (op == "l2Pool") return bind(l2_pool, pool_shape, options, value);
    if (op == "argMaxPool") return bind(arg_max_pool, pool_shape, options, value, index);
    if (op == "argMinPool") return bind(arg_min_pool, pool_shape, options, value, index);
    throw std::runtime_error("there is no operator " + op);
  }

  [[nodiscard]] Attempt adaptive_pooling() const {
    const AdaptivePoolOptions options{
        .output_size = fields.list("outputSize"), .layout = job.layout, .ignore = ignore};
    auto* extreme = op == "adaptiveMaxPool" ? adaptive_max_pool : adaptive_min_pool;
    return bind(op == "adaptiveAveragePool" ? adaptive_average_pool : extreme, adaptive_pool_shape,
                options, value);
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
    if (op != "reduceMean") {
      auto* extreme = op == "reduceMax" ? reduce_max : reduce_min;
      return keeping(mask, bind(extreme, reduce_shape, options, value));
    }
    const DataType mean = fields.word("dtype").starts_with("float") ? value : DataType::float64;
    return keeping(mask, bind(reduce_mean, reduce_shape, options, mean));
  }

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
      const PadOptions options{.padding = pairs_of(fields.numbers("padding")), .value = paint};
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
  if (job.is_pooling()) return call.pooling();
  if (job.op.starts_with("reduce")) return call.reduction();
  if (job.op == "maxUnpool") return call.unpooling();
  if (job.op == "findPeaks") return call.peaks();
  if (job.op == "labelMap") return call.labelling();
  return job.op == "pad" || job.op == "fill" ? call.filling() : call.along_axis();
}

}  // namespace poolpack::bench

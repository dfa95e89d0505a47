#include "poolpack/pooling.hpp"

#include "exports.hpp"

namespace poolpack::web {
namespace {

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

Footprint footprint(Arguments& given) {
  if (Arguments::has_extra()) return given.operand(extra_slot);
  return Arguments::choice<Footprint::Rule>("ellipse");
}

bool alpha() { return Arguments::choice<bool>("alpha"); }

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
          .alpha = alpha(),
          .border = border(),
          .min_count = Arguments::integer("minCount"),
          .ddof = Arguments::integer("ddof"),
          .q = Arguments::number("q"),
          .method = method()};
}

Status pool(Arguments& given, decltype(max_pool) compute) {
  PoolOptions options = pool_options();
  options.footprint = footprint(given);
  return run(given, options, pool_shape, compute);
}

Status arg_pool(Arguments& given, decltype(arg_max_pool) compute) {
  return run(given, pool_options(), pool_shape, compute);
}

Status morphology(Arguments& given, decltype(opening) compute) {
  const MorphologyOptions options{.window = Arguments::integers("window"),
                                  .dilations = per_axis("dilations"),
                                  .footprint = footprint(given),
                                  .layout = layout(),
                                  .ignore = ignore()};
  return run(given, options, morphology_shape, compute);
}

Status adaptive_pool(Arguments& given, decltype(adaptive_max_pool) compute) {
  const AdaptivePoolOptions options{.output_size = Arguments::integers("outputSize"),
                                    .layout = layout(),
                                    .ignore = ignore(),
                                    .alpha = alpha()};
  return run(given, options, adaptive_pool_shape, compute);
}

Status unpool(Arguments& given, decltype(max_unpool) compute) {
  const UnpoolOptions options{.output_size = Arguments::integers("outputSize"),
                              .pool = pool_options(),
                              .fill = Arguments::number("fill").value_or(0)};
  const ConstTensor values = given.operand(input_slot);
  Shape shape;
  POOLPACK_TRY(max_unpool_shape(values.shape, options, shape));
  return compute(values, given.operand(extra_slot), options, given.result(0, shape), context());
}

}  // namespace

EMSCRIPTEN_BINDINGS(pooling) {
  offer<"maxPool", pool, max_pool>();
  offer<"minPool", pool, min_pool>();
  offer<"averagePool", pool, average_pool>();
  offer<"l2Pool", pool, l2_pool>();
  offer<"argMaxPool", arg_pool, arg_max_pool>();
  offer<"argMinPool", arg_pool, arg_min_pool>();
  offer<"maxUnpool", unpool, max_unpool>();
  offer<"opening", morphology, opening>();
  offer<"closing", morphology, closing>();
  offer<"adaptiveMaxPool", adaptive_pool, adaptive_max_pool>();
  offer<"adaptiveMinPool", adaptive_pool, adaptive_min_pool>();
  offer<"adaptiveAveragePool", adaptive_pool, adaptive_average_pool>();
  offer<"sumPool", pool, sum_pool>();
  offer<"variancePool", pool, variance_pool>();
  offer<"stdPool", pool, std_pool>();
  offer<"medianPool", pool, median_pool>();
  offer<"quantilePool", pool, quantile_pool>();
  offer<"modePool", pool, mode_pool>();
}

}  // namespace poolpack::web

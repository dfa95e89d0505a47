#include "operators/geometry/options.hpp"

#include "operators/base/element_bits.hpp"

namespace poolpack::detail {

Status refuse_options(const Call& call, const PoolOptions& options, const Takes& takes) {
  const auto only_for = [&](const char* option, const char* operators) {
    return call.type_error("{} is only for {}", {option, operators});
  };
  if (options.clamp && !takes.clamp)
    return only_for("clamp", "max_pool, min_pool and average_pool");
  if (options.alpha && !takes.alpha)
    return only_for("alpha", "average_pool and adaptive_average_pool");
  if (options.footprint.rule != Footprint::Rule::all && !takes.footprint)
    return only_for("footprint",
                    "maxima, minima, averages, sums, quantiles and modes, without indices");
  if (options.ignore && !takes.ignore) return call.type_error("it does not take ignore");
  if (options.border != Border::none && !takes.border)
    return only_for("border", "the poolings without indices");
  if (options.count_padding && !takes.count_padding)
    return only_for("count_padding", "average_pool");
  if (options.ddof && !takes.ddof) return only_for("ddof", "variance_pool and std_pool");
  if (options.q && !takes.q) return only_for("q", "quantile_pool");
  if (options.method != QuantileMethod::linear && !takes.method)
    return only_for("method", "quantile_pool and median_pool");
  return {};
}

Status find_no_result(const Call& call, const PoolOptions& options, DataType input, DataType result,
                      uint64_t& bits) {
  const std::optional<uint64_t> ignored = ignored_bits(input, options.ignore);
  bits = 0;
  if (ignored) {
    bits = result == input ? *ignored : encode(result, decode(input, *ignored));
  } else if (is_float(result)) {
    bits = encode(result, std::numeric_limits<double>::quiet_NaN());
  } else if (options.min_count) {
    return call.type_error(
        "min_count needs an ignore that {} can hold, to stand for a window with no result",
        {name_of(result)});
  }
  return {};
}

}  // namespace poolpack::detail

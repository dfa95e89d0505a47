#include "harness/pending.hpp"

#include <cstdlib>
#include <string>

#include "harness/json.hpp"

namespace poolpack::test {
namespace {

// A feature, and the operators that lack it. The blank lines keep deletions from conflicting.
constexpr std::string_view pending_list = R"(

types: maxPool minPool

types: adaptiveMaxPool adaptiveMinPool

types: averagePool adaptiveAveragePool

types: argMaxPool argMinPool

types: maxUnpool

types: reduceMax reduceMin

types: reduceMean

types: argMax argMin

types: topK

types: envelope

types: findPeaks

types: fill pad

ignore: maxPool minPool

ignore: adaptiveMaxPool adaptiveMinPool

ignore: averagePool adaptiveAveragePool

ignore: argMaxPool argMinPool

ignore: maxUnpool

ignore: reduceMax reduceMin

ignore: reduceMean

ignore: argMax argMin

ignore: topK

ignore: envelope

ignore: findPeaks

masked-types: reduceMax reduceMin reduceMean

masked-ignore: reduceMax reduceMin reduceMean

integer-mean: reduceMean

footprint: maxPool minPool averagePool l2Pool argMaxPool argMinPool

ignore: l2Pool

plateaus: findPeaks

valleys: findPeaks

labels: labelMap

threshold: labelMap

temperature: softmax logSoftmax

memory: maxPool

memory: averagePool l2Pool

memory: argMaxPool

memory: findPeaks

memory: labelMap

memory: maxUnpool

)";

}  // namespace

bool is_pending(std::string_view feature, Operator op) {
  static const char* const tried = std::getenv("POOLPACK_TRY");
  const std::string name(feature);
  const std::string wanted = ',' + std::string(tried != nullptr ? tried : "") + ',';
  if (wanted == ",all," || wanted.find(',' + name + ',') != std::string::npos) return false;
  const std::string start = '\n' + name + ':';
  for (size_t at = pending_list.find(start); at != std::string::npos;
       at = pending_list.find(start, at + 1)) {
    const std::string line(pending_list.substr(at, pending_list.find('\n', at + 1) - at));
    if ((line + ' ').find(' ' + std::string(name_of(op)) + ' ') != std::string::npos) return true;
  }
  return false;
}

bool is_pending(const Case& call) {
  using enum Operator;
  const Operator op = call.op;
  const DataType type = call.input.type();
  const bool copies = op == max_unpool || op == fill || op == pad;
  const bool new_type = type > (copies ? DataType::int32 : DataType::int16);
  const bool masked = call.second && op >= reduce_max;
  const auto lacks = [op](bool used, const char* feature) {
    return used && is_pending(feature, op);
  };
  return lacks(new_type, masked ? "masked-types" : "types") ||
         lacks(call.pool.ignore.has_value(), masked ? "masked-ignore" : "ignore") ||
         lacks(op == reduce_mean && !is_float(type), masked ? "masked-types" : "integer-mean") ||
         lacks(is_pool(op) && (call.second || call.pool.footprint.rule == Footprint::ellipse),
               "footprint") ||
         lacks(op == arg_min_pool, "arg-min-pool") || lacks(!call.edges.empty(), "edges") ||
         lacks(call.with_indices, "indices") || lacks(call.plateaus != Plateaus::all, "plateaus") ||
         lacks(!call.largest, "valleys") || lacks(!call.labels.empty(), "labels") ||
         lacks(call.threshold || call.background, "threshold") ||
         lacks(call.temperature != 1, "temperature");
}

Operator stand_in_for(Operator op) {
  return is_pending("arg-min-pool", op) ? Operator::arg_max_pool : op;
}

}  // namespace poolpack::test

#include "poolpack/fused.hpp"

#include "exports.hpp"

namespace poolpack::web {
namespace {

Status search_peaks(Arguments& given, decltype(find_peaks) compute) {
  PeakOptions options{.window = Arguments::integers("window"),
                      .layout = layout(),
                      .limit = Arguments::integer("limit"),
                      .plateaus = Arguments::choice<Plateaus>("plateaus"),
                      .largest = largest(),
                      .ignore = ignore()};
  options.threshold = Arguments::number("threshold").value_or(options.threshold);
  Peaks peaks;
  POOLPACK_TRY(compute(given.operand(input_slot), options, peaks, context()));
  given.hand_over(0, peaks.values());
  given.hand_over(1, peaks.coordinates());
  return {};
}

Status label(Arguments& given, decltype(label_map) compute) {
  LabelMapOptions options{.size = Arguments::integers("size"),
                          .layout = layout(),
                          .align_corners = Arguments::choice<bool>("alignCorners"),
                          .threshold = Arguments::number("threshold"),
                          .background = Arguments::integer("background")};
  POOLPACK_TRY(given.long_list(options.labels));
  return run(given, options, label_map_shape, compute);
}

}  // namespace

EMSCRIPTEN_BINDINGS(fused) {
  offer<"findPeaks", search_peaks, find_peaks>();
  offer<"labelMap", label, label_map>();
}

}  // namespace poolpack::web

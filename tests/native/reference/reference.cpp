#include "reference/reference.hpp"

namespace poolpack::test {

bool takes(Operator op, DataType type) {
  if (needs_floats(op)) return type == DataType::float32 || type == DataType::float16;
  return type != DataType::int64;
}

Answer reference(const Case& call) {
  using enum Operator;
  if (!takes(call.op, call.input.type())) return {};
  switch (call.op) {
    case max_pool:
    case min_pool:
    case average_pool:
    case l2_pool:
    case arg_max_pool:
    case arg_min_pool:
      return reference_pool(call);
    case adaptive_max_pool:
    case adaptive_min_pool:
    case adaptive_average_pool:
      return reference_adaptive_pool(call);
    case max_unpool:
      return reference_max_unpool(call);
    case reduce_max:
    case reduce_min:
    case reduce_mean:
      return reference_reduce(call);
    case arg_max:
    case arg_min:
      return reference_arg(call);
    case top_k:
      return reference_top_k(call);
    case softmax:
    case log_softmax:
      return reference_softmax(call);
    case envelope:
      return reference_envelope(call);
    case find_peaks:
      return reference_find_peaks(call);
    case label_map:
      return reference_label_map(call);
    case fill:
      return reference_fill(call);
    default:
      return reference_pad(call);
  }
}

}  // namespace poolpack::test

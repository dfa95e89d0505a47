#include "reference/reference.hpp"

namespace poolpack::test {
namespace {

bool result_type_suits(const Case& call) {
  if (!call.result_type) return true;
  if (takes_result_type(call.op)) return is_float(*call.result_type) && !is_half(*call.result_type);
  return (call.op == Operator::top_k || is_softmax(call.op)) && is_half(call.input.type()) &&
         call.result_type == DataType::float32;
}

}  // namespace

bool takes(Operator op, DataType type) {
  if (needs_floats(op)) return type == DataType::float32 || is_half(type);
  return op != Operator::mode_pool || !is_float(type);
}

Answer reference(const Case& call) {
  using enum Operator;
  if (!takes(call.op, call.input.type()) || !result_type_suits(call)) return {};
  if (is_pool(call.op)) return reference_pool(call);
  if (is_morphology(call.op)) return reference_morphology(call);
  if (is_adaptive(call.op)) return reference_adaptive_pool(call);
  if (is_reduction(call.op)) return reference_reduce(call);
  switch (call.op) {
    case max_unpool:
      return reference_max_unpool(call);
    case arg_max:
    case arg_min:
      return reference_arg(call);
    case top_k:
      return reference_top_k(call);
    case softmax:
    case log_softmax:
      return reference_softmax(call);
    case top_p:
      return reference_top_p(call);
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

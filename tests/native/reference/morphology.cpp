#include "reference/numbers.hpp"
#include "reference/reference.hpp"

namespace poolpack::test {

Answer reference_morphology(const Case& call) {
  const bool opens = call.op == Operator::opening;
  const std::optional<double> ignored = ignored_by(call);
  Case step = call;
  for (const bool first : {true, false}) {
    step.op = opens == first ? Operator::min_pool : Operator::max_pool;
    step.pool.padding = first ? Padding::same : Padding::same_lower;
    if (!first && call.second && step.second) {
      const size_t taps = call.second->size();
      for (size_t i = 0; i < taps; ++i) step.second->set_bits(i, call.second->bits(taps - 1 - i));
    }
    const Answer answer = reference_pool(step);
    if (answer.empty()) return {};
    step.input = answer[0].values;
    for (size_t i = 0; ignored && i < call.input.size(); ++i) {
      if (is_ignored(call.input, i, ignored)) step.input.set(i, *ignored);
    }
  }
  return {{step.input}};
}

}  // namespace poolpack::test

#include "harness/conditions.hpp"

namespace poolpack::test {
namespace {

bool takes_slices(const Case& call) {
  const size_t spatial_rank = (call.op <= Operator::closing ? call.pool.window : call.size).size();
  return call.op <= Operator::max_unpool && call.pool.layout == Layout::nhwc &&
         call.input.shape().size() > spatial_rank;
}

}  // namespace

Conditions random_conditions(Choices& choices, const Case& call) {
  Conditions conditions{
      .cache_divisor = choices.pick<int64_t>({1, 16, 256, 4096}),
      .memory_divisor = choices.pick<int64_t>({1, 1, 1, 1, 1 << 8, 1 << 12, 1 << 16, 1 << 20})};
  const bool staged = choices.one_in(3);
  const bool strided = choices.one_in(3);
  const bool sliced = !staged && takes_slices(call) && choices.one_in(3);
  for (Storage& storage : conditions.tensors) {
    storage.placement = {!choices.one_in(3), choices.one_in(3) ? choices.below(64) : 0};
    storage.remote = staged && !choices.one_in(3);
    if (strided && !choices.one_in(3)) {
      storage.view = random_view(choices);
    } else if (sliced) {
      storage.extra_channels = choices.pick({0, 1, 3, 16});
    }
  }
  // A footprint has no channels.
  if (call.op <= Operator::closing) conditions.tensors[1].extra_channels = 0;
  if (!staged && choices.one_in(2)) conditions.shuffled = choices.pick<size_t>({1, 2, 3, 7, 64});
  conditions.altered_float_mode = choices.one_in(4);
  conditions.in_place = is_softmax(call.op) && !call.result_type && choices.one_in(3);
  return conditions;
}

std::string describe(const Conditions& conditions, size_t outputs) {
  std::string text = conditions.backend != nullptr ? conditions.backend->name : "default backend";
  text += ", cache / " + std::to_string(conditions.cache_divisor);
  text += ", memory / " + std::to_string(conditions.memory_divisor);
  if (conditions.shuffled != 0)
    text += ", shuffled executor of " + std::to_string(conditions.shuffled);
  if (conditions.executor != nullptr) {
    text += ", executor of " + std::to_string(conditions.executor->concurrency());
  }
  if (conditions.altered_float_mode) text += ", flush-to-zero and rounding upward";
  if (conditions.in_place) text += ", in place";
  for (size_t i = 0; i < 2 + outputs; ++i) {
    const Storage& storage = conditions.tensors[i];
    const char* operand = i == 0 ? "input" : "mask or indices";
    text += "; " + (i < 2 ? operand : "output " + std::to_string(i - 2)) + ": ";
    if (storage.view) text += describe(*storage.view) + ", ";
    if (storage.remote) {
      text += "remote";
      continue;
    }
    text += std::to_string(storage.placement.gap) +
            (storage.placement.at_end ? " before a fence" : " after a fence");
    if (storage.extra_channels != 0) {
      text += ", pixel stride +" + std::to_string(storage.extra_channels);
    }
  }
  return text;
}

}  // namespace poolpack::test

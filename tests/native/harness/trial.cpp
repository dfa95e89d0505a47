#include "harness/trial.hpp"

#include <utility>

#include "harness/argument.hpp"
#include "harness/generate.hpp"

namespace poolpack::test {
namespace {

/// Where a view names an element several times, one of the values given for it stays.
void conform(Array& contents, const Storage& storage) {
  if (storage.view && storage.view->aliases()) contents = Argument(contents, storage).contents();
}

void alias(Choices& choices, Storage& storage) {
  if (!storage.view || choices.one_in(2)) storage.view = View{};
  const auto axes = choices.pick<uint8_t>({1, 2, 2, 4, 4, 8, 16, 3, 6, 0xE0, 255});
  (choices.one_in(3) ? storage.view->overlapped : storage.view->repeated) = axes;
}

}  // namespace

Trial trial_of(Case call, const Conditions& conditions) {
  conform(call.input, conditions.tensors[0]);
  if (call.second) conform(*call.second, conditions.tensors[1]);
  Answer answer = reference(call);
  return {std::move(call), conditions, std::move(answer)};
}

Trial random_trial(Choices& choices, Operator op) {
  Case call = random_case(choices, op);
  if (choices.one_in(10)) spoil(choices, call);
  Conditions conditions = random_conditions(choices, call);
  if (!writes_input(call, conditions) && choices.one_in(5)) alias(choices, conditions.tensors[0]);
  if (call.second && choices.one_in(8)) alias(choices, conditions.tensors[1]);
  return trial_of(std::move(call), conditions);
}

Trial trial_of_seed(uint64_t seed) {
  Choices choices(seed);
  return random_trial(choices, static_cast<Operator>(seed % operator_count));
}

uint64_t cases_for(Operator op, uint64_t usual) {
  using enum Operator;
  const bool is_statistic = (op >= sum_pool && op <= closing) ||
                            (op >= reduce_sum && op <= reduce_quantile) || op == top_p;
  return is_statistic ? usual / 3 : usual;
}

std::vector<uint64_t> seeds_from(uint64_t first, uint64_t usual) {
  std::vector<uint64_t> seeds;
  for (uint64_t i = 0; i < usual * operator_count; ++i) {
    const auto op = static_cast<Operator>((first + i) % operator_count);
    if (i / operator_count < cases_for(op, usual)) seeds.push_back(first + i);
  }
  return seeds;
}

}  // namespace poolpack::test

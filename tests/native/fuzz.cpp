// A libFuzzer target: the bytes decide the operator, its shapes, options and indices, valid or not,
// and how it runs. Every backend must agree with the reference, and with the others
// bit for bit.
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "harness/check.hpp"
#include "harness/trial.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  using namespace poolpack::test;
  Choices choices(0, {bytes, size});
  const auto op = static_cast<Operator>(choices.below(operator_count));
  const Trial trial = random_trial(choices, op);
  const std::string report = check_every_backend(trial.call, trial.answer, trial.conditions);
  if (!report.empty()) {
    std::fputs(report.c_str(), stderr);
    std::abort();
  }
  // A large case is checked but not kept, or the fuzzer would spend its time on that one's mutants.
  return trial.call.input.size() > 5000 ? -1 : 0;
}

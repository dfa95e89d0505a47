// No operator may touch a byte outside its tensors, wherever they lie.
#include <gtest/gtest.h>

#include "harness/generate.hpp"
#include "suite/assertions.hpp"

namespace poolpack::test {
namespace {

TEST(Memory, EveryOperatorAtBothFencesAndEveryAlignment) {
  Choices choices(1);
  for (size_t op = 0; op < operator_count; ++op) {
    // With a gap of 0, the buffer's size sets its alignment, so that gap gets most of the cases.
    for (size_t round = 0; round < 160; ++round) {
      const Case call = random_case(choices, static_cast<Operator>(op));
      const Answer answer = reference(call);
      for (const bool at_end : {false, true}) {
        Conditions conditions;
        conditions.tensors.fill({.placement = {at_end, round < 64 ? round : 0}});
        ASSERT_TRUE(passes(check_every_backend(call, answer, conditions)));
      }
    }
  }
}

}  // namespace
}  // namespace poolpack::test

// Opening and closing over many tiles, whose halos are handed from one to the next.
#include <gtest/gtest.h>

#include "harness/elements.hpp"
#include "suite/assertions.hpp"

namespace poolpack::test {
namespace {

TEST(Morphology, TilesOfEverySizeAlongEveryAxis) {
  struct Problem {
    Shape shape;
    Shape window;
  };
  const Problem problems[] = {{{700, 1}, {6}},
                              {{61, 40, 1}, {3, 3}},
                              {{45, 23, 3}, {4, 5}},
                              {{3, 300, 1}, {2, 7}},
                              {{30, 6, 9, 1}, {3, 3, 2}}};
  Choices choices(1);
  for (const auto& [shape, window] : problems) {
    for (const int64_t divisor : {256, 1024, 8192}) {
      const auto type = choices.pick({DataType::uint8, DataType::float32, DataType::float16});
      Case call{.op = choices.pick({Operator::opening, Operator::closing}),
                .input = random_array(choices, type, shape),
                .pool = {.window = window, .layout = Layout::nhwc}};
      if (choices.one_in(3)) call.pool.dilations = 2;
      if (choices.one_in(2)) call.pool.ignore = plant_gaps(choices, call.input);
      Conditions conditions{.cache_divisor = divisor, .memory_divisor = divisor};
      conditions.tensors.fill({.remote = choices.one_in(2)});
      EXPECT_TRUE(agrees(call, conditions));
    }
  }
}

}  // namespace
}  // namespace poolpack::test

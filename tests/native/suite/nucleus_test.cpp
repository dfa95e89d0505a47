// top_p on rows long enough for its guesses to matter, and on ones that mislead them.
#include <gtest/gtest.h>

#include <cmath>

#include "harness/choices.hpp"
#include "suite/assertions.hpp"

namespace poolpack::test {
namespace {

Array logits_of(double (*logit)(double noise, double position)) {
  Choices choices(1);
  Array row(DataType::float32, {6000});
  for (size_t i = 0; i < row.size(); ++i) {
    const double noise = static_cast<double>(choices.between(1, 1 << 20)) / (1 << 20);
    row.set(i, logit(noise, static_cast<double>(i)));
  }
  return row;
}

TEST(Nucleus, PeakedAndFlatRowsInAnyOrder) {
  const Array rows[] = {
      logits_of([](double noise, double) { return -std::log(noise); }),
      logits_of([](double noise, double at) { return noise - std::log(at + 1); }),
      logits_of([](double, double at) { return at / 500; }),
      logits_of([](double noise, double) { return std::floor(3 * noise); }),
      logits_of([](double noise, double) { return noise < 0.9 ? -inf : 30 * noise; }),
  };
  Choices choices(1);
  for (const Array& row : rows) {
    for (const double temperature : {0.4, 1.0, 30.0}) {
      Case call{.op = Operator::top_p, .input = row, .temperature = temperature};
      call.p = choices.pick({0.03, 0.6, 0.95, 1.0});
      if (choices.one_in(3)) call.limit = choices.pick({40, 3000});
      const int64_t divisor = choices.pick({1, 1024});
      EXPECT_TRUE(agrees(call, {.cache_divisor = divisor, .memory_divisor = divisor}));
    }
  }
}

}  // namespace
}  // namespace poolpack::test

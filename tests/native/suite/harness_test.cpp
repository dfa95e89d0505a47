// The checks must be able to fail.
#include <gtest/gtest.h>

#include <array>
#include <cstddef>

#include "harness/argument.hpp"
#include "harness/float_mode.hpp"
#include "suite/assertions.hpp"
#include "suite/kernel_lines.hpp"

namespace poolpack::test {
namespace {

TEST(Harness, ExactResultsDifferByASignOrAPayload) {
  EXPECT_EQ(difference(floats({1, -0.0}), {floats({1, 0.0})}),
            "element 1 at [1] of [2] is -0, not 0");
  Array other_nan = floats({0});
  other_nan.set_bits(0, 0xFFC00000);
  EXPECT_NE(difference(other_nan, {floats({not_a_number})}), "");
}

TEST(Harness, SumsHaveTheDocumentedTolerance) {
  const Expected mean =
      reference({.op = Operator::reduce_mean, .input = floats({0.5, 1.5}), .keep_dims = true})[0];
  for (const double near : {1 - 0.9e-5, 1 + 0.9e-5})
    EXPECT_EQ(difference(floats({near}), mean), "");
  for (const double far : {1 - 1.1e-5, 1 + 1.1e-5, not_a_number}) {
    EXPECT_NE(difference(floats({far}), mean), "");
  }
}

TEST(Harness, WholeNumbersAndNansHaveNoTolerance) {
  const auto mean_of = [](const Array& row) {
    return reference({.op = Operator::reduce_mean, .input = row, .keep_dims = true})[0];
  };
  EXPECT_NE(difference(floats({1 - 0x1p-24}), mean_of(floats({1, 1}))), "");
  Array nan = floats({not_a_number});
  EXPECT_EQ(difference(nan, mean_of(floats({inf, -inf}))), "");
  nan.set_bits(0, 0xFFC00000);
  EXPECT_NE(difference(nan, mean_of(floats({inf, -inf}))), "");
  const auto doubles = [](double x) { return row_of(DataType::float64, {x}); };
  const Expected huge = mean_of(row_of(DataType::float64, {1e308, 1e308}));
  EXPECT_EQ(difference(doubles(1e308), huge), "");
  EXPECT_NE(difference(doubles(inf), huge), "");
}

TEST(Harness, DeviationsHaveTheDocumentedToleranceButZeroHasNone) {
  const auto deviation_of = [](const Array& row) {
    return reference(
        {.op = Operator::reduce_std, .input = row, .pool = {.ddof = 0}, .keep_dims = true})[0];
  };
  EXPECT_EQ(difference(floats({1 + 0.8e-6}), deviation_of(floats({1, 3}))), "");
  EXPECT_NE(difference(floats({1 + 1.2e-6}), deviation_of(floats({1, 3}))), "");
  EXPECT_NE(difference(floats({1e-30}), deviation_of(floats({3, 3}))), "");
}

TEST(Harness, ANucleusMayEndOnlyWhereItsSumIsInDoubt) {
  const auto allows = [](double p, int64_t length) {
    const Answer answer = reference({.op = Operator::top_p, .input = floats({0, 0, 0, 0}), .p = p});
    return difference(Array(DataType::float32, {length}, 0.25), answer[0]).empty();
  };
  EXPECT_TRUE(allows(0.5, 2) && allows(0.5, 3) && allows(0.6, 3));
  EXPECT_FALSE(allows(0.5, 1) || allows(0.5, 4) || allows(0.6, 2) || allows(0.6, 4));
}

TEST(Harness, AnInfiniteTermDecidesASum) {
  const auto is_sum = [](double actual, const std::vector<double>& terms) {
    return rows::is_sum(actual, DataType::float64, terms, false, false);
  };
  EXPECT_TRUE(is_sum(-inf, {1e308, 1e308, -inf}));
  EXPECT_FALSE(is_sum(0, {1e308, 1e308, -inf}));
  EXPECT_FALSE(is_sum(inf, {1, -inf}));
  EXPECT_FALSE(is_sum(inf, {inf, -inf}));
}

TEST(Harness, AChangedInputShows) {
  const Array rows = Array::of(DataType::uint8, {2, 3}, {1, 2, 3, 4, 5, 6});
  Argument slice(rows, {.extra_channels = 1});
  EXPECT_TRUE(slice.holds(rows));
  static_cast<uint8_t*>(slice.tensor().data)[2] = 0;
  EXPECT_FALSE(slice.holds(rows));
}

TEST(Harness, StrayWritesShow) {
  // Before the first pixel, between the two, and after the second.
  for (const int offset : {-1, 3, 7}) {
    Argument slice(DataType::uint8, {2, 3}, {.placement = {.gap = 1}, .extra_channels = 1});
    EXPECT_EQ(slice.fault(), nullptr);
    static_cast<uint8_t*>(slice.tensor().data)[offset] = 0;
    EXPECT_NE(slice.fault(), nullptr) << offset;
  }
}

TEST(Harness, ViewsLieWhereTheirStridesSay) {
  const Array rows = Array::of(DataType::uint8, {2, 3}, {1, 2, 3, 4, 5, 6});
  Argument view(rows, {.view = View{.step = 2, .margin = 1, .cropped = 1, .flipped = 2}});
  const Tensor tensor = view.tensor();
  ASSERT_EQ(tensor.strides, (List<int64_t>{-7, 2}));
  auto* first = static_cast<uint8_t*>(tensor.data);
  EXPECT_EQ(first[-7 + 2], 5);
  EXPECT_EQ(view.contents(), rows);
  EXPECT_EQ(view.fault(), nullptr);
  first[1] = 0;
  EXPECT_NE(view.fault(), nullptr);

  const Array repeated = Array::of(DataType::uint8, {2, 3}, {1, 2, 3});
  EXPECT_EQ(Argument(repeated, {.view = View{.repeated = 2}}).tensor().strides,
            (List<int64_t>{0, 1}));
  EXPECT_EQ(Argument(rows, {.view = View{.overlapped = 2}}).tensor().strides,
            (List<int64_t>{1, 1}));
}

TEST(Harness, StrayTransfersShow) {
  Argument remote(DataType::uint8, {6}, {.remote = true});
  std::array<std::byte, 4> staging{};
  static_cast<detail::Remote&>(remote).read({0, 2, 2, 4, staging.data(), 2});
  EXPECT_EQ(remote.fault(), nullptr);
  static_cast<detail::Remote&>(remote).read({1, 2, 2, 4, staging.data(), 2});
  EXPECT_NE(remote.fault(), nullptr);
}

TEST(Harness, TheAlteredFloatModeFlushesSubnormals) {
  if (!AlteredFloatMode::can_flush()) GTEST_SKIP() << "this processor cannot flush to zero";
  const volatile float smallest_normal = 0x1p-126F;
  volatile float half_of_it = 1;
  {
    const AlteredFloatMode mode;
    half_of_it = smallest_normal / 2;
  }
  EXPECT_EQ(float{half_of_it}, 0);
}

// An emulator cannot start a copy of the test program.
#if defined(__linux__) && defined(__x86_64__)
TEST(HarnessDeathTest, AReadPastEitherEndFaults) {
  const auto read = [](bool at_end, int offset) {
    const FencedBuffer buffer(3, 1, {at_end});
    return static_cast<volatile uint8_t*>(buffer.data())[offset];
  };
  EXPECT_DEATH(read(true, 3), "");
  EXPECT_DEATH(read(false, -1), "");
}
#endif

}  // namespace
}  // namespace poolpack::test

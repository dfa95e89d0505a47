// Tensors as a C++ program makes them, from its own typed memory.
#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <span>
#include <type_traits>

#include "poolpack/poolpack.hpp"

namespace poolpack::test {
namespace {

template <class T>
constexpr DataType type_for = tensor_of(static_cast<T*>(nullptr), {}).type;

static_assert(type_for<float> == DataType::float32 && type_for<const double> == DataType::float64);
static_assert(type_for<uint8_t> == DataType::uint8 && type_for<bool> == DataType::uint8);
static_assert(type_for<int8_t> == DataType::int8 && type_for<int16_t> == DataType::int16);
static_assert(type_for<uint32_t> == DataType::uint32 && type_for<int32_t> == DataType::int32);
static_assert(type_for<int64_t> == DataType::int64);
static_assert(std::is_same_v<decltype(tensor_of(std::span<const float>())), ConstTensor>);
static_assert(std::is_same_v<decltype(tensor_of(std::span<float>())), Tensor>);

TEST(TensorOf, ASpanIsOneAxisOfItsOwnType) {
  const std::array<uint8_t, 5> bytes{3, 200, 7, 9, 1};
  uint8_t most = 0;
  ASSERT_TRUE(reduce_max(tensor_of(std::span(bytes)), {}, tensor_of(&most, {})).ok());
  EXPECT_EQ(most, 200);
}

TEST(TensorOf, SixteenBitsAreWhatTheCallerSays) {
  // As halves, 1 and -2.
  const std::array<uint16_t, 2> bits{0x3C00, 0xC000};
  uint16_t most = 0;
  ASSERT_TRUE(reduce_max(tensor_of<DataType::float16>(std::span(bits)), {},
                         tensor_of<DataType::float16>(&most, {}))
                  .ok());
  EXPECT_EQ(most, 0x3C00);
  EXPECT_EQ(tensor_of<DataType::uint16>(std::span(bits)).type, DataType::uint16);
}

TEST(TensorOf, OneChannelPoolsIntoAnotherOfTheSameImage) {
  std::array<int16_t, 8> pixels{1, 0, 5, 0, 2, 0, 3, 0};
  ASSERT_TRUE(max_pool(tensor_of(pixels.data(), {4}, {2}),
                       {.window = {2}, .padding = Padding::same}, tensor_of(&pixels[1], {4}, {2}))
                  .ok());
  EXPECT_EQ(pixels, (std::array<int16_t, 8>{1, 5, 5, 5, 2, 3, 3, 3}));
}

}  // namespace
}  // namespace poolpack::test

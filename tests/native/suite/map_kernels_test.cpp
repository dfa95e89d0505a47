// The row kernels that map, move and rank elements, called directly on every backend.
#include "suite/kernel_lines.hpp"

namespace poolpack::test::rows {
namespace {

constexpr std::array only_float32{DataType::float32};

TEST(RowKernels, ReplaceAndPresence) {
  try_kernels(element_types, 16, [](const Trial& trial) {
    const DataType type = trial.type;
    const Array array = trial.random_lines();
    const auto some_bits = [&] {
      const std::vector<uint64_t> specials = special_bits(type);
      return trial.choices.one_in(2) ? array.bits(trial.choices.below(array.size()))
                                     : specials[trial.choices.below(specials.size())];
    };
    const uint64_t ignored = some_bits();
    const uint64_t substitute = some_bits();
    Array replaced = array;
    Array present = array;
    detail::Replaced expected{};
    for (size_t i = 0; i < array.size(); ++i) {
      const bool gap = is_gap(array[i], decode(type, ignored));
      expected.any |= gap;
      expected.ambiguous |= !gap && array.bits(i) == substitute;
      if (gap) replaced.set_bits(i, substitute);
      present.set(i, gap ? 0 : 1);
    }

    const Placed input(trial.choices, array);
    const Placed other = trial.output(type, input.count, input.length);
    trial.kernels<detail::ElementKernels>().presence(input.to(other), ignored);
    EXPECT_TRUE(other.equals(present));
    const Placed& output = trial.choices.one_in(2) ? input : other;
    const detail::Replaced found =
        trial.kernels<detail::ElementKernels>().replace(input.to(output), ignored, substitute);
    EXPECT_TRUE(output.equals(replaced));
    EXPECT_EQ(found.any, expected.any);
    EXPECT_EQ(found.ambiguous, expected.ambiguous);
  });
}

TEST(RowKernels, Clamp) {
  try_kernels(element_types, 6, [](const Trial& trial) {
    const DataType type = trial.type;
    const Array array = trial.random_lines();
    const Clamp clamp = random_clamp(trial.choices, type);
    const Placed lines(trial.choices, array);
    trial.kernels<detail::ElementKernels>().clamp(lines.to(lines), bits_of(type, clamp.low),
                                                  bits_of(type, clamp.high));
    EXPECT_TRUE(lines.all([&](const Array& actual, size_t i) {
      const double x = minimum(maximum(array[i], clamp.low), clamp.high);
      return actual.bits(i) == (std::isnan(x) ? array.bits(i) : bits_of(type, x));
    }));
  });
}

TEST(RowKernels, FillRepeatsEightBytes) {
  try_kernels(std::array{DataType::uint8}, 24, [](const Trial& trial) {
    const Placed lines(trial.choices, trial.random_lines());
    trial.moves().fill(lines.to(lines), 0x0706'0504'0302'0100);
    EXPECT_TRUE(lines.all(
        [&](const Array& actual, size_t i) { return actual.bits(i) == i % lines.length % 8; }));
  });
}

TEST(RowKernels, GatherPacksPixels) {
  try_kernels(std::array{DataType::uint8}, 200, [](const Trial& trial) {
    const auto size = trial.choices.pick<size_t>({1, 2, 3, 4, 8, 12, 20});
    const size_t stride = size * trial.choices.pick<size_t>({2, 2, 3, 4, 4, 5});
    const size_t pixels = random_length(trial.choices, 70);
    const Array array = trial.random(1, (pixels - 1) * stride + size);
    const Placed input(trial.choices, array);
    const Placed output = trial.output(trial.type, 1, pixels * size + detail::gather_slack);
    trial.moves().gather({input.at(), 0, output.at(), 0, pixels, 1}, size, stride);
    EXPECT_TRUE(output.all([&](const Array& actual, size_t i) {
      return i >= pixels * size || actual.bits(i) == array.bits(i / size * stride + i % size);
    }));
  });
}

TEST(RowKernels, SpreadPlacesPixelsAndKeepsTheGaps) {
  try_kernels(std::array{DataType::uint8}, 48, [](const Trial& trial) {
    const size_t size = 1 + trial.choices.below(7);
    const size_t step = size + 1 + trial.choices.below(4);
    const size_t pixels = random_length(trial.choices, 70);
    const Array array = trial.random(1, pixels * size);
    const Array ground = trial.random(1, (pixels - 1) * step + size);
    const Placed input(trial.choices, array);
    const Placed output(trial.choices, ground);
    const size_t done = trial.moves().spread({input.at(), size, output.at(), step, size, pixels});
    const bool shuffles_bytes = trial.target.set != detail::InstructionSet::scalar &&
                                trial.target.set != detail::InstructionSet::sse2;
    if (shuffles_bytes && step <= 8) {
      EXPECT_LT(pixels - done, 32U);
    }
    EXPECT_TRUE(output.all([&](const Array& actual, size_t i) {
      const bool placed = i / step < done && i % step < size;
      return actual.bits(i) == (placed ? array.bits(i / step * size + i % step) : ground.bits(i));
    }));
  });
}

TEST(RowKernels, Transpose) {
  try_kernels(only_float32, 16, [](const Trial& trial) {
    const size_t count = random_length(trial.choices, 40);
    const size_t length = random_length(trial.choices, 11);
    const Array array = trial.random(count, length);
    const Placed output = trial.output(trial.type, length, count);
    trial.moves().transpose[2](Placed(trial.choices, array).to(output));
    EXPECT_TRUE(output.all([&](const Array& actual, size_t i) {
      return actual.bits(i) == array.bits(i % count * length + i / count);
    }));
  });
}

TEST(RowKernels, IndexRange) {
  try_kernels(std::array{DataType::int32}, 48, [](const Trial& trial) {
    Array array = trial.random(1, random_length(trial.choices));
    int64_t least = INT32_MAX;
    int64_t most = -1;
    int64_t first = INT32_MAX;
    const bool skips = trial.choices.one_in(2);
    for (size_t i = 0; i < array.size(); ++i) {
      const int64_t index = skips && trial.choices.one_in(3)
                                ? -1
                                : 1 + static_cast<int64_t>(trial.choices.below(100'000));
      array.set(i, static_cast<double>(index));
      least = std::min(least, index);
      most = std::max(most, index);
      if (index != -1) first = std::min(first, index);
    }
    const Placed input(trial.choices, array);
    const detail::IndexRange range =
        trial.moves().index_range(reinterpret_cast<const int32_t*>(input.at()), array.size());
    EXPECT_EQ(range.least, least);
    EXPECT_EQ(range.most, most);
    EXPECT_EQ(range.first, first);
  });
}

TEST(RowKernels, IndicesToBytes) {
  try_kernels(std::array{DataType::uint8}, 12, [](const Trial& trial) {
    const Array bytes = trial.random_lines();
    Array indices(DataType::uint32, bytes.shape());
    for (size_t i = 0; i < bytes.size(); ++i) indices.set(i, bytes[i]);
    const Placed input(trial.choices, indices);
    const Placed output = trial.output(trial.type, input.count, input.length);
    trial.moves().to_bytes(input.to(output));
    EXPECT_TRUE(output.equals(bytes));
  });
}

}  // namespace
}  // namespace poolpack::test::rows

// The row kernels of uneven windows, called directly on every backend.
#include "suite/kernel_lines.hpp"

namespace poolpack::test::rows {
namespace {

/// Lines of pixels, perhaps with unused channels, and buckets that may be empty or overlap.
struct Pixels {
  Pixels(const Trial& trial, size_t most_channels) {
    Choices& choices = trial.choices;
    channels = choices.one_in(3) ? 1 : random_length(choices, most_channels);
    pitch = channels + (most_channels > 1 ? choices.pick<size_t>({0, 0, 2}) : 0);
    count = random_length(choices, 1500 / (pitch + 1));
    const size_t lines = 1 + choices.below(2);
    array = trial.random(lines, (count - 1) * pitch + channels);
    // Many short buckets of about one length have a method of their own.
    const size_t least = choices.one_in(2) ? 1 + choices.below(12) : 0;
    if (least != 0 && 4 * least <= count) {
      bounds.resize(random_length(choices, 200));
      for (detail::Bounds& bucket : bounds) {
        const size_t length = least + choices.below(3 * least);
        const size_t begin = choices.below(count - length + 1);
        bucket = {static_cast<uint32_t>(begin), static_cast<uint32_t>(begin + length)};
      }
      return;
    }
    bounds.resize(random_length(choices, 6));
    for (detail::Bounds& bucket : bounds) {
      const size_t length = choices.one_in(6) ? 0 : random_length(choices, count);
      const size_t begin = choices.one_in(3) ? count - length : choices.below(count - length + 1);
      bucket = {static_cast<uint32_t>(begin), static_cast<uint32_t>(begin + length)};
    }
  }

  [[nodiscard]] Placed output(const Trial& trial, DataType type) const {
    return trial.output(type, static_cast<size_t>(array.shape()[0]), bounds.size() * channels);
  }
  [[nodiscard]] detail::Buckets job(const Placed& input, const Placed& output,
                                    uint64_t identity) const {
    detail::Lines lines = input.to(output);
    lines.length = channels;
    return {lines,         count,   pitch * input.item, channels * output.item, bounds.data(),
            bounds.size(), identity};
  }
  /// What element i of the output is made of.
  [[nodiscard]] std::vector<double> operands(size_t i) const {
    const size_t line = i / channels / bounds.size() * static_cast<size_t>(array.shape()[1]);
    const detail::Bounds bucket = bounds[i / channels % bounds.size()];
    std::vector<double> values;
    for (size_t pixel = bucket.begin; pixel < bucket.end; ++pixel)
      values.push_back(array[line + pixel * pitch + i % channels]);
    return values;
  }

  size_t channels;
  size_t pitch;
  size_t count;
  Array array;
  std::vector<detail::Bounds> bounds;
};

TEST(RowKernels, BestOfBuckets) {
  try_kernels(element_types, 24, [](const Trial& trial) {
    const Order order = random_order(trial);
    const Pixels pixels(trial, 70);
    const double identity = order == Order::max ? lowest_of(trial.type) : highest_of(trial.type);
    const Placed input(trial.choices, pixels.array);
    const Placed output = pixels.output(trial, trial.type);
    trial.kernels<detail::ExtremeKernels>()[order].buckets(
        pixels.job(input, output, bits_of(trial.type, identity)));
    EXPECT_TRUE(output.all([&](const Array& actual, size_t i) {
      std::vector<double> values = pixels.operands(i);
      values.push_back(identity);
      return actual.bits(i) == extreme(trial.type, order, values);
    }));
  });
}

TEST(RowKernels, SumsOfBuckets) {
  try_kernels(element_types, 24, [](const Trial& trial) {
    if (trial.kernels<detail::SumKernels>().sum.buckets == nullptr) {
      EXPECT_EQ(trial.type, DataType::float16) << "only halves are widened first";
      return;
    }
    const Pixels pixels(trial, 70);
    const Placed input(trial.choices, pixels.array);
    const Placed output = pixels.output(trial, sum_type(trial.type));
    trial.kernels<detail::SumKernels>().sum.buckets(pixels.job(input, output, 0));
    EXPECT_TRUE(output.all([&](const Array& actual, size_t i) {
      return is_sum(actual[i], trial.type, pixels.operands(i), false, false);
    }));
  });
}

}  // namespace
}  // namespace poolpack::test::rows

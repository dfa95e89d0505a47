// The row kernels of uneven windows and of packing, called directly on every backend.
#include <algorithm>
#include <bit>
#include <cmath>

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
    (order == Order::max ? trial.typed.max : trial.typed.min)
        .buckets(pixels.job(input, output, bits_of(trial.type, identity)));
    EXPECT_TRUE(output.all([&](const Array& actual, size_t i) {
      std::vector<double> values = pixels.operands(i);
      values.push_back(identity);
      return actual.bits(i) == extreme(trial.type, order, values);
    }));
  });
}

TEST(RowKernels, SumsOfBuckets) {
  try_kernels(element_types, 24, [](const Trial& trial) {
    if (trial.typed.sum.buckets == nullptr) {
      EXPECT_EQ(trial.type, DataType::float16) << "only halves are widened first";
      return;
    }
    const Pixels pixels(trial, 70);
    const Placed input(trial.choices, pixels.array);
    const Placed output = pixels.output(trial, sum_type(trial.type));
    trial.typed.sum.buckets(pixels.job(input, output, 0));
    EXPECT_TRUE(output.all([&](const Array& actual, size_t i) {
      return is_sum(actual[i], trial.type, pixels.operands(i), false, false);
    }));
  });
}

TEST(RowKernels, EntriesOrderAsTheirElementsDoAndNameTheirPositions) {
  try_kernels(element_types, 24, [](const Trial& trial) {
    Choices& choices = trial.choices;
    const Order order = random_order(trial);
    const Array array = trial.random(1, random_length(choices));
    const size_t item = size_of(trial.type);
    const bool wide = item > 2 || (item == 2 && choices.one_in(2));
    const auto ticket = choices.pick<uint32_t>({511, wide ? 0xFFFFFU : 0xFFFFU});
    const Placed input(choices, array);
    const Placed output = trial.output(wide ? DataType::float64 : DataType::int32, 1,
                                       array.size() + detail::packing_slack);
    trial.typed.pack({input.at(), output.at(), array.size(), ticket, order, wide});

    // Greater if better. Of a float64, only what is left beside a ticket.
    const auto kept = [&](size_t i) {
      const double x = order == Order::max ? array[i] : -array[i];
      if (item < 8 || std::isnan(x)) return x;
      const double clamped = std::clamp(x, -0x1p1023, 0x1p1023);
      const auto cut = std::bit_cast<double>(std::bit_cast<uint64_t>(clamped) & ~uint64_t{ticket});
      return clamped < 0 ? std::nextafter(cut, -1e308) : cut;
    };
    EXPECT_TRUE(output.all([&](const Array& entries, size_t i) {
      if (i >= array.size()) return true;
      const uint64_t bits = wide && std::signbit(entries[i]) ? ~entries.bits(i) : entries.bits(i);
      const size_t earlier = choices.below(i + 1);
      const bool wins = first_best(std::array{kept(earlier), kept(i)}, 1) == 1;
      return (bits & ticket) == ticket - i && wins == (entries[i] > entries[earlier]);
    }));
  });
}

}  // namespace
}  // namespace poolpack::test::rows

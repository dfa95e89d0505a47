// The row kernels of uneven windows and of contests, called directly on every backend.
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
      EXPECT_EQ(sum_type(trial.type), DataType::float64);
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

TEST(RowKernels, WinnersOfBuckets) {
  try_kernels(element_types, 24, [](const Trial& trial) {
    const Order order = random_order(trial);
    const Pixels pixels(trial, 1);
    const Placed input(trial.choices, pixels.array);
    const Placed output = pixels.output(trial, DataType::uint32);
    const detail::ArgKernels& arg = order == Order::max ? trial.typed.arg_max : trial.typed.arg_min;
    arg.buckets(pixels.job(input, output, 0), arg.runs);
    EXPECT_TRUE(output.all([&](const Array& actual, size_t i) {
      const std::vector<double> values = pixels.operands(i);
      if (values.empty()) return actual.bits(i) == UINT32_MAX;
      return actual.bits(i) == pixels.bounds[i % pixels.bounds.size()].begin +
                                   first_best(values, order == Order::max ? 1 : -1);
    }));
  });
}

DataType entry_type(DataType type) {
  return size_of(type) == 8 ? DataType::int64 : DataType::int32;
}

/// In full, which a double could not hold.
int64_t entry_at(const Array& entries, size_t i) {
  const uint64_t bits = entries.bits(i);
  return entries.type() == DataType::int64 ? static_cast<int64_t>(bits)
                                           : static_cast<int32_t>(bits);
}

TEST(RowKernels, EntriesOrderAsTheirElementsDo) {
  try_kernels(element_types, 16, [](const Trial& trial) {
    Choices& choices = trial.choices;
    const Order order = random_order(trial);
    const Array array = trial.random_lines();
    const size_t some = choices.below(array.size());
    const bool ignores = choices.one_in(2);
    const Placed input(choices, array);
    const Placed output = trial.output(entry_type(trial.type), 2 * input.count, input.length);
    trial.typed.contest.enter(input.to(output),
                              {input.count * output.step, 5000, order, ignores, array.bits(some)});

    const int sign = order == Order::max ? 1 : -1;
    const auto absent = [&](size_t i) { return ignores && is_gap(array[i], array[some]); };
    EXPECT_TRUE(output.all([&](const Array& entries, size_t at) {
      const size_t i = at % array.size();
      const int64_t entry = entry_at(entries, at);
      const size_t place = i / input.length * output.step / output.item + i % input.length;
      if (at != i) return entry == (absent(i) ? 0 : 5000 - static_cast<int64_t>(place));
      if (absent(i)) return entry == (output.item == 8 ? INT64_MIN : INT32_MIN);
      const size_t rival = choices.below(array.size());
      const bool wins = first_best(std::array{array[rival], array[i]}, sign) == 1;
      return absent(rival) || wins == (entry > entry_at(entries, rival));
    }));
  });
}

TEST(RowKernels, RoundsGoToTheHighestKeyAndThenTicket) {
  try_kernels(std::array{DataType::float32, DataType::float64}, 24, [](const Trial& trial) {
    Choices& choices = trial.choices;
    const DataType type = entry_type(trial.type);
    const size_t count = 1 + choices.below(2);
    const size_t length = random_length(choices);
    detail::Round round{0, 3 + choices.below(2), {}};
    for (size_t t = 1; t < round.taps; ++t)
      round.offsets[t] =
          round.offsets[t - 1] + choices.pick<size_t>({0, 1, 1, 3, 20}) * size_of(type);
    const size_t width = length + round.offsets[round.taps - 1] / size_of(type);

    Array entries(type, grid(2 * count, width));
    const size_t tickets = count * width;
    const uint64_t top = uint64_t{1} << (8 * size_of(type) - 1);
    for (size_t i = 0; i < tickets; ++i) {
      entries.set_bits(i, choices.pick<uint64_t>({0, 1, top / 2, top - 1, top, top + 1}));
      entries.set_bits(tickets + i, choices.below(1000));
    }
    Array expected = entries;
    const auto entry = [&](size_t i) {
      return std::pair{entry_at(entries, i), entry_at(entries, tickets + i)};
    };
    for (size_t i = 0; i < tickets; ++i) {
      size_t best = i;
      for (size_t t = 1; t < round.taps && i % width < length; ++t) {
        const size_t rival = i + round.offsets[t] / size_of(type);
        if (entry(rival) > entry(best)) best = rival;
      }
      expected.set_bits(i, entries.bits(best));
      expected.set_bits(tickets + i, entries.bits(tickets + best));
    }

    const Placed placed(choices, entries);
    round.plane = count * placed.step;
    trial.typed.contest.play({placed.at(), placed.step, placed.at(), placed.step, length, count},
                             round);
    EXPECT_TRUE(placed.equals(expected));
  });
}

}  // namespace
}  // namespace poolpack::test::rows

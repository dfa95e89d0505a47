// The row kernels that fold, called directly on every backend.
#include <list>

#include "suite/kernel_lines.hpp"

namespace poolpack::test::rows {
namespace {

/// The inputs of a job for a rows kernel. A running result comes first among the operands.
struct Taps {
  Taps(const Trial& trial, DataType result) : accumulate(trial.choices.one_in(3)) {
    Choices& choices = trial.choices;
    const size_t taps = 1 + choices.below(choices.one_in(12) ? 40 : 9);
    lines = 1 + choices.below(2);
    length = random_length(choices, 1200 / (taps + 2));
    const size_t gap = choices.below(2);
    const Array all = trial.random(taps * lines, length);
    for (size_t t = 0; t < taps; ++t) {
      Array& array = arrays.emplace_back(trial.type, grid(lines, length));
      std::memcpy(array.data(), all.bytes().data() + t * array.bytes().size(),
                  array.bytes().size());
      rows.push_back(placed.emplace_back(choices, array, gap).at());
    }
    before = random_array(choices, result, grid(lines, length));
  }

  [[nodiscard]] detail::Rows to(const Placed& output) const {
    return {rows.data(), rows.size(), 0,     placed.front().step, output.at(),
            output.step, length,      lines, accumulate};
  }
  [[nodiscard]] std::vector<double> operands(size_t i) const {
    std::vector<double> values;
    if (accumulate) values.push_back(before[i]);
    for (const Array& array : arrays) values.push_back(array[i]);
    return values;
  }

  bool accumulate;
  size_t lines;
  size_t length;
  std::vector<Array> arrays;
  std::list<Placed> placed;
  std::vector<const void*> rows;
  Array before;
};

TEST(RowKernels, BestOfRows) {
  try_kernels(element_types, 24, [](const Trial& trial) {
    const Order order = random_order(trial);
    const Taps taps(trial, trial.type);
    const Placed output(trial.choices, taps.before);
    trial.kernels<detail::ExtremeKernels>()[order].rows(taps.to(output));
    EXPECT_TRUE(output.all([&](const Array& actual, size_t i) {
      return actual.bits(i) == extreme(trial.type, order, taps.operands(i));
    }));
  });
}

// A large job goes in slices, and any of them may be the first that the quickest way gets wrong.
TEST(RowKernels, ZerosAndNansAnywhereInALargeJob) {
  try_kernels(std::array{DataType::float32, DataType::float64}, 8, [](const Trial& trial) {
    const DataType type = trial.type;
    const Order order = random_order(trial);
    const detail::FoldKernels& fold = trial.kernels<detail::ExtremeKernels>()[order];
    const double sign = order == Order::max ? 1 : -1;
    const auto length = trial.choices.pick<size_t>({5, 70, 4001});
    const size_t count = 2 * (12004 / length / 2 + 1);
    Array array(type, grid(count, length), -sign);
    Array by_rows(type, grid(count / 2, length), -sign);
    Array by_runs(type, grid(count, 1), -sign);
    // The losing zero, and the winning one below it and after it. Then a NaN in another place.
    const size_t pair = trial.choices.below(count / 2);
    const size_t column = trial.choices.below(length - 1);
    const auto plant = [&](size_t line, size_t at, double value) {
      array.set(line * length + at, value);
      by_rows.set(line / 2 * length + at, value);
      by_runs.set(line, value);
    };
    plant(2 * pair, column, sign * -0.0);
    plant(2 * pair, column + 1, sign * 0.0);
    plant(2 * pair + 1, column, sign * 0.0);
    if (trial.choices.one_in(2)) plant(trial.choices.below(count), length - 1, not_a_number);

    const Placed input(trial.choices, array);
    const Placed folded = trial.output(type, count / 2, length);
    const void* rows[] = {input.at(0), input.at(1)};
    fold.rows({rows, 2, 0, 2 * input.step, folded.at(), folded.step, length, count / 2, false});
    EXPECT_TRUE(folded.equals(by_rows));
    const Placed reduced = trial.output(type, count, 1);
    fold.runs(input.to(reduced));
    EXPECT_TRUE(reduced.equals(by_runs));
  });
}

TEST(RowKernels, PlainFloatsAreToldFromOthersAndFoldBare) {
  try_kernels(std::array{DataType::float32, DataType::float64}, 24, [](const Trial& trial) {
    const size_t length = random_length(trial.choices);
    Array array(trial.type, grid(3, length));
    for (size_t i = 0; i < array.size(); ++i)
      array.set(i, trial.choices.pick({0.0, 1.5, -2.0, -inf, 1 + 0x1p-21}));
    const Placed input(trial.choices, array);
    EXPECT_TRUE(trial.kernels<detail::ExtremeKernels>().is_plain(input.to(input)));

    const Order order = random_order(trial);
    if (const auto bare = trial.kernels<detail::ExtremeKernels>()[order].bare) {
      const Placed output = trial.output(trial.type, 1, length);
      const void* rows[] = {input.at(0), input.at(1), input.at(2)};
      bare({rows, 3, 0, 0, output.at(), 0, length, 1, false});
      EXPECT_TRUE(output.all([&](const Array& actual, size_t i) {
        return actual.bits(i) ==
               extreme(trial.type, order, {array[i], array[length + i], array[2 * length + i]});
      }));
    }

    const size_t at = trial.choices.below(array.size());
    array.set(at, trial.choices.pick({-0.0, not_a_number}));
    const Placed spoiled(trial.choices, array);
    EXPECT_FALSE(trial.kernels<detail::ExtremeKernels>().is_plain(spoiled.to(spoiled)));
  });
}

TEST(RowKernels, WinnersOfRows) {
  try_kernels(element_types, 24, [](const Trial& trial) {
    Choices& choices = trial.choices;
    const Order order = random_order(trial);
    const Taps taps(trial, trial.type);
    const Shape shape = grid(taps.lines, taps.length);
    // Labels on either side of what narrow lanes can mark.
    std::vector<uint32_t> labels{static_cast<uint32_t>(choices.bits())};
    while (labels.size() < taps.rows.size())
      labels.push_back(labels.back() + choices.pick({1U, 1U, 255U, 300U, 65534U, 65535U, ~0U}));
    const Array earlier = random_array(choices, DataType::uint32, shape);
    const Array slope = random_array(choices, DataType::uint32, shape);
    const bool sloped = choices.one_in(2);
    const Placed ramp(choices, slope);
    const Placed values(choices, taps.before);
    const Placed indices(choices, earlier);
    trial.kernels<detail::SearchKernels>()[order].rows(
        taps.to(values), {labels.data(), indices.words(), indices.step, 5, 1000,
                          sloped ? ramp.words() : nullptr, ramp.step});

    Array best = taps.before;
    Array where = earlier;
    for (size_t i = 0; i < best.size(); ++i) {
      size_t tap = first_best(taps.operands(i), order == Order::max ? 1 : -1);
      if (taps.accumulate && tap-- == 0) continue;
      best.set_bits(i, taps.arrays[tap].bits(i));
      where.set_bits(i, labels[tap] + 5 + i / taps.length * 1000 + (sloped ? slope.bits(i) : 0));
    }
    EXPECT_TRUE(values.equals(best));
    EXPECT_TRUE(indices.equals(where));
  });
}

TEST(RowKernels, SumsOfRows) {
  try_kernels(element_types, 16, [](const Trial& trial) {
    Taps taps(trial, trial.type);
    const Array seeds = taps.before;
    taps.before = Array(sum_type(trial.type), seeds.shape());
    for (size_t i = 0; i < seeds.size(); ++i) taps.before.set(i, seeds[i]);
    const Placed output(trial.choices, taps.before);
    trial.kernels<detail::SumKernels>().sum.rows(taps.to(output));
    EXPECT_TRUE(output.all([&](const Array& actual, size_t i) {
      return is_sum(actual[i], trial.type, taps.operands(i), false, taps.accumulate);
    }));
  });
}

}  // namespace
}  // namespace poolpack::test::rows

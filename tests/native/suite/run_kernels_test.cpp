// The kernels that fold runs, and those that turn them, called directly on every backend.
#include <bit>

#include "configs/fold_kernels.hpp"
#include "configs/search_kernels.hpp"
#include "suite/kernel_lines.hpp"

namespace poolpack::test::rows {
namespace {

/// Many short runs, or a few long ones. They may lie apart, overlap or coincide.
struct Runs {
  explicit Runs(const Trial& trial)
      : length(random_length(trial.choices, trial.choices.one_in(8) ? 20000 : 300)),
        count(1 + trial.choices.below(1 + (trial.choices.one_in(4) ? 6000 : 1200) / (length + 2))),
        pitch(trial.choices.pick({length, length, length + 3, trial.choices.below(length)})),
        array(trial.random(1, (count - 1) * pitch + length)),
        placed(trial.choices, array) {}

  [[nodiscard]] detail::Lines to(const Placed& output) const {
    return {placed.at(), pitch * placed.item, output.at(), output.step, length, count};
  }
  [[nodiscard]] std::vector<double> operator[](size_t line) const {
    std::vector<double> values(length);
    for (size_t i = 0; i < length; ++i) values[i] = array[line * pitch + i];
    return values;
  }

  size_t length;
  size_t count;
  size_t pitch;
  Array array;
  Placed placed;
};

TEST(RunKernels, Extremes) {
  try_kernels(element_types, 32, [](const Trial& trial) {
    const Order order = random_order(trial);
    const Runs runs(trial);
    const Placed output = trial.output(trial.type, runs.count, 1);
    trial.kernels<detail::ExtremeKernels>()[order].runs(runs.to(output));
    EXPECT_TRUE(output.all([&](const Array& actual, size_t i) {
      return actual.bits(i) == extreme(trial.type, order, runs[i]);
    }));
  });
}

TEST(RunKernels, Winners) {
  try_kernels(element_types, 32, [](const Trial& trial) {
    const Order order = random_order(trial);
    const Runs runs(trial);
    const Placed output = trial.output(DataType::uint32, runs.count, 1);
    trial.kernels<detail::SearchKernels>()[order].runs(runs.to(output));
    EXPECT_TRUE(output.all([&](const Array& actual, size_t i) {
      return actual.bits(i) == first_best(runs[i], order == Order::max ? 1 : -1);
    }));
  });
}

TEST(RunKernels, SumsHaveTheBitsOfALoneRunOnTheScalarBackend) {
  try_kernels(element_types, 24, [](const Trial& trial) {
    const Runs runs(trial);
    const Placed output = trial.output(sum_type(trial.type), runs.count, 1);
    trial.kernels<detail::SumKernels>().sum.runs(runs.to(output));
    const auto& plainest =
        detail::table_of<detail::SumKernels>(*backends().back()->target, trial.type);
    EXPECT_TRUE(output.all([&](const Array& actual, size_t i) {
      Array alone(actual.type(), {1});
      plainest.sum.runs({runs.placed.at() + i * runs.pitch * runs.placed.item, 0, alone.data(), 0,
                         runs.length, 1});
      return is_sum(actual[i], trial.type, runs[i], false, false) &&
             (actual.bits(i) == alone.bits(0) || (std::isnan(actual[i]) && std::isnan(alone[0])));
    }));
  });
}

TEST(RunKernels, NegativeZerosSumToNegativeZero) {
  try_kernels(std::array{DataType::float32, DataType::float16, DataType::float64}, 8,
              [](const Trial& trial) {
                const size_t count = random_length(trial.choices, 20);
                const Placed zeros(
                    trial.choices,
                    Array(trial.type, grid(count, random_length(trial.choices)), -0.0));
                const Placed output = trial.output(sum_type(trial.type), count, 1);
                trial.kernels<detail::SumKernels>().sum.runs(zeros.to(output));
                EXPECT_TRUE(output.equals(Array(sum_type(trial.type), grid(count, 1), -0.0)));
              });
}

TEST(RunKernels, TurnAndTurnBack) {
  constexpr std::array widths{DataType::uint8, DataType::uint16, DataType::uint32,
                              DataType::float64};
  try_kernels(widths, 48, [](const Trial& trial) {
    const size_t item = size_of(trial.type);
    const size_t length = random_length(trial.choices, 20);
    const size_t count = random_length(trial.choices);
    const Array array = trial.random(count, length);
    const Placed input(trial.choices, array);
    const Placed turned =
        trial.output(trial.type, length * static_cast<size_t>(detail::turned_room(item)), count);
    const auto& kernels = detail::table_of<detail::TurnKernels>(trial.target);
    kernels.turn[std::countr_zero(item)](input.to(turned));
    EXPECT_TRUE(turned.all([&](const Array& actual, size_t i) {
      return i >= array.size() || actual.bits(i) == array.bits(i % count * length + i / count);
    }));

    const Placed output = trial.output(trial.type, count, length);
    kernels.turn_back[std::countr_zero(item)](
        {turned.at(), turned.step, output.at(), output.step, count, length});
    EXPECT_TRUE(output.equals(array));
  });
}

}  // namespace
}  // namespace poolpack::test::rows

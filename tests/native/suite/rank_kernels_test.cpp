// The kernels of top_k and find_peaks, called directly on every backend.
#include "configs/search_kernels.hpp"
#include "suite/kernel_lines.hpp"

namespace poolpack::test::rows {
namespace {

int64_t key(const Array& array, size_t i) {
  const DataType type = array.type();
  if (!is_float(type)) return static_cast<int64_t>(array[i]);
  if (std::isnan(array[i])) return static_cast<int64_t>(bits_of(type, inf)) + 1;
  const auto size = static_cast<int64_t>(bits_of(type, std::fabs(array[i])));
  return array[i] < 0 ? -size : size;
}

TEST(RowKernels, FilterListsEveryKeyFromTheBarUp) {
  try_kernels(element_types, 16, [](const Trial& trial) {
    Choices& choices = trial.choices;
    const Array array = trial.random(1, random_length(choices));
    const int32_t flip = choices.pick({0, -1});
    int64_t bar = key(array, choices.below(array.size())) ^ flip;
    bar = choices.pick({bar, bar, bar, bar + 1, bar + 1, INT64_MIN, INT64_MAX});
    const Placed input(choices, array);
    const Placed output = trial.output(DataType::uint32, 1, array.size());
    Array others = trial.random(1, array.size());
    for (size_t i = 0; i < array.size(); ++i) {
      if (choices.one_in(2)) others.set_bits(i, array.bits(i));
      if (array[i] == 0) others.set(i, -array[i]);
    }
    const Placed equals(choices, others);
    const bool compares = choices.one_in(2);
    const size_t count = trial.kernels<detail::SearchKernels>().rank.filter(
        input.at(), compares ? equals.at() : nullptr, array.size(), bar, flip, output.words());
    size_t next = 0;
    for (size_t i = 0; i < array.size(); ++i) {
      const bool listed = next < count && output.words()[next] == i;
      const bool same = !compares || array[i] == others[i];
      const bool due = same && (key(array, i) ^ flip) >= bar;
      ASSERT_TRUE(listed == due || (listed && same && !std::isfinite(array[i]))) << i;
      next += listed ? 1 : 0;
    }
    EXPECT_EQ(next, count);
  });
}

TEST(RowKernels, TopLines) {
  try_kernels(element_types, 8, [](const Trial& trial) {
    Choices& choices = trial.choices;
    const size_t count = random_length(choices, 80);
    const size_t length = random_length(choices, 20);
    const size_t k = 1 + choices.below(std::min(count, choices.pick<size_t>({2, 16})));
    const bool largest = choices.one_in(2);
    const Array array = trial.random(count, length);
    Array expected(DataType::uint32, grid(k, length));
    for (size_t column = 0; column < length; ++column) {
      std::vector<double> values(count);
      std::vector<size_t> order(count);
      for (size_t i = 0; i < count; ++i) values[order[i] = i] = array[i * length + column];
      sort_by_rank(order, values, largest);
      for (size_t i = 0; i < k; ++i) expected.set_bits(i * length + column, order[i]);
    }
    const Placed output = trial.output(DataType::uint32, k, length);
    trial.kernels<detail::SearchKernels>().rank.top_lines(Placed(choices, array).to(output), k,
                                                          largest ? 0 : -1);
    EXPECT_TRUE(output.equals(expected));
  });
}

}  // namespace
}  // namespace poolpack::test::rows

// The scans of blocks, called directly on every backend that has them.
#include <algorithm>
#include <cmath>

#include "suite/kernel_lines.hpp"

namespace poolpack::test::rows {
namespace {

constexpr std::array scanned_types{DataType::float32, DataType::float64};
constexpr size_t slack = detail::slide_slack;

/// The two parts of each window of a line that has `slack` elements on either side.
struct Scanned {
  Scanned(const Trial& trial, const detail::SlideKernels& kernels, const Array& line, size_t size) {
    const Placed input(trial.choices, line);
    const Placed first = trial.output(trial.type, 1, line.size());
    const Placed second = trial.output(trial.type, 1, line.size());
    const size_t skipped = slack * input.item;
    kernels.scan_blocks(input.at() + skipped, first.at() + skipped, second.at() + skipped,
                        line.size() - 2 * slack, size);
    suffixes = first.contents();
    prefixes = second.contents();
  }

  Array suffixes;
  Array prefixes;
};

TEST(RowKernels, ScansOfBlocksMakeEveryWindow) {
  try_kernels(scanned_types, 24, [](const Trial& trial) {
    const bool sums = trial.choices.one_in(2);
    const Order order = random_order(trial);
    const detail::TypeKernels& typed = trial.typed;
    const auto* kernels = (sums ? typed.sum : order == Order::max ? typed.max : typed.min).slide;
    if (kernels == nullptr) return;
    const size_t size = random_length(trial.choices, 150);
    const size_t windows = random_length(trial.choices);
    Array line = trial.random(1, size + windows - 1 + 2 * slack);
    // A slide leaves those to other methods.
    for (size_t i = 0; i < line.size() && !sums; ++i) {
      if (std::isnan(line[i]) || line[i] == 0) line.set(i, 0);
    }

    const Scanned parts(trial, *kernels, line, size);
    for (size_t start = slack; start < slack + windows; ++start) {
      std::vector<double> window;
      for (size_t i = start; i < start + size; ++i) window.push_back(line[i]);
      const double suffix = parts.suffixes[start];
      const double prefix = parts.prefixes[start + size - 1];
      ASSERT_TRUE(sums ? is_sum(suffix + prefix, trial.type, window, false, false)
                       : extreme(trial.type, order, {suffix, prefix}) ==
                             extreme(trial.type, order, window))
          << "window " << start - slack << " of size " << size;
    }
  });
}

// Equal terms are the worst case, since they all round the same way.
TEST(RowKernels, ScansOfLongBlocksHoldTheBoundOfSums) {
  try_kernels(scanned_types, 1, [](const Trial& trial) {
    if (trial.typed.sum.slide == nullptr) return;
    constexpr size_t size = 100'001;
    const Array line(trial.type, grid(1, 2 * size + 2 * slack), 0.1);
    const Scanned parts(trial, *trial.typed.sum.slide, line, size);
    const double exact = line[0] * size;
    for (size_t start = slack; start <= slack + size; start += 997) {
      ASSERT_NEAR(parts.suffixes[start] + parts.prefixes[start + size - 1], exact,
                  exact * (trial.type == DataType::float32 ? 3e-6 : 1e-13));
    }
  });
}

}  // namespace
}  // namespace poolpack::test::rows

// The kernels of envelope, called directly on every backend.
#include "configs/bucket_kernels.hpp"

#include <algorithm>

#include "suite/kernel_lines.hpp"

namespace poolpack::test::rows {
namespace {

TEST(BucketKernels, ExtremesAndTheirPositions) {
  try_kernels(element_types, 40, [](const Trial& trial) {
    Choices& choices = trial.choices;
    const DataType type = trial.type;
    const size_t lines = 1 + choices.below(2);
    const size_t columns = choices.one_in(3) ? random_length(choices, 280) : 1;
    const size_t length = random_length(choices, 900 / columns);
    const size_t count = random_length(choices, columns == 1 ? 70 : 6);
    const size_t row = columns * size_of(type);
    const Array array = trial.random(lines, length * columns);
    const auto origin = choices.pick({0U, 1000U});
    std::vector<uint32_t> edges(count + 1);
    for (uint32_t& edge : edges) edge = origin + static_cast<uint32_t>(choices.below(length + 1));
    std::ranges::sort(edges);
    const bool ignores = choices.one_in(3);
    const double gap = array[choices.below(array.size())];
    const uint64_t gap_bits = bits_of(type, gap);

    const Placed input(choices, array);
    const detail::Buckets job{input.at(),
                              input.step,
                              row,
                              lines,
                              length,
                              columns,
                              edges.data(),
                              edges.data() + 1,
                              count,
                              origin,
                              ignores ? &gap_bits : nullptr};
    const auto results_in = [&](const Placed& output) {
      return detail::BucketResults{reinterpret_cast<std::byte*>(output.at()), output.step,
                                   columns * output.item};
    };
    const Placed minima = trial.output(type, lines, count * columns);
    const Placed maxima = trial.output(type, lines, count * columns);
    const auto& kernels = trial.kernels<detail::BucketKernels>();
    kernels.extremes(job, results_in(minima), results_in(maxima));

    for (const Order order : {Order::min, Order::max}) {
      const double identity = order == Order::max ? lowest_of(type) : highest_of(type);
      Array best(type, grid(lines, count * columns), ignores ? gap : identity);
      Array where(DataType::uint32, best.shape(), UINT32_MAX);
      for (size_t i = 0; i < best.size(); ++i) {
        std::vector<double> values;
        std::vector<uint32_t> positions;
        const size_t bucket = i / columns % count;
        for (uint32_t at = edges[bucket]; at < edges[bucket + 1]; ++at) {
          const double x =
              array[(i / columns / count * length + at - origin) * columns + i % columns];
          if (ignores && is_gap(x, gap)) continue;
          values.push_back(x);
          positions.push_back(at);
        }
        if (values.empty()) continue;
        best.set_bits(i, extreme(type, order, values));
        where.set_bits(i, positions[first_best(values, order == Order::max ? 1 : -1)]);
      }
      const Placed& extremes = order == Order::max ? maxima : minima;
      ASSERT_TRUE(extremes.equals(best));
      if (columns > 1) continue;
      const Placed indices = trial.output(DataType::uint32, lines, count);
      kernels.locate(job, results_in(extremes), results_in(indices));
      EXPECT_TRUE(indices.equals(where));
    }
  });
}

}  // namespace
}  // namespace poolpack::test::rows

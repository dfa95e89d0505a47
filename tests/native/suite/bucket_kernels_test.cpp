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
    const size_t length = random_length(choices, 900);
    const size_t count = random_length(choices, 70);
    const Array array = trial.random(lines, length);
    const auto origin = choices.pick({0U, 1000U});
    std::vector<uint32_t> edges(count + 1);
    for (uint32_t& edge : edges) edge = origin + static_cast<uint32_t>(choices.below(length + 1));
    std::ranges::sort(edges);
    const bool ignores = choices.one_in(3);
    const double gap = array[choices.below(array.size())];
    const uint64_t gap_bits = bits_of(type, gap);

    const Placed input(choices, array);
    const detail::Buckets job{input.at(), input.step,   length,
                              lines,      edges.data(), edges.data() + 1,
                              count,      origin,       ignores ? &gap_bits : nullptr};
    const Placed minima = trial.output(type, lines, count);
    const Placed maxima = trial.output(type, lines, count);
    const auto& kernels = trial.kernels<detail::BucketKernels>();
    kernels.extremes(job, {minima.at(), minima.step}, {maxima.at(), maxima.step});

    for (const Order order : {Order::min, Order::max}) {
      const double identity = order == Order::max ? lowest_of(type) : highest_of(type);
      Array best(type, grid(lines, count), ignores ? gap : identity);
      Array where(DataType::uint32, best.shape(), UINT32_MAX);
      for (size_t i = 0; i < best.size(); ++i) {
        std::vector<double> values;
        std::vector<uint32_t> positions;
        for (uint32_t at = edges[i % count]; at < edges[i % count + 1]; ++at) {
          const double x = array[i / count * length + at - origin];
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
      const Placed indices = trial.output(DataType::uint32, lines, count);
      kernels.locate(job, {extremes.at(), extremes.step}, {indices.at(), indices.step});
      EXPECT_TRUE(indices.equals(where));
    }
  });
}

}  // namespace
}  // namespace poolpack::test::rows

// What the direct tests of the row kernels share.
#pragma once

#include <cstring>
#include <functional>
#include <memory>
#include <vector>

#include "configs/element_kernels.hpp"
#include "configs/fold_kernels.hpp"
#include "configs/search_kernels.hpp"
#include "configs/tables.hpp"
#include "harness/elements.hpp"
#include "harness/fenced_buffer.hpp"
#include "reference/numbers.hpp"
#include "suite/assertions.hpp"

namespace poolpack::test::rows {

using detail::Order;

/// The lines of a 2-D array, perhaps with gaps between them, against an unmapped page.
class Placed {
 public:
  Placed(Choices& choices, const Array& array)
      : Placed(choices, array, choices.pick<size_t>({0, 0, 3})) {}
  Placed(Choices& choices, const Array& array, size_t gap)
      : given_(array),
        length(static_cast<size_t>(array.shape()[1])),
        count(static_cast<size_t>(array.shape()[0])),
        item(size_of(array.type())),
        step((length + gap) * item),
        buffer_(count * (length + gap) - gap, item, {choices.one_in(2), 0}) {
    for (size_t line = 0; line < count; ++line)
      std::memcpy(at(line), given_.data() + line * length * item, length * item);
  }

  [[nodiscard]] uint8_t* at(size_t line = 0) const { return buffer_.data() + line * step; }
  [[nodiscard]] uint32_t* words() const { return reinterpret_cast<uint32_t*>(at()); }
  [[nodiscard]] detail::Lines to(const Placed& output) const {
    return {at(), step, output.at(), output.step, length, count};
  }

  [[nodiscard]] Array contents() const {
    Array array = given_;
    for (size_t line = 0; line < count; ++line)
      std::memcpy(array.data() + line * length * item, at(line), length * item);
    return array;
  }

  /// Whether `accepts(array, i)` holds for each element, and nothing else was written.
  [[nodiscard]] testing::AssertionResult all(
      const std::function<bool(const Array&, size_t)>& accepts) const {
    bool intact = buffer_.surroundings_intact();
    for (size_t line = 1; line < count; ++line) {
      for (const uint8_t* gap = at(line - 1) + length * item; gap != at(line); ++gap)
        intact = intact && *gap == FencedBuffer::pattern;
    }
    if (!intact) return testing::AssertionFailure() << "a stray write";
    const Array actual = contents();
    for (size_t i = 0; i < actual.size(); ++i) {
      if (accepts(actual, i)) continue;
      return testing::AssertionFailure()
             << "element " << i << " of " << count << "x" << length << " is " << actual.show(i);
    }
    return testing::AssertionSuccess();
  }

  [[nodiscard]] testing::AssertionResult equals(const Array& expected) const {
    return all([&](const Array& actual, size_t i) { return actual.bits(i) == expected.bits(i); });
  }

 private:
  Array given_;

 public:
  const size_t length;
  const size_t count;
  const size_t item;
  const size_t step;

 private:
  FencedBuffer buffer_;
};

inline uint64_t bits_of(DataType type, double value) { return Array(type, {1}, value).bits(0); }

inline Shape grid(size_t count, size_t length) {
  return {static_cast<int64_t>(count), static_cast<int64_t>(length)};
}

/// Around the sizes of vectors and of blocks, on any backend.
inline size_t random_length(Choices& choices, size_t most = 300) {
  const auto limit = choices.pick<size_t>({4, 20, 70, most});
  return 1 + choices.below(std::min(limit, most));
}

struct Trial {
  Choices& choices;
  DataType type;
  const detail::Target& target;

  template <class Kernels>
  [[nodiscard]] const Kernels& kernels() const {
    return detail::table_of<Kernels>(target, type);
  }
  [[nodiscard]] const detail::MoveKernels& moves() const {
    return detail::table_of<detail::MoveKernels>(target);
  }

  [[nodiscard]] Array random(size_t count, size_t length) const {
    return random_array(choices, type, grid(count, length));
  }
  [[nodiscard]] Array random_lines() const {
    const size_t count = 1 + choices.below(3);
    return random(count, random_length(choices));
  }
  /// Elements that no kernel would leave behind by chance.
  [[nodiscard]] Placed output(DataType of, size_t count, size_t length) const {
    return {choices, Array(of, grid(count, length), 77)};
  }
};

inline uint64_t extreme(DataType type, Order order, const std::vector<double>& values) {
  double best = values[0];
  for (const double x : values) best = order == Order::max ? maximum(best, x) : minimum(best, x);
  return bits_of(type, best);
}

inline Order random_order(const Trial& trial) {
  return trial.choices.pick({Order::max, Order::min});
}

inline bool is_gap(double x, double ignored) {
  return x == ignored || (std::isnan(x) && std::isnan(ignored));
}

inline DataType sum_type(DataType type) {
  if (type == DataType::float32 || type == DataType::float16) return DataType::float32;
  return size_of(type) < 4 ? DataType::int32 : DataType::float64;
}

/// `terms[0]` is a running result if `accumulate`, and so never squared.
inline bool is_sum(double actual, DataType type, const std::vector<double>& terms, bool squares,
                   bool accumulate) {
  double sum = 0;
  double size = 0;
  // Kept apart, since a sum that overflows here must not cancel an infinite term.
  double unbounded = 0;
  for (size_t i = 0; i < terms.size(); ++i) {
    const double term = squares && (i > 0 || !accumulate) ? terms[i] * terms[i] : terms[i];
    (std::isfinite(term) ? sum : unbounded) += term;
    if (std::isfinite(term)) size += std::fabs(term);
  }
  if (!is_float(type)) return actual == sum;
  if (std::isnan(unbounded)) return std::isnan(actual);
  const bool wide = type == DataType::float64;
  if (size > (wide ? 1e308 : 3e38) && !std::isfinite(actual)) return true;
  if (std::isinf(unbounded)) return actual == unbounded;
  return std::fabs(actual - sum) <= size * (wide ? 1e-12 : 5e-6) + (wide ? 0 : 1e-34);
}

/// Runs seeded cases for each type on each backend, until one fails.
inline void try_kernels(std::span<const DataType> types, uint64_t cases,
                        const std::function<void(const Trial&)>& test) {
  for (const Backend* backend : backends()) {
    for (const DataType type : types) {
      for (uint64_t seed = 0; seed < cases && !testing::Test::HasFailure(); ++seed) {
        Choices choices(seed + 1000 * size_of(type) * std::strlen(backend->name));
        test({choices, type, *backend->target});
        EXPECT_FALSE(testing::Test::HasFailure())
            << backend->name << ", " << name_of(type) << ", case " << seed;
      }
    }
  }
}

}  // namespace poolpack::test::rows

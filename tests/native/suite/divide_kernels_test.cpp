// Integer averages multiply by a reciprocal. If that ever rounds wrongly, it does so beside a tie.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "configs/kernel_table.hpp"
#include "suite/assertions.hpp"

namespace poolpack::test {
namespace {

/// Those on either side of the ties of quotients from all over a type's range.
std::vector<int64_t> sums_beside_ties(DataType type, int64_t divisor) {
  const auto low = static_cast<int64_t>(lowest_of(type));
  const auto high = static_cast<int64_t>(highest_of(type));
  std::vector<int64_t> sums{low * divisor, high * divisor};
  for (int64_t quotient = high - 1; quotient >= low; quotient -= (high - low) / 16) {
    for (const int64_t beside : {(divisor - 1) / 2, divisor / 2, divisor / 2 + 1})
      sums.push_back(quotient * divisor + beside);
  }
  return sums;
}

/// Divides once by the one divisor, and once by a table of it.
template <class Sum, class Count = Sum>
void expect_exact_quotients(DataType type, int32_t divisor,
                            detail::DivideKernel detail::TypeKernels::* kernel) {
  const std::vector<int64_t> exact = sums_beside_ties(type, divisor);
  const std::vector<Sum> sums(exact.begin(), exact.end());
  Array expected(type, {std::ssize(sums)});
  for (size_t i = 0; i < sums.size(); ++i) {
    const int64_t size = (2 * std::abs(exact[i]) + divisor) / (2 * int64_t{divisor});
    expected.set(i, static_cast<double>(exact[i] < 0 ? -size : size));
  }

  for (const Backend* backend : backends()) {
    const detail::ByType& types = backend->kernels->types;
    if (types[type].*kernel == nullptr) continue;
    std::vector<Count> counts(sums.size() + detail::slide_slack, static_cast<Count>(divisor));
    std::vector<float> reciprocals(counts.size());
    types[sizeof(Count) == sizeof(double) ? DataType::float64 : DataType::int32].invert(
        counts.data(), 1, counts.data(), reciprocals.data(), sums.size());
    for (const detail::Divisors& divisors :
         {detail::Divisors{divisor},
          detail::Divisors{divisor, counts.data(), reciprocals.data()}}) {
      std::vector<uint8_t> actual(expected.bytes().size());
      const void* row = sums.data();
      (types[type].*kernel)({&row, 1, 0, 0, actual.data(), 0, sums.size(), 1, false}, divisors);
      ASSERT_TRUE(actual == expected.bytes())
          << backend->name << ", " << name_of(type) << " over " << divisor;
    }
  }
}

TEST(RowKernels, ShortSumsDivideExactly) {
  for (int32_t divisor = 1; divisor <= static_cast<int32_t>(detail::short_sum_taps); ++divisor) {
    expect_exact_quotients<int16_t, int32_t>(DataType::uint8, divisor,
                                             &detail::TypeKernels::divide_short_sums);
  }
}

TEST(RowKernels, IntegerSumsDivideExactly) {
  using enum DataType;
  constexpr auto divide = &detail::TypeKernels::divide;
  for (const DataType type : {uint8, int8, uint16, int16, uint32, int32}) {
    const bool wide = size_of(type) == 4;
    const int32_t most = wide ? detail::most_double_divisor : INT32_MAX >> (8 * size_of(type));
    for (int32_t power = 4; power / 2 < most; power *= 2) {
      for (int32_t divisor = power - 3; divisor <= std::min(power + 2, most); ++divisor) {
        if (wide)
          expect_exact_quotients<double>(type, divisor, divide);
        else
          expect_exact_quotients<int32_t>(type, divisor, divide);
      }
    }
  }
}

}  // namespace
}  // namespace poolpack::test

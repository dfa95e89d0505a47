// Where each run's first best element is: one pass finds the best, and another looks for it. No
// lane carries a counter, so a run may have any length.
#pragma once

#include "kernels/best_runs.hpp"

namespace poolpack::POOLPACK_ISA {

/// `ByKeys` is false where the elements compare as they are, floats until a NaN turns up.
template <class T, Order order,
          bool ByKeys = is<T, Half> || (is<T, float> && !exact_float_compares)>
POOLPACK_KERNEL void arg_runs(const Lines& job, uint32_t* positions) {
  using Lane = std::conditional_t<ByKeys, Bits<T>, T>;
  // The sign of a zero is of no interest here, so floats can use the integers' way.
  using Best = IntegerBest<Lane, ByKeys ? Order::max : order>;
  constexpr size_t width = lanes<Lane>;
  constexpr size_t piece = 64 * width;
  const size_t length = job.length;
  NanAlarm<is<Lane, float>> alarm;

  const auto key = [](Vec x) {
    if constexpr (ByKeys)
      return float_keys<T, Lane, order>(x);
    else
      return x;
  };

  // Gathers 64 lanes' matches before it looks at any, so that a short run takes no wrong branch.
  const auto find = [&](const Lane* run, size_t count, Vec target) -> size_t {
    const auto matches = [&](Vec x) { return lane_bits<Lane>(equal<Lane>(key(x), target)); };
    if (count < width)
      return lowest_bit(matches(load_partial<Lane>(run, count)) | uint64_t{1} << (count - 1));
    const size_t last = count - width;
    size_t start = 0;
    for (; start + 64 < count; start += 64) {
      uint64_t found = 0;
      for (size_t at = 0; at < 64; at += width)
        found |= matches(load<Lane>(run + start + at)) << at;
      if (found != 0) return start + lowest_bit(found);
    }
    if (start > last) start = last;
    // The last element stands in for a best that a NaN has hidden.
    uint64_t found = (matches(load<Lane>(run + last)) | uint64_t{1} << (width - 1))
                     << (last - start);
    for (size_t at = start; at < last; at += width)
      found |= matches(load<Lane>(run + at)) << (at - start);
    return start + lowest_bit(found);
  };

  for_each_line<Lane, Lane>(job, [&](size_t line, const Lane* run, Lane* value) {
    // A long run goes in pieces, so that only the best piece is read twice.
    size_t start = 0;
    Lane best{};
    for (size_t at = 0; at < length; at += piece) {
      const size_t count = length - at < piece ? length - at : piece;
      const auto rival = first<Lane>(best_of_run<Best>(run + at, count, alarm, key));
      if (at == 0 || (ByKeys || order == Order::max ? rival > best : rival < best)) {
        best = rival;
        start = at;
      }
    }
    const size_t position =
        start + find(run + start, length - start < piece ? length - start : piece, splat(best));
    positions[line] = static_cast<uint32_t>(position);
    std::memcpy(value, run + position, sizeof(Lane));
  });

  if constexpr (is<Lane, float>) {
    if (alarm.rang()) arg_runs<T, order, true>(job, positions);
  }
}

}  // namespace poolpack::POOLPACK_ISA

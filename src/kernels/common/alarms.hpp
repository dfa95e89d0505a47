// A hardware float maximum is wrong only if an input is NaN, or a result is a zero that the other
// zero would have beaten. These alarms notice that, at one instruction a vector. Both can ring
// falsely.
#pragma once

#include "kernels/common/lanes.hpp"

namespace poolpack::POOLPACK_ISA {

template <class T, bool Armed = Real<T>>
struct NanAlarm {
  Vec<T> witness = splat(T{0});

  template <size_t N>
  void watch(const Vec<T> (&x)[N]) {
    witness = nan_witness(witness, tree<N>(x));
  }

  /// For a loop that could not keep all that it watches in registers.
  template <size_t N>
  void watch_now(const Vec<T> (&x)[N]) {
    watch(x);
    if (N > 1) pin(witness);
  }

  /// A tree keeps the chain through `witness` short.
  template <size_t N>
  static Vec<T> tree(const Vec<T>* x) {
    if constexpr (N == 1)
      return *x;
    else
      return nan_witness(tree<N / 2>(x), tree<N - N / 2>(x + N / 2));
  }

  [[nodiscard]] bool rang() const { return any_nan(witness); }
};

template <class T>
struct NanAlarm<T, false> {
  template <size_t N>
  void watch(const Vec<T> (& /*x*/)[N]) {}
  template <size_t N>
  void watch_now(const Vec<T> (& /*x*/)[N]) {}
  [[nodiscard]] bool rang() const { return false; }
};

/// Rings for the zero that loses: -0 for a maximum, and +0 for a minimum. Their bits are the least
/// signed and the least unsigned integer.
template <class T, Order order, bool Armed = true>
struct ZeroAlarm {
  /// The top 16 bits tell all but the tiniest subnormals from zero, and every set has their
  /// minimum.
  using Top = std::conditional_t<lanes<T> == 1, T, int16_t>;
  using Word = std::conditional_t<order == Order::max, Signed<Top>, Unsigned<Top>>;

  Vec<Word> least = splat(Word{1});

  void watch(Vec<T> x) { least = min(least, as<Word>(x)); }

  [[nodiscard]] bool rang() const {
    constexpr size_t words = sizeof(T) / sizeof(Word);
    constexpr uint64_t tops = UINT64_MAX / ((1 << words) - 1) << (words - 1);
    constexpr Word zero = order == Order::max ? top_bit<Word> : 0;
    return (lane_bits(equal(least, splat(zero))) & tops) != 0;
  }
};

template <class T, Order order>
struct ZeroAlarm<T, order, false> {
  void watch(Vec<T> /*x*/) {}
  [[nodiscard]] bool rang() const { return false; }
};

}  // namespace poolpack::POOLPACK_ISA

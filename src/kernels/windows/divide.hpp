// From sums to averages, in the same pass as the last additions.
#pragma once

#include "configs/window_kernels.hpp"
#include "kernels/folds/sum.hpp"
#include "kernels/windows/quotients.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::Divisors;

inline uint32_t factor_of(const Divisors& divisors, size_t line) {
  return divisors.factors != nullptr ? divisors.factors[line * divisors.factors_step] : 1;
}

/// Rounds a stretch of results to T.
template <class T, class Lane, size_t N>
POOLPACK_INLINE void put_results(Stretch<Lane, N> stretch, Stored<T>* output,
                                 const Vec<Lane> (&x)[N]) {
  constexpr size_t per_vector = parts<Stored<T>, Lane>;
  if constexpr (is<T, Half> && is<Lane, float>) {
    POOLPACK_UNROLL(v, N) stretch.put(output, v, float_to_half(x[v]));
  } else if constexpr (is_half<T>) {
    POOLPACK_UNROLL(v, N) stretch.put(output, v, from_numbers<T>(x[v]));
  } else if constexpr (sizeof(T) == 2 && is<Lane, double>) {
    POOLPACK_UNROLL(v, N) stretch.put(output, v, narrow_low<T>(narrow_low<int32_t>(x[v])));
  } else if constexpr (per_vector > 1 && N % per_vector == 0) {
    POOLPACK_UNROLL(v, N / per_vector)
      store(output + stretch.start + v * lanes<T>, narrow_all<T>(x + v * per_vector));
  } else {
    POOLPACK_UNROLL(v, N) stretch.put_narrowed(output, v, x[v]);
  }
}

/// The last additions of a job, which has `Taps` rows or, for 0, any number. Lines of sums have
/// slack, so it reads whole vectors.
template <size_t Taps, bool IsDifference = false>
struct LastSums {
  FixedRows<Taps == 0 ? 1 : Taps> fixed;
  const void* const* rows;
  const void* const* end;

  POOLPACK_INLINE explicit LastSums(const Rows& job)
      : fixed(job), rows(job.rows), end(job.rows + job.taps) {}

  /// Calls `body(part)` for each part of a stretch that is worked out at once: no more than make a
  /// vector of T, or V8 would load them all first and spill them.
  template <class T, class Lane, size_t N>
  POOLPACK_INLINE static void for_each_part(Stretch<Lane, N> stretch, auto body) {
    constexpr size_t most = Taps == 0 ? N : parts<Stored<T>, Lane>;
    constexpr size_t size = most < N ? most : N;
    POOLPACK_UNROLL(i, N / size)
      POOLPACK_INLINED body(Stretch<Lane, size>{i * size * lanes<Lane>, stretch.count});
  }

  /// `first` is in the first row.
  template <class Lane, size_t N>
  POOLPACK_INLINE void add_up(Stretch<Lane, N> part, const Lane* first, Vec<Lane> (&x)[N]) const {
    const auto join = [&](const Lane* row) {
      POOLPACK_UNROLL(v, N) {
        const Vec<Lane> tap = load(row + part.start + v * lanes<Lane>);
        x[v] = IsDifference ? sub(tap, x[v]) : add(x[v], tap);
      }
    };
    POOLPACK_UNROLL(v, N) x[v] = load(first + part.start + v * lanes<Lane>);
    if constexpr (Taps == 0) {
      const size_t offset = bytes_between(rows[0], first);
      for (const void* const* row = rows; ++row != end;) join(advance<Lane>(*row, offset));
    } else {
      POOLPACK_UNROLL(t, Taps - 1) join(fixed.from(first, t + 1));
    }
  }
};

/// With a divisor for each element. False if a float result may not be finite.
template <class T, class Lane, class Last>
POOLPACK_KERNEL bool divide_unevenly(const Rows& given, const Divisors& given_divisors) {
  const Rows job = given;  // Copies, which stores cannot alias.
  const Divisors divisors = given_divisors;
  const Last last(job);
  [[maybe_unused]] const F32 rounder = float_rounder();
  const auto quotient = [&](Vec<Lane> sum, Vec<Lane> count) {
    if constexpr (is_float<T>) {
      return divide(sum, count);
    } else if constexpr (Real<Lane>) {
      // This takes a tie away from zero, before it is rounded to even.
      return mul(divide(sum, count), splat(1 + 0x1p-52));
    } else if constexpr (is<Lane, int32_t>) {
      const WordDivisor divisor{count, rounder};
      return divisors.most <= most_quick_divisor<T> ? divisor.estimate(sum)
                                                    : divisor.exact<std::is_signed_v<T>>(sum);
    } else {
      I32 counts[parts<int16_t, int32_t>];
      widen_all(count, counts);
      return divide_as_words<T>(sum, [&](size_t w) { return WordDivisor{counts[w], rounder}; });
    }
  };
  Vec<Lane> witness = splat(Lane{0});

  for_each_line<Stored<T>>(job, [&](size_t line, size_t offset, Stored<T>* output) {
    const Vec<Lane> factor = splat(static_cast<Lane>(factor_of(divisors, line)));
    const auto* const counts = advance<Lane>(divisors.counts, line * divisors.counts_step);
    const auto* const head = advance<Lane>(job.rows[0], offset);
    for_each_stretch<Lane>(job.length, Tail::overlap, [&](auto stretch) {
      const Lane* const sums = head + stretch.start;
      const Lane* const own_counts = counts + stretch.start;
      Last::template for_each_part<T>(stretch, [&]<class Part>(Part part) {
        Vec<Lane> x[Part::vectors];
        last.add_up(part, sums, x);
        POOLPACK_UNROLL(v, Part::vectors) {
          const Vec<Lane> count = mul(Part{part.start}.get(own_counts, v), factor);
          // Junk in the slack could pass for a sum that is not finite.
          x[v] = part.padded(quotient(x[v], count), splat(Lane{1}));
        }
        if constexpr (is_float<T>) witness = add(witness, sum_of_all<Part::vectors>(x));
        put_results<T>(part, output + stretch.start, x);
      });
    });
  });
  if constexpr (is_float<T>) return !any_nan(sub(witness, witness));
  return true;
}

template <class T, class Lane, class Last, class Quotient>
POOLPACK_KERNEL void divide_evenly(const Rows& job, uint32_t count) {
  const Last last(job);
  const Quotient quotient(count);
  sweep_lines<Lane, Lane, T>(job, [&](auto stretch, const Lane* sums, T* output) {
    Last::template for_each_part<T>(stretch, [&]<class Part>(Part part) {
      Vec<Lane> x[Part::vectors];
      last.add_up(part, sums, x);
      POOLPACK_UNROLL(v, Part::vectors) x[v] = quotient(x[v]);
      put_results<T>(part, output, x);
    });
  });
}

template <class T, class Lane, class Last>
inline void divide_by_count(const Rows& job, uint32_t count) {
  if constexpr (is<T, uint8_t> && is<Lane, int16_t>) {
    if (count <= ShiftedQuotient::most_count)
      return divide_evenly<T, Lane, Last, ShiftedQuotient>(job, count);
    if (count <= CorrectedQuotient::most_count)
      return divide_evenly<T, Lane, Last, CorrectedQuotient>(job, count);
  }
  if constexpr (is<Lane, int32_t>) {
    if (count > most_quick_divisor<T>)
      return divide_evenly<T, Lane, Last, WordQuotient<T, false>>(job, count);
  }
  divide_evenly<T, Lane, Last, WordQuotient<T, true>>(job, count);
}

/// Integers divide far faster by one count than by many, so the middles of their lines go apart.
template <class T, class Lane, class Last, class AnyLast>
inline bool divide_integers(const Rows& job, const Divisors& divisors) {
  constexpr size_t width = lanes<Lane>;
  const size_t begin = (divisors.even_begin + width - 1) / width * width;
  const size_t end = job.length - (job.length - divisors.even_end + width - 1) / width * width;
  if (begin + 2 * width > divisors.even_end)
    return divide_unevenly<T, Lane, AnyLast>(job, divisors);

  const auto part = [&](size_t line, size_t lines, size_t from, size_t to) {
    Rows some = job;
    some.offset += line * job.step + from * sizeof(Lane);
    some.output = advance<T>(job.output, line * job.output_step) + from;
    some.length = to - from;
    some.lines = lines;
    return some;
  };
  const auto divide_edge = [&](size_t from, size_t to) {
    Divisors edge = divisors;
    edge.counts = static_cast<const Lane*>(divisors.counts) + from;
    if (from != to) divide_unevenly<T, Lane, AnyLast>(part(0, job.lines, from, to), edge);
  };
  divide_edge(0, begin);
  for (size_t first = 0, next = 0; first != job.lines; first = next) {
    const uint32_t factor = factor_of(divisors, first);
    while (next != job.lines && factor_of(divisors, next) == factor) ++next;
    // A dilation may step over the whole input. Such a window's result is replaced.
    const uint32_t count = (factor != 0 ? factor : 1) * divisors.even;
    divide_by_count<T, Lane, Last>(part(first, next - first, begin, end), count);
  }
  divide_edge(end, job.length);
  return true;
}

template <class T, class Lane>
static bool average_rows(const Rows& job, bool is_difference, const Divisors& divisors) {
  POOLPACK_ASSERT(!is_difference || (Integer<Lane> && job.taps == 2));
  const auto with_taps = [&]<size_t Taps>() {
    if constexpr (Real<Lane>)
      return divide_unevenly<T, Lane, LastSums<Taps>>(job, divisors);
    else
      return divide_integers<T, Lane, LastSums<Taps>, LastSums<0>>(job, divisors);
  };
  if constexpr (Integer<Lane>) {
    using Difference = LastSums<2, true>;
    if (is_difference) return divide_integers<T, Lane, Difference, Difference>(job, divisors);
  }
  // The other types' conversions outweigh a loop over the taps.
  if constexpr ((is<T, float> && is<Lane, float>) || (is<T, uint8_t> && is<Lane, int16_t>)) {
    if (job.taps <= detail::most_fixed_taps) return with_fixed_taps(job.taps, with_taps);
  }
  return with_taps.template operator()<0>();
}

template <class T, class Lane = double>
POOLPACK_KERNEL void root(const Lines& job) {
  const size_t length = job.length;
  for_each_line<Lane, Stored<T>>(job, [&](size_t, const Lane* sums, Stored<T>* output) {
    for_each_stretch<Lane>(length, Tail::overlap, [&]<class Part>(Part stretch) {
      Vec<Lane> x[Part::vectors];
      POOLPACK_UNROLL(v, Part::vectors) {
        const Vec<Lane> sum = stretch.get(sums, v);
        x[v] =
            select(equal(sum, sum), square_root(sum), splat_bits<Lane>(FloatBits<Lane>::quiet_nan));
      }
      put_results<T>(stretch, output, x);
    });
  });
}

/// 2^31 elements below 2^-32 of the largest number cannot overflow.
template <Real T>
POOLPACK_KERNEL bool has_huge(const Lines& job) {
  using Word = Bits<T>;
  constexpr Word least = FloatBits<T>::infinity - (Word{32} << FloatBits<T>::fraction_bits);
  const size_t length = job.length;
  // The huge magnitudes move to the top of the range, and the infinite ones wrap around.
  const auto lift =
      held(splat(static_cast<Word>(FloatBits<T>::magnitude - FloatBits<T>::infinity + 1)));
  const auto bar = add(splat(static_cast<Word>(least - 1)), lift);
  const auto magnitude = held(splat(FloatBits<T>::magnitude));
  auto found = greater(bar, bar);
  for_each_input<Word>(job, [&](const Word* row) {
    for_each_stretch<Word>(length, Tail::overlap, [&]<class Part>(Part stretch) {
      POOLPACK_UNROLL(v, Part::vectors)
        found = either(found, greater(add(bit_and(stretch.get(row, v), magnitude), lift), bar));
    });
  });
  return lane_bits(found) != 0;
}

}  // namespace poolpack::POOLPACK_ISA

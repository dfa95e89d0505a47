// The sum of each of many runs, in an order that depends on their length alone.
//
// A long run is read as rows of `sum_lanes` elements, the last of which ends with the run and
// leaves out what it repeats. Rows are added four at a time, (a + b) + (c + d), and what is left
// one by one. After each piece the lanes are added, upper half to lower, into a double.
//
// From 4 to `longest_short_sum` float32 elements are rows of four, added one by one. There it is
// the first row that is cut short. Any other run with less than a row is summed from first to last.
#pragma once

#include "kernels/folds/sum.hpp"
#include "kernels/folds/turn.hpp"

namespace poolpack::POOLPACK_ISA {

using detail::sum_lanes;

inline constexpr size_t longest_short_sum = 64;

/// What adding changes nothing, not even the sign of a zero.
template <class Lane>
inline constexpr Lane no_sum = -Lane{0};

/// A row of `sum_lanes` sums, in as many vectors as that takes.
template <class Lane>
struct SumLanes {
  static constexpr size_t vectors = sum_lanes / lanes<Lane>;

  Vec<Lane> part[vectors];

  SumLanes() {
    POOLPACK_UNROLL(v, vectors) part[v] = splat(no_sum<Lane>);
  }

  /// Adds `term(v)` to each vector.
  template <class Term>
  POOLPACK_INLINE void add_each(Term term) {
    POOLPACK_UNROLL(v, vectors) POOLPACK_INLINED part[v] = add(part[v], term(v));
  }

  [[nodiscard]] POOLPACK_INLINE Lane total() {
    POOLPACK_UNROLL(round, 4) {
      const size_t half = vectors / 2 >> round;
      POOLPACK_UNROLL(v, half) part[v] = add(part[v], part[v + half]);
    }
    return first(fold_lanes(part[0], [](Vec<Lane> a, Vec<Lane> b) { return add(a, b); }));
  }
};

/// The sums of neighbours, in lanes twice as wide.
template <class T>
inline auto pair_sums(Vec<T> x) {
  using Twice = SignedOfSize<2 * sizeof(T)>;
  using Wide = std::conditional_t<std::is_signed_v<T>, Twice, Unsigned<Twice>>;
  constexpr int bits = 8 * sizeof(T);
  const Vec<Wide> pairs = as<Wide>(x);
  return add(shift_right<bits>(shift_left<bits>(pairs)), shift_right<bits>(pairs));
}

/// Small integers may be added in any order, and so in the narrowest lanes that hold the sums.
template <class T>
POOLPACK_INLINE I32 sum_of_block(const T* block) {
  auto sums = pair_sums(load(block));
  POOLPACK_UNROLL(v, block_vectors - 1)
    sums = add(sums, pair_sums(load(block + (v + 1) * lanes<T>)));
  if constexpr (sizeof(T) == 1)
    return as<int32_t>(pair_sums(sums));
  else
    return as<int32_t>(sums);
}

template <class T, class Lane = Sum<T>>
POOLPACK_INLINE Vec<Lane> term_at(const Stored<T>* row, size_t v) {
  return Summing<Lane, T>::enter(Stretch<Lane, 1>{0}, row, v);
}

/// A piece may be shorter than a row, if its run is not.
template <class T, class Lane = Sum<T>>
POOLPACK_INLINE Lane sum_of_piece(const Stored<T>* at, size_t left) {
  SumLanes<Lane> sums;
  if constexpr (Integer<Lane> && lanes<Lane> > 1) {
    constexpr size_t block = block_vectors * lanes<T>;
    for (; left >= block; left -= block, at += block)
      sums.part[0] = add(sums.part[0], sum_of_block(at));
  } else {
    for (; left >= 4 * sum_lanes; left -= 4 * sum_lanes, at += 4 * sum_lanes) {
      sums.add_each([&](size_t v) {
        const auto row = [&](size_t i) { return term_at<T>(at + i * sum_lanes, v); };
        return add(add(row(0), row(1)), add(row(2), row(3)));
      });
    }
  }
  for (; left >= sum_lanes; left -= sum_lanes, at += sum_lanes)
    sums.add_each([&](size_t v) { return term_at<T>(at, v); });
  if (left != 0) {
    sums.add_each([&](size_t v) {
      const size_t first = v * lanes<Lane>;
      const auto repeated =
          greater(splat(static_cast<Signed<Lane>>(sum_lanes - left)),
                  add(lane_numbers<Lane>(), splat(static_cast<Signed<Lane>>(first))));
      return select(repeated, splat(no_sum<Lane>), term_at<T>(at + left - sum_lanes, v));
    });
  }
  return sums.total();
}

template <class T>
POOLPACK_KERNEL void sum_short_runs(const Lines& job) {
  const size_t length = job.length;
  const size_t head = (length - 1) % 4 + 1;
  if (!go_side_by_side<T>(job, longest_short_sum)) {
    for_each_line<T, T>(job, [&](size_t, const T* run, T* output) {
      T sums[4];
      POOLPACK_UNROLL(i, 4) sums[i] = i < head ? run[i] : no_sum<T>;
      for (size_t at = head; at < length; at += 4)
        POOLPACK_UNROLL(i, 4) sums[i] += run[at + i];
      *output = (sums[0] + sums[2]) + (sums[1] + sums[3]);
    });
  } else if constexpr (lanes<T> > 1) {
    const auto in_head =
        greater(splat(static_cast<int32_t>(head)), bit_and(lane_numbers<T>(), splat(3)));
    fold_side_by_side<T>(job, [&](ShortRuns<T> runs) {
      Vec<T> sums[4];
      POOLPACK_UNROLL(v, 4) sums[v] = select(in_head, runs.get(v, 0), splat(no_sum<T>));
      for (size_t at = head; at < length; at += 4)
        POOLPACK_UNROLL(v, 4) sums[v] = add(sums[v], runs.get(v, at));
      return fold_groups(sums, [](Vec<T> a, Vec<T> b) { return add(a, b); });
    });
  }
}

template <class T, class Lane = Sum<T>>
POOLPACK_KERNEL void sum_runs(const Lines& job) {
  using Total = std::conditional_t<Real<Lane>, double, Lane>;
  // That makes 40 roundings of a float at most, and 2,100 of a double.
  constexpr size_t piece = (is<Lane, float> ? 32 : 2048) * 4 * sum_lanes;
  const size_t length = job.length;
  if constexpr (is<T, float>) {
    if (length >= 4 && length <= longest_short_sum) return sum_short_runs<T>(job);
  }
  if (length < sum_lanes && lanes<Lane> > 1)
    return fold_turned<Unsigned<Stored<T>>, Unsigned<Lane>>(job, sum_rows<T>);

  for_each_line<Stored<T>, Lane>(job, [&](size_t, const Stored<T>* run, Lane* output) {
    if (lanes<Lane> == 1 && length < sum_lanes) {
      Vec<Lane> sum = term_at<T>(run, 0);
      for (size_t at = 1; at < length; ++at) sum = add(sum, term_at<T>(run, at));
      return write(output, first(sum));
    }
    Total total = no_sum<Total>;
    for (size_t at = 0; at < length; at += piece)
      total += static_cast<Total>(sum_of_piece<T>(run + at, lesser(length - at, piece)));
    write(output, static_cast<Lane>(total));
  });
}

template <class Lane, class Quotient = std::conditional_t<is<Lane, float>, float, double>>
POOLPACK_KERNEL bool divide_sums(const void* sums, void* quotients, size_t length, size_t count) {
  const Vec<Quotient> divisor = splat(static_cast<Quotient>(count));
  NanAlarm<Quotient> alarm;
  for_each_stretch<Quotient>(length, Tail::exact, [&]<class S>(S stretch) {
    Vec<Quotient> gaps[S::vectors];
    POOLPACK_UNROLL(v, S::vectors) {
      const auto x = divide(stretch.get_widened(static_cast<const Lane*>(sums), v), divisor);
      stretch.put(static_cast<Quotient*>(quotients), v, x);
      gaps[v] = sub(x, x);
    }
    alarm.watch(gaps);
  });
  return !alarm.rang();
}

}  // namespace poolpack::POOLPACK_ISA

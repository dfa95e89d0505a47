// Where each run's first best element is. Unless runs are short, one pass finds the best and
// another looks for it. No lane then carries a counter, so a run may have any length.
#pragma once

#include "kernels/common/locate.hpp"
#include "kernels/folds/best_runs.hpp"
#include "kernels/searches/arg_rows.hpp"

namespace poolpack::POOLPACK_ISA {

/// Writes where each run has its entry of `wanted`.
template <class T>
POOLPACK_KERNEL void locate_each(const Lines& job, const Stored<T>* wanted) {
  for_each_line<Stored<T>, uint32_t>(
      job, [&, length = job.length](size_t line, const Stored<T>* run, uint32_t* position) {
        *position = static_cast<uint32_t>(locate<T>(run, length, wanted + line));
      });
}

/// A rows kernel whose result is the winning tap's number.
template <class T, Order order>
static void winning_taps(const Rows& job) {
  uint32_t numbers[longest_turned_run];
  for (uint32_t t = 0; t < job.taps; ++t) numbers[t] = t;
  alignas(64) Stored<T> values[most_turned_runs];
  Rows race = job;
  race.output = values;
  arg_rows<T, order>(race, {numbers, static_cast<uint32_t*>(job.output), 0, 0, 0, nullptr, 0});
}

#ifndef POOLPACK_SIMD_SCALAR
/// In one pass, for elements of 32 bits: each lane keeps its first best and where that was. Returns
/// false if it may have overlooked a NaN.
template <class T, Order order>
POOLPACK_KERNEL bool race_short_runs(const Lines& job) {
  const size_t length = job.length;
  const size_t head = (length - 1) % 4 + 1;
  const I32 start = bit_and(lane_numbers<T>(), splat(3));
  const I32 second = add(start, splat(static_cast<int32_t>(head)));
  const I32 four = held(splat(4));
  const I32 nowhere = splat(static_cast<int32_t>(length));
  NanAlarm<T> alarm;
  fold_side_by_side<T>(job, [&](ShortRuns<T> runs) {
    Vec<T> best[4];
    I32 where[4] = {start, start, start, start};
    POOLPACK_UNROLL(v, 4) best[v] = runs.get(v, 0);
    alarm.watch(best);
    I32 position = second;
    for (size_t at = head; at < length; at += 4, position = add(position, four)) {
      Vec<T> x[4];
      POOLPACK_UNROLL(v, 4) {
        x[v] = runs.get(v, at);
        const Vec<T> before = best[v];
        best[v] = better<order>(before, x[v]);
        // Comparing bits takes the load off the float units.
        where[v] = select(equal(as<int32_t>(best[v]), as<int32_t>(before)), where[v], position);
      }
      alarm.watch(x);
    }
    const Vec<T> all = fold_groups(best, [](Vec<T> a, Vec<T> b) { return better<order>(a, b); });
    const Vec<T> pairs[] = {zip<0>(all, all), zip<1>(all, all)};
    POOLPACK_UNROLL(v, 4) {
      const Vec<T> own =
          v % 2 == 0 ? zip<0>(pairs[v / 2], pairs[v / 2]) : zip<1>(pairs[v / 2], pairs[v / 2]);
      where[v] = select(equal(best[v], own), where[v], nowhere);
    }
    // Every set has a minimum of 16 bits.
    return fold_groups(
        where, [](I32 a, I32 b) { return as<int32_t>(min(as<int16_t>(a), as<int16_t>(b))); });
  });
  return !alarm.rang();
}
#endif

/// The runs whose best elements are found at once, and then looked for while they are in cache.
inline constexpr size_t most_searched_runs = 256;
inline constexpr size_t searched_bytes = 16 << 10;

/// `Best` is the way to T's extremes.
template <class T, class Best>
static void search_runs(const Lines& job) {
  alignas(64) Stored<T> extremes[most_searched_runs];
  const size_t batch =
      lesser(searched_bytes / sizeof(Stored<T>) / job.length + 1, most_searched_runs);
  for (size_t line = 0; line < job.count; line += batch) {
    const auto* runs = advance<Stored<T>>(job.input, line * job.input_step);
    const size_t count = lesser(batch, job.count - line);
    run_exactly<BestRuns, Best>(
        Lines{runs, job.input_step, extremes, sizeof(Stored<T>), job.length, count});
    locate_each<T>({runs, job.input_step, advance<uint32_t>(job.output, line * job.output_step),
                    job.output_step, job.length, count},
                   extremes);
  }
}

/// A long run goes in pieces, so that only the best of those is read twice.
template <class T, class Best>
static uint32_t search_long_run(const Stored<T>* run, size_t length) {
  constexpr size_t item = sizeof(Stored<T>);
  constexpr size_t most_pieces = 32;
  constexpr size_t least_piece = 32 * lanes<Stored<T>>;
  const size_t piece = (length / most_pieces / least_piece + 1) * least_piece;
  const size_t whole = length / piece;
  const size_t rest = length % piece;
  alignas(64) Stored<T> extremes[most_pieces];
  run_exactly<BestRuns, Best>(Lines{run, piece * item, extremes, item, piece, whole});
  if (rest != 0)
    run_exactly<BestRuns, Best>(Lines{run + whole * piece, 0, extremes + whole, 0, rest, 1});
  uint32_t number = 0;
  uint32_t position = 0;
  search_runs<T, Best>({extremes, 0, &number, 0, whole + (rest != 0 ? 1 : 0), 1});
  locate_each<T>({run + number * piece, 0, &position, 0, number < whole ? piece : rest, 1},
                 extremes + number);
  return static_cast<uint32_t>(number * piece + position);
}

template <class T, class Best>
static void arg_runs(const Lines& job) {
  constexpr size_t width = lanes<Stored<T>>;
  expect<Stored<T>, uint32_t>(job);
#ifndef POOLPACK_SIMD_SCALAR
  if constexpr (sizeof(Stored<T>) == 4 && (Integer<T> || exact_float_compares)) {
    if (job.length > 4 && go_side_by_side<T>(job, 64)) {
      // NaNs tend to be everywhere, so the first few runs are a test.
      Lines head = job;
      head.count = lesser(job.count, 16);
      if (race_short_runs<T, Best::seeks>(head) && race_short_runs<T, Best::seeks>(job)) return;
    }
  }
#endif
  if (width > 1 && job.length < (width < 16 ? 16 : width) && job.count >= width)
    return fold_turned<Unsigned<Stored<T>>, uint32_t>(job, winning_taps<T, Best::seeks>);
  if (job.length < 256 * width) return search_runs<T, Best>(job);
  for_each_line<Stored<T>, uint32_t>(job, [&](size_t, const Stored<T>* run, uint32_t* position) {
    *position = search_long_run<T, Best>(run, job.length);
  });
}

}  // namespace poolpack::POOLPACK_ISA

// Where each run's first best element is: one pass finds the best, and another looks for it. No
// lane carries a counter, so a run may have any length.
#pragma once

#include "kernels/searches/arg_rows.hpp"
#include "kernels/folds/best_runs.hpp"

namespace poolpack::POOLPACK_ISA {

template <Order order, class Alarm>
POOLPACK_INLINE void arg_of_short_runs(const Lines& job, Alarm& alarm) {
  struct Race {
    FloatLeader<float, order> leader;
    /// Counted from the latest element, so that it takes no label to mark a new winner.
    I32 age;

    void challenge(F32 x) { age = select(leader.challenge(x), splat(0), add(age, splat(1))); }
  };
  const I32 last = splat(static_cast<int32_t>(job.length - 1));
  const I32 repeated = splat(static_cast<int32_t>(-job.length % 4));
  fold_short_runs(
      job,
      [&](const F32(&x)[4]) {
        Race race{{}, splat(0)};
        race.leader.start(x[0]);
        POOLPACK_UNROLL(v, 3) race.challenge(x[v + 1]);
        race.age = sub(race.age, repeated);
        alarm.watch(x);
        return race;
      },
      [&](Race& race, const F32(&x)[4]) {
        POOLPACK_UNROLL(v, 4) race.challenge(x[v]);
        alarm.watch(x);
      },
      [&](const Race& race) { return sub(last, race.age); });
}

/// The sign of a zero is of no interest to a search, and a NaN never gets the lead.
template <class T, Order order>
struct NumberBest : PlainBest<T, order> {
  void start(Vec<T> x) { this->best = Real<T> ? better<order>(worst<T, order>(), x) : x; }
};

/// Seeks the best T by `order`, after flipping bits if `Flips`. Floats compare as they are or, if
/// `Lane` is an integer, by keys. Returns false if it may have overlooked a NaN.
template <class T, class Lane, Order order, bool Flips>
POOLPACK_KERNEL bool search_runs(const Lines& job, Bits<Lane> flip) {
  using Best = NumberBest<Lane, order>;
  constexpr size_t width = lanes<Lane>;
  constexpr size_t piece = 64 * width;
  const size_t length = job.length;
  NanAlarm<Lane> alarm;

  const auto key = [flip = splat_bits<Lane>(flip)](Vec<Lane> x) {
    if constexpr (Flips) x = bit_xor(x, flip);
    if constexpr (is_float<T> && !Real<Lane>) x = float_keys<T, Order::max>(x);
    return x;
  };

  // Gathers 64 lanes' matches before it looks at any, so that a short run takes no wrong branch.
  const auto find = [&](const Lane* run, size_t count, Vec<Lane> target) -> size_t {
    const auto matches = [&](Vec<Lane> x) { return lane_bits(equal(key(x), target)); };
    if (count < width)
      return lowest_bit(matches(load_partial(run, count)) | uint64_t{1} << (count - 1));
    const size_t last = count - width;
    size_t start = 0;
    for (; start + 64 < count; start += 64) {
      uint64_t found = 0;
      for (size_t at = 0; at < 64; at += width) found |= matches(load(run + start + at)) << at;
      if (found != 0) return start + lowest_bit(found);
    }
    if (start > last) start = last;
    // The last element stands in for the best of a run of NaNs.
    uint64_t found = (matches(load(run + last)) | uint64_t{1} << (width - 1)) << (last - start);
    for (size_t at = start; at < last; at += width)
      found |= matches(load(run + at)) << (at - start);
    return start + lowest_bit(found);
  };

  const auto search = [&](size_t, const Lane* run, uint32_t* position) {
    // A long run goes in pieces, so that only the best piece is read twice.
    size_t start = 0;
    // Not a scalar: V8 10 on ARM64 can lose half of the alarm when it swaps it with a float.
    auto best = splat(Lane{0});
    size_t at = 0;
    do {
      const size_t count = lesser(length - at, piece);
      const auto rival = splat(first(best_of_run<Best>(run + at, count, alarm, key)));
      if (at == 0 || lane_bits(beats<order>(rival, best)) != 0) {
        best = rival;
        start = at;
      }
    } while ((at += piece) < length);
    const size_t count = lesser(length - start, piece);
    *position = static_cast<uint32_t>(start + find(run + start, count, best));
  };
  if (fold_in_registers<Lane>(job)) {
    if constexpr (is<Lane, float>) arg_of_short_runs<order>(job, alarm);
  } else {
    for_each_line<Lane, uint32_t>(job, search);
  }

  return !alarm.rang();
}

/// A rows kernel whose result is the winning tap's number.
template <class T, Order order>
static void winning_taps(const Rows& job) {
  static constexpr auto counting = [] {
    struct {
      uint32_t tap[detail::short_run_limit];
    } numbers{};
    for (uint32_t t = 0; t < detail::short_run_limit; ++t) numbers.tap[t] = t;
    return numbers;
  }();
  alignas(64) Stored<T> values[run_batch];
  Rows race = job;
  race.output = values;
  arg_rows<T, order>(race, {counting.tap, static_cast<uint32_t*>(job.output), 0, 0, 0, nullptr, 0});
}

/// From so many vectors on, a run is better left to the kernel that only finds extremes.
inline constexpr size_t long_run_vectors = 2048;

/// Finds the extreme of each piece of a run, the first best of those, and then its place.
POOLPACK_KERNEL void search_long_runs(const Lines& job, size_t item, void (*best)(const Lines&),
                                      void (*search)(const Lines&)) {
  constexpr size_t most_pieces = 64;
  const size_t piece = (job.length / most_pieces / 256 + 1) * 256;
  const size_t whole = job.length / piece;
  const size_t rest = job.length % piece;
  for (size_t line = 0; line < job.count; ++line) {
    const auto start_of = [&](size_t number) {
      return advance<std::byte>(job.input, line * job.input_step + number * piece * item);
    };
    alignas(64) std::byte extremes[most_pieces * sizeof(uint64_t)];
    best({start_of(0), piece * item, extremes, item, piece, whole});
    if (rest != 0) best({start_of(whole), 0, extremes + whole * item, 0, rest, 1});
    uint32_t number = 0;
    search({extremes, 0, &number, 0, whole + (rest != 0 ? 1 : 0), 1});
    auto* position = advance<uint32_t>(job.output, line * job.output_step);
    search({start_of(number), 0, position, 0, number < whole ? piece : rest, 1});
    *position += static_cast<uint32_t>(number * piece);
  }
}

/// Where a run has a NaN, writes the position of its first.
template <class T>
POOLPACK_KERNEL void find_nans(const Lines& job) {
  const size_t length = job.length;
  for_each_line<T, uint32_t>(job, [&](size_t, const T* run, uint32_t* position) {
    for (size_t at = 0; at < length; at += lanes<T>) {
      const Vec<T> x = Stretch<T, 1>{at, lesser(length - at, lanes<T>)}.get(run, 0);
      if (!any_nan(x)) continue;
      *position = static_cast<uint32_t>(at + lowest_bit(~lane_bits(equal(x, x))));
      return;
    }
  });
}

/// Returns false if a run may have a NaN.
template <Real T, Order order>
static bool arg_runs_of_numbers(const Lines& job) {
  constexpr bool flips = is<T, double>;
  return search_runs<T, T, flips ? Order::max : order, flips>(job, flip_for<T, order, Signed<T>>);
}

/// `Best` is the way to T's extremes in this order.
template <class T, Order order, class Best>
static void arg_runs(const Lines& job) {
  if (job.length >= long_run_vectors * lanes<Stored<T>>)
    return search_long_runs(job, sizeof(Stored<T>), best_runs<Best>, arg_runs<T, order, Best>);
  constexpr bool as_floats = Real<T> && exact_float_compares;
  // SSE2 has a maximum of bytes only without a sign.
  using Lane = std::conditional_t<sizeof(Stored<T>) == 1, uint8_t, Signed<Stored<T>>>;
  expect<Lane, uint32_t>(job);
  if (fold_as_rows<std::conditional_t<as_floats, T, Lane>, uint32_t>(job, winning_taps<T, order>))
    return;
  if constexpr (as_floats) {
    if (!arg_runs_of_numbers<T, order>(job)) find_nans<T>(job);
  } else {
    search_runs<std::conditional_t<is_float<T>, T, Lane>, Lane, Order::max, true>(
        job, flip_for<T, order, Lane>);
  }
}

}  // namespace poolpack::POOLPACK_ISA

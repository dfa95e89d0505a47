// Wide entries as lanes like any others, for the kernels that take their maxima.
#pragma once

#include "configs/entry_kernels.hpp"
#include "kernels/folds/summing.hpp"

namespace poolpack::POOLPACK_ISA {

/// In this namespace, so that the kernels find the functions below.
struct WideEntry : detail::WideEntry {};

template <>
inline constexpr size_t lanes<WideEntry> = lanes<int64_t>;

template <>
struct Vec<WideEntry> {
  I64 keys;
  I64 tickets;
};

/// From two vectors of entries as they lie in memory to keys and tickets, and back.
inline Vec<WideEntry> zipped(I64 a, I64 b) {
#ifdef POOLPACK_SIMD_SCALAR
  return {a, b};
#else
  return {zip<0>(a, b), zip<1>(a, b)};
#endif
}

inline Vec<WideEntry> load(const WideEntry* from) {
  const auto* words = reinterpret_cast<const int64_t*>(from);
  return zipped(load(words), load(words + lanes<int64_t>));
}

inline void store(WideEntry* to, Vec<WideEntry> v) {
  const auto [a, b] = zipped(v.keys, v.tickets);
  store(reinterpret_cast<int64_t*>(to), a);
  store(reinterpret_cast<int64_t*>(to) + lanes<int64_t>, b);
}

inline Vec<WideEntry> load_partial(const WideEntry* from, size_t count) {
  WideEntry entries[lanes<WideEntry>] = {};
  std::memcpy(entries, from, count * sizeof(WideEntry));
  return load(entries);
}

inline void store_partial(WideEntry* to, Vec<WideEntry> v, size_t count) {
  WideEntry entries[lanes<WideEntry>];
  store(entries, v);
  std::memcpy(to, entries, count * sizeof(WideEntry));
}

template <class Word = int64_t>
struct WideBest {
  using Element = WideEntry;
  static constexpr Order seeks = Order::max;

  Vec<Word> keys;
  Vec<Word> tickets;

  static Vec<WideEntry> identity() { return {splat(top_bit<Word>), splat(top_bit<Word>)}; }

  void start(Vec<WideEntry> x) {
    keys = x.keys;
    tickets = x.tickets;
  }
  void add(Vec<WideEntry> x) {
    const Vec<Word> key = x.keys;
    const Vec<Word> ticket = x.tickets;
    const auto wins = either(greater(key, keys), both(equal(key, keys), greater(ticket, tickets)));
    keys = select(wins, key, keys);
    tickets = select(wins, ticket, tickets);
  }
  [[nodiscard]] Vec<WideEntry> result() const { return {keys, tickets}; }
};

}  // namespace poolpack::POOLPACK_ISA

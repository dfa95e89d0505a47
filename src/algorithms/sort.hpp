// Quickselect and quicksort of distinct entries, greatest first. The standard library's branch on
// each comparison, and so mispredict half of them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

/// For a function that loops over elements. Its helpers are inlined.
#if defined(__GNUC__)
#define POOLPACK_HOT [[gnu::flatten]]
#else
#define POOLPACK_HOT
#endif

namespace poolpack::detail {

/// So few entries are sorted by counting.
inline constexpr size_t sorted_by_counting = 10;

/// Loads several entries before it visits them. A processor that does not let a load overtake a
/// store to an unknown address would else take them strictly one at a time.
template <class Entry, class Visit>
POOLPACK_HOT void for_each_ahead(Entry* at, size_t count, Visit visit) {
  // Wider entries would not fit in registers.
  for (; sizeof(Entry) == sizeof(uint64_t) && count >= 4; count -= 4, at += 4) {
    const Entry ahead[] = {at[0], at[1], at[2], at[3]};
    visit(at, ahead[0]);
    visit(at + 1, ahead[1]);
    visit(at + 2, ahead[2]);
    visit(at + 3, ahead[3]);
  }
  for (; count != 0; --count, ++at) visit(at, *at);
}

/// An entry's place is the number of greater ones.
template <class Entry>
void sort_by_counting(Entry* entries, size_t count) {
  Entry given[sorted_by_counting];
  std::copy_n(entries, count, given);
  for (size_t i = 0; i < count; ++i) {
    size_t place = 0;
    for (size_t j = 0; j < count; ++j) place += given[j] > given[i] ? 1 : 0;
    entries[place] = given[i];
  }
}

/// Puts some entry in its place, with the greater ones before it, and returns that place.
template <class Entry>
size_t split(Entry* entries, size_t count) {
  // The median of three at scattered places, lest sorted or periodic data defeat it.
  const auto scattered = [&](uint32_t factor) {
    return entries + (uint64_t{static_cast<uint32_t>(count) * factor} * count >> 32);
  };
  Entry* a = scattered(0x9E37'79B1);
  Entry* b = scattered(0x85EB'CA6B);
  Entry* c = scattered(0xC2B2'AE35);
  Entry* median = (*a > *b) == (*b > *c) ? b : (*a > *b) == (*a > *c) ? c : a;

  Entry* last = entries + count - 1;
  const Entry pivot = *median;
  *median = *last;
  Entry* border = entries;
  for_each_ahead(entries, count - 1, [&](Entry* at, Entry entry) {
    *at = *border;
    *border = entry;
    border += entry > pivot ? 1 : 0;
  });
  *last = *border;
  *border = pivot;
  return static_cast<size_t>(border - entries);
}

/// Puts in their places the entries that belong from `first` to `last`, both counted.
template <class Entry>
void settle(Entry* begin, Entry* end, const Entry* first, const Entry* last) {
  while (begin <= last && first < end) {
    const auto count = static_cast<size_t>(end - begin);
    if (count <= sorted_by_counting) return sort_by_counting(begin, count);
    Entry* pivot = begin + split(begin, count);
    // Only the shorter side recurses, which bounds the stack.
    if (pivot - begin < end - pivot) {
      settle(begin, pivot, first, last);
      begin = pivot + 1;
    } else {
      settle(pivot + 1, end, first, last);
      end = pivot;
    }
  }
}

template <class Entry>
void settle(std::byte* memory, size_t count, size_t first, size_t last) {
  auto* entries = reinterpret_cast<Entry*>(memory);
  settle(entries, entries + count, entries + first, entries + last);
}

/// Sorts by the `bytes` of `key(entry)`, lowest digit first, through as many spare entries. Equal
/// keys stay in the order that they came in, which is nearly always the right one.
template <class Entry, class Key>
void sort_by_digits(Entry* entries, size_t count, size_t bytes, Key key) {
  constexpr size_t digit_bits = 11;
  constexpr uint32_t bins = 1 << digit_bits;
  Entry* from = entries;
  Entry* to = entries + count;
  for (size_t shift = 0; shift < 8 * bytes; shift += digit_bits, std::swap(from, to)) {
    const auto digit = [=](Entry entry) {
      return static_cast<uint32_t>(key(entry) >> shift) % bins;
    };
    uint32_t next[bins] = {};
    for_each_ahead(from, count, [&](Entry*, Entry entry) { ++next[digit(entry)]; });
    for (uint32_t bin = bins, start = 0; bin-- > 0;) start += std::exchange(next[bin], start);
    for_each_ahead(from, count, [&](Entry*, Entry entry) { to[next[digit(entry)]++] = entry; });
  }
  if (from != entries) std::copy_n(from, count, entries);

  for (size_t i = 1; i < count; ++i) {
    if (entries[i - 1] > entries[i]) continue;
    size_t begin = i;
    while (begin > 0 && key(entries[begin - 1]) == key(entries[i])) --begin;
    while (i < count && key(entries[i]) == key(entries[begin])) ++i;
    settle(entries + begin, entries + i, entries + begin, entries + i);
  }
}

}  // namespace poolpack::detail

// Elements to entries and back. entry_kernels.hpp describes them. One of 8 bytes is a key without a
// sign and 30 bits more, so it is also a double that is neither negative nor NaN.
#pragma once

#include "configs/entry_kernels.hpp"
#include "kernels/folds/summing.hpp"

namespace poolpack::POOLPACK_ISA {

/// Between a T in the low bits of a lane and a key that fills the top ones, greatest for the best.
template <class T>
struct KeyCoder {
  static constexpr int spare_bits = 32 - 8 * sizeof(Stored<T>);
  static constexpr int sign_bits = is_float<T> ? 1 : 0;

  /// Of a float's sign, or of an integer's key.
  I32 flip;

  explicit KeyCoder(Order order) {
    constexpr int32_t sign = is_float<T> || std::is_signed_v<T> ? 0 : INT32_MIN;
    constexpr int32_t reverse = is_float<T> ? INT32_MIN : INT32_MIN >> (31 - spare_bits);
    flip = splat(order == Order::max ? sign : sign ^ reverse);
  }

  [[nodiscard]] I32 key(I32 x) const {
    if constexpr (is_float<T>)
      return shift_left<spare_bits>(float_keys<T, Order::max>(bit_xor(x, flip)));
    else
      return bit_xor(shift_left<spare_bits>(x), flip);
  }

  /// The low bits of `key` are junk. A float takes its sign from the lowest bit of `ticket`.
  [[nodiscard]] I32 element(I32 key, I32 ticket) const {
    if constexpr (is_float<T>) {
      const I32 sign = sign_fill(key);
      const I32 size = sub(bit_xor(shift_right<spare_bits>(key), sign), sign);
      const auto is_nan = greater(size, splat<int32_t>(FloatBits<T>::infinity));
      return bit_or(select(is_nan, splat<int32_t>(FloatBits<T>::quiet_nan), size),
                    shift_right<spare_bits>(shift_left<31>(ticket)));
    } else {
      return shift_right<spare_bits>(bit_xor(key, flip));
    }
  }
};

template <class T, size_t Entry>
POOLPACK_KERNEL bool pack_entries(const detail::Packing& given) {
  using Word = Signed<Stored<T>>;
  constexpr int sign_bits = KeyCoder<T>::sign_bits;
  const detail::Packing job = given;  // A copy, which stores cannot alias.
  const KeyCoder<T> coder(job.order);
  constexpr int label_bits = detail::ticket_bits(Entry, sizeof(Word)) - sign_bits;
  const I32 first_ticket = held(splat((1 << label_bits) - 1));
  // Keys tie just where `ignore` matches.
  const I32 ignored = coder.key(splat<int32_t>(static_cast<Word>(job.ignored)));
  const I32 top = held(splat(INT32_MIN));
  I32 odd_payloads = splat(0);

  for_each_line<Word, int32_t>(job.lines, [&](size_t line, const Word* input, int32_t* entries) {
    const auto* const labels = advance<int32_t>(job.labels, line * job.label_step);
    for_each_stretch<int32_t, false>(job.lines.length, Tail::overlap, [&](auto stretch) {
      const I32 x = stretch.get_widened(input, 0);
      I32 key = coder.key(x);
      I32 ticket = sub(first_ticket, load(labels + stretch.start));
      if constexpr (is_float<T>) {
        ticket = sub(add(ticket, ticket), sign_fill(x));
        const I32 size = bit_and(x, splat<int32_t>(FloatBits<T>::magnitude));
        const I32 is_nan = sign_fill(sub(splat<int32_t>(FloatBits<T>::infinity), size));
        const I32 payload = bit_xor(size, splat<int32_t>(FloatBits<T>::quiet_nan));
        odd_payloads = bit_or(odd_payloads, bit_and(is_nan, payload));
      }
      if (job.ignores) {
        const auto matches = equal(key, ignored);
        key = select(matches, top, key);
        ticket = select(matches, splat(0), ticket);
      }
      if constexpr (Entry == 4) {
        store(entries + stretch.start, bit_or(key, ticket));
      } else {
        store_pairs(entries + 2 * stretch.start, bit_or(shift_left<30>(key), ticket),
                    as<int32_t>(shift_right<2>(as<uint32_t>(bit_xor(key, top)))));
      }
    });
  });
  return lane_bits(equal(odd_payloads, splat(0))) != all_lanes<int32_t>;
}

template <class T, size_t Entry>
POOLPACK_KERNEL void unpack_entries(const detail::Unpacking& given) {
  using Word = Signed<Stored<T>>;
  constexpr int sign_bits = KeyCoder<T>::sign_bits;
  constexpr int32_t ticket_mask = (1 << detail::ticket_bits(Entry, sizeof(Word))) - 1;
  const detail::Unpacking job = given;  // A copy, which stores cannot alias.
  const KeyCoder<T> coder(job.order);
  const I32 nothing = splat<int32_t>(static_cast<Word>(job.nothing));
  const I32 mask = held(splat(ticket_mask));

  for_each_line<int32_t, Word>(job.lines, [&](size_t line, const int32_t* entries, Word* values) {
    auto* const indices = advance<int32_t>(job.indices, line * job.index_step);
    const auto* const offsets = advance<int32_t>(job.offsets, line * job.offset_step);
    const uint32_t base = job.base + static_cast<uint32_t>(line) * job.base_step;
    const I32 last_label = as<int32_t>(splat(base + (ticket_mask >> sign_bits)));
    for_each_stretch<int32_t, false>(job.lines.length, Tail::overlap, [&](auto stretch) {
      I32 low = load(entries + Entry / 4 * stretch.start);
      I32 key = low;
      if constexpr (Entry == 8) {
        const I32 later = load(entries + 2 * stretch.start + lanes<int32_t>);
        const I32 high = odds(low, later);
        low = evens(low, later);
        key = bit_or(shift_left<2>(high), as<int32_t>(shift_right<30>(as<uint32_t>(low))));
        key = bit_xor(key, splat(INT32_MIN));
      }
      const I32 ticket = bit_and(low, mask);
      const auto is_empty = equal(ticket, splat(0));
      const I32 label = sub(last_label, shift_right<sign_bits>(ticket));
      const I32 index = add(label, load(offsets + stretch.start));
      stretch.put(indices, 0, select(is_empty, splat(-1), index));
      stretch.put_narrowed(values, 0, select(is_empty, nothing, coder.element(key, ticket)));
    });
  });
}

}  // namespace poolpack::POOLPACK_ISA

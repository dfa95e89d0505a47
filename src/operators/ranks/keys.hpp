// The keys that ranks are found among; quantile_kernels.hpp describes them.
#pragma once

#include <limits>

#include "configs/quantile_kernels.hpp"
#include "operators/memory/block_ops.hpp"

namespace poolpack::detail {

/// Calls `visit` with a zero of the key that has `item` bytes.
template <class Visit>
auto with_key_of(size_t item, Visit visit) {
  return with_word_of(item, [&]<class Word>(Word) { return visit(std::make_signed_t<Word>{}); });
}

struct Keys {
  Keys(const Call& call, DataType element_type, std::optional<uint64_t> ignored);

  /// Returns false if no element is missing or NaN. It may work in place.
  [[nodiscard]] bool encode(const Block& elements, const Block& keys) const;
  /// Without `has_gaps`, no key is missing or a NaN's.
  void decode(const Block& keys, const Block& elements, bool has_gaps) const;

  template <class Key>
  [[nodiscard]] Key missing() const {
    return static_cast<Key>(coding.missing);
  }
  template <class Key>
  [[nodiscard]] bool is_missing(Key key) const {
    return coding.ignores && key == missing<Key>();
  }
  template <class Key>
  [[nodiscard]] bool is_nan(Key key) const {
    return coding.infinity != 0 && key == std::numeric_limits<Key>::min();
  }

  /// Drops the missing keys of a run, and those whose flag is 0 if there are `flags`. Returns how
  /// many are left, and notes any NaN among them.
  template <class Key>
  size_t drop_gaps(Key* keys, size_t count, const uint8_t* flags, bool& has_nan) const {
    const Keys self = *this;  // A copy, which stores cannot alias.
    size_t left = 0;
    bool found = false;
    for (size_t i = 0; i < count; ++i) {
      const Key key = keys[left] = keys[i];
      const bool stays = !self.is_missing(key) && (flags == nullptr || flags[i] != 0);
      found |= stays && self.is_nan(key);
      left += stays ? 1 : 0;
    }
    has_nan |= found;
    return left;
  }

  DataType type;
  size_t item;
  KeyCoding coding;
  const KeyKernels* kernels;
};

/// Whether a block's contiguous runs are too short for a kernel's vectors.
bool has_short_runs(const Block& block);

}  // namespace poolpack::detail

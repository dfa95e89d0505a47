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
  /// Whether none is missing, a NaN or a -0, so that the processor compares them as it would their
  /// keys.
  [[nodiscard]] bool are_ordinary(const Block& elements) const;
  /// Without `has_gaps`, no key is missing or a NaN's.
  void decode(const Block& keys, const Block& elements, bool has_gaps) const;

  [[nodiscard]] bool ignores_number() const {
    return coding.ignores && (coding.infinity == 0 || coding.blank != coding.quiet_nan);
  }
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
    if (is_float(type) && flags == nullptr) {
      count = kernels->keep(keys, count, {std::numeric_limits<Key>::min(), missing<Key>() - 1});
      has_nan |= count != 0 && is_nan(static_cast<Key>(kernels->range(keys, count).least));
      return count;
    }
    // No branch depends on the keys.
    const Key blank = missing<Key>();
    const unsigned keeps_all = coding.ignores ? 0 : 1;
    size_t left = 0;
    unsigned has_lowest = 0;
    for (size_t i = 0; i < count; ++i) {
      const Key key = keys[left] = keys[i];
      const unsigned stays =
          (keeps_all | unsigned{key != blank}) & (flags != nullptr ? flags[i] : 1U);
      has_lowest |= stays & unsigned{key == std::numeric_limits<Key>::min()};
      left += stays;
    }
    has_nan |= has_lowest != 0 && is_float(type);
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

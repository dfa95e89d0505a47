// The kernels that turn a search for each window's first best element into a plain maximum. Each
// element becomes an entry, whose high bits order as the element does. Its low bits are a ticket
// that falls as its label rises, and after that the sign of a float, which a zero's key lacks.
#pragma once

#include "configs/window_kernels.hpp"

namespace poolpack::detail {

/// An entry with room for any key and any label.
struct WideEntry {
  int64_t key;
  int64_t ticket;
};

/// The bits that an entry of 4 or 8 bytes has for its ticket and sign, beside an element of `item`.
constexpr int ticket_bits(size_t entry, size_t item) {
  return entry == 8 ? 30 : 32 - 8 * static_cast<int>(item);
}

/// The identity, which stands for no element. A wide entry has it twice.
constexpr uint64_t no_entry(size_t entry) {
  return entry == 8 ? 0 : uint64_t{1} << (entry == 4 ? 31 : 63);
}

struct Packing {
  /// From elements to entries, which have `line_slack`.
  Lines lines;
  /// One for each element of a line, with `line_slack`. No ticket may come to 0.
  const uint32_t* labels;
  size_t label_step;
  Order order;
  bool ignores;
  uint64_t ignored;
};

/// The lines' entries and `offsets` have `line_slack`. An index is its entry's label, plus its
/// offset, plus the line's base, and wraps.
struct Unpacking {
  /// From entries to elements.
  Lines lines;
  uint32_t* indices;
  size_t index_step;
  const uint32_t* offsets;
  size_t offset_step;
  uint32_t base;
  uint32_t base_step;
  Order order;
  /// The element for `no_entry`, whose index is -1.
  uint64_t nothing;
};

struct EntryKernels {
  struct Width {
    /// Returns whether there was a NaN whose payload is not the canonical one, and so was lost.
    bool (*pack)(const Packing&) = nullptr;
    void (*unpack)(const Unpacking&) = nullptr;
    /// Null for entries of 4 bytes, which are `int32_t`.
    const PassKernels* max = nullptr;
  };
  /// For entries of 4, 8 and 16 bytes. The first is for elements of up to 2 bytes, and the second
  /// for those of up to 4. The last has only its maximum.
  Width widths[3];
};

}  // namespace poolpack::detail

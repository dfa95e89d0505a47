// Wide entries, for elements of 8 bytes and for labels that no other entry has room for. These are
// as entry_kernels.hpp describes the kernels for the others.
#pragma once

#include <cstdlib>

#include "configs/entry_kernels.hpp"
#include "operators/base/element_bits.hpp"

namespace poolpack::detail {

class WideCoder {
 public:
  WideCoder(DataType type, Order order)
      : type_(type),
        item_(traits_of(type).size),
        order_(order),
        is_float_(is_float(type)),
        nan_key_(nan_key(type)),
        key_of_zero_(static_cast<uint64_t>(key_of(type, 0))) {}

  [[nodiscard]] bool pack(const Packing& job) const {
    const int64_t ignored = key_of(type_, job.ignored);
    bool has_nan = false;
    for_each_element(
        job.lines, item_, sizeof(WideEntry),
        [&](size_t line, size_t i, const std::byte* from, std::byte* to) {
          const uint64_t bits = load_bits(from, item_);
          const int64_t key = key_of(type_, bits);
          const int64_t label = job.labels[line * job.label_step / sizeof(uint32_t) + i];
          const WideEntry entry{ranked(key), (last_label - label) << 1 |
                                                 static_cast<int64_t>(bits >> (8 * item_ - 1))};
          store(to, job.ignores && key == ignored ? WideEntry{INT64_MIN, INT64_MIN} : entry);
          has_nan |= is_nan(key);
        });
    return has_nan;
  }

  void unpack(const Unpacking& job) const {
    for_each_element(
        job.lines, sizeof(WideEntry), item_,
        [&](size_t line, size_t i, const std::byte* from, std::byte* to) {
          const auto entry = load<WideEntry>(from);
          const int64_t key = ranked(entry.key);
          const uint64_t sign = static_cast<uint64_t>(entry.ticket & 1) << (8 * item_ - 1);
          const uint32_t index = static_cast<uint32_t>(last_label - (entry.ticket >> 1)) +
                                 job.base + static_cast<uint32_t>(line) * job.base_step +
                                 job.offsets[line * job.offset_step / sizeof(uint32_t) + i];
          const auto bits = static_cast<uint64_t>(key);
          store_bits(to, item_,
                     entry.ticket < 0 ? job.nothing
                     : is_float_      ? (key < 0 ? 0 - bits : bits) | sign
                                      : bits ^ key_of_zero_);
          job.indices[line * job.index_step / sizeof(uint32_t) + i] =
              entry.ticket < 0 ? UINT32_MAX : index;
        });
  }

 private:
  static constexpr int64_t last_label = UINT32_MAX;

  [[nodiscard]] bool is_nan(int64_t key) const { return is_float_ && key == nan_key_; }

  /// From an element's key to one that is greatest for the best, and back. A NaN always is.
  [[nodiscard]] int64_t ranked(int64_t key) const {
    return order_ == Order::max || is_nan(key) ? key : ~key;
  }

  static void for_each_element(const Lines& lines, size_t from_item, size_t to_item, auto visit) {
    for (size_t line = 0; line < lines.count; ++line) {
      const auto* from = static_cast<const std::byte*>(lines.input) + line * lines.input_step;
      auto* to = static_cast<std::byte*>(lines.output) + line * lines.output_step;
      for (size_t i = 0; i < lines.length; ++i)
        visit(line, i, from + i * from_item, to + i * to_item);
    }
  }

  DataType type_;
  size_t item_;
  Order order_;
  bool is_float_;
  int64_t nan_key_;
  uint64_t key_of_zero_;
};

}  // namespace poolpack::detail

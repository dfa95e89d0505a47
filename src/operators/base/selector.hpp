// The best few elements of many, in order: what top_k and find_peaks share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <span>

#include "algorithms/sort.hpp"
#include "operators/base/element_bits.hpp"

namespace poolpack::detail {

/// How the elements of a type rank: by search_kernels.hpp's keys, flipped so that greater is
/// better.
struct Ranking {
  Ranking(DataType element_type, Order best, std::optional<uint64_t> ignored_element);

  [[nodiscard]] POOLPACK_HOT int64_t key(uint64_t bits) const { return key_of(type, bits) ^ flip; }
  [[nodiscard]] POOLPACK_HOT int64_t key_at(const void* element) const {
    return key(load_bits(element, item));
  }

  [[nodiscard]] bool nans_rank_last() const { return key_of_nan && order == Order::min; }

  /// A bar that every element passes. It is also the key of the worst 64-bit integer.
  static constexpr int64_t no_bar = INT64_MIN;

  DataType type;
  size_t item;
  Order order;
  int32_t flip;
  std::optional<uint64_t> ignored;
  std::optional<int64_t> ignored_key;
  std::optional<int64_t> key_of_nan;
  /// Of the worst and the best number. A NaN's key lies just beyond one of them.
  int64_t worst_key;
  int64_t best_key;
};

/// Keeps the best `limit` of the elements that it is offered, the earlier of two equal ones, in
/// memory that it borrows. They pile up unsorted, and each time the memory is full it drops the
/// worst and raises its bar. So an offer takes constant time on average, whatever the limit.
class Selector {
 public:
  /// The memory for a selector that will be offered `offers` elements at most.
  static int64_t bytes_for(const Ranking& ranking, int64_t limit, int64_t offers);
  /// The same, with the room that it takes to sort many in linear time.
  static int64_t ample_bytes_for(const Ranking& ranking, int64_t limit, int64_t offers);

  /// With less memory than `bytes_for` says, it may overflow.
  Selector(const Ranking& ranking, size_t limit, std::byte* memory, int64_t bytes);

  /// No key below this one could be kept at `position` or later.
  [[nodiscard]] int64_t bar(size_t position) const;
  [[nodiscard]] bool has_bar() const { return worst_.key != least_key_; }
  /// Refuses all keys below this one from now on.
  void raise_bar(int64_t key);

  /// Offers some elements of a run, whose first has the position `origin`. Ignored ones are
  /// refused.
  void offer(const std::byte* run, std::span<const uint32_t> offsets, size_t origin);
  /// Takes over the elements of a selector whose memory follows its own, and that memory.
  void absorb(const Selector& next);

  /// If so, only `taken` is of any use: how many it would have held with memory enough.
  [[nodiscard]] bool overflowed() const { return lost_ != 0; }
  [[nodiscard]] size_t taken() const { return lost_ + count_; }

  /// Drops all but the best `limit`, if it has as many, and sets the bar by the worst of them.
  void prune();
  /// Prunes, and puts the best first.
  void sort();

  struct Element {
    uint32_t position;
    /// In the low end. A NaN's payload is lost.
    uint64_t bits;
    bool is_nan;
  };
  [[nodiscard]] size_t size() const { return count_; }
  [[nodiscard]] POOLPACK_HOT Element operator[](size_t place) const {
    const Rank rank = rank_at(place);
    const int64_t key = rank.key ^ ranking_->flip;
    const uint64_t bits =
        ranking_->key_of_nan
            ? static_cast<uint64_t>(std::abs(key)) | uint64_t{rank.tag & 1}
                                                         << (8 * ranking_->item - 1)
            : static_cast<uint64_t>(key) ^ uint64_t { ranking_->type == DataType::uint64 } << 63;
    return {position_in(rank.tag), bits, rank.key == ranking_->key_of_nan};
  }

 private:
  /// No two are equal, and greater is better. For types of up to 32 bits it packs into a uint64_t.
  struct Rank {
    int64_t key;
    /// The complement of the position, and below it the sign, which a zero's key lacks.
    uint32_t tag;

    bool operator>(const Rank& other) const {
      return key != other.key ? key > other.key : tag > other.tag;
    }
  };

  static uint32_t position_in(uint32_t tag) { return ~tag >> 1; }
  static size_t entry_bytes(const Ranking& ranking) {
    return ranking.item <= sizeof(uint32_t) ? sizeof(uint64_t) : sizeof(Rank);
  }
  [[nodiscard]] bool is_packed() const { return entry_bytes(*ranking_) == sizeof(uint64_t); }
  [[nodiscard]] Rank rank_at(size_t place) const {
    if (!is_packed()) return reinterpret_cast<const Rank*>(entries_)[place];
    const uint64_t entry = reinterpret_cast<const uint64_t*>(entries_)[place];
    return {static_cast<int64_t>(entry >> 32) + least_key_, static_cast<uint32_t>(entry)};
  }
  template <class Entry>
  void append(const std::byte* run, std::span<const uint32_t> offsets, size_t origin);

  const Ranking* ranking_;
  int64_t least_key_;
  size_t limit_;
  std::byte* entries_;
  size_t capacity_;
  size_t count_ = 0;
  size_t lost_ = 0;
  /// Only what is better than this is taken.
  Rank worst_;
};

}  // namespace poolpack::detail

#include "operators/base/selector.hpp"

#include <algorithm>
#include <type_traits>
#include <utility>

#include "configs/assert.hpp"
#include "operators/base/tuning.hpp"

namespace poolpack::detail {

Ranking::Ranking(DataType element_type, Order best, std::optional<uint64_t> ignored_element)
    : type(element_type),
      item(size_of(type)),
      order(best),
      flip(best == Order::max ? 0 : -1),
      ignored(ignored_element),
      worst_key(key(identity_of(type, best))),
      best_key(key(identity_of(type, best == Order::max ? Order::min : Order::max))) {
  if (ignored) ignored_key = key(*ignored);
  if (is_float(type)) key_of_nan = nan_key(type) ^ flip;
}

int64_t Selector::bytes_for(const Ranking& ranking, int64_t limit, int64_t offers) {
  // Half as many again keeps a selector and its result within four times that result.
  const int64_t room = limit + std::max(limit / 2, tuning::least_spare_candidates);
  return std::min(room, offers + 1) * static_cast<int64_t>(entry_bytes(ranking));
}

int64_t Selector::ample_bytes_for(const Ranking& ranking, int64_t limit, int64_t offers) {
  // That is four times a result of bytes and indices.
  const int64_t room = 2 * std::min(limit + limit / 4, offers);
  return std::max(room * static_cast<int64_t>(entry_bytes(ranking)),
                  bytes_for(ranking, limit, offers));
}

Selector::Selector(const Ranking& ranking, size_t limit, std::byte* memory, int64_t bytes)
    : ranking_(&ranking),
      least_key_(ranking.worst_key - (ranking.nans_rank_last() ? 1 : 0)),
      limit_(limit),
      entries_(memory),
      capacity_(static_cast<size_t>(bytes) / entry_bytes(ranking)),
      worst_{least_key_, 0} {}

int64_t Selector::bar(size_t position) const {
  return worst_.key + (position > position_in(worst_.tag) && worst_.key != INT64_MAX ? 1 : 0);
}

void Selector::raise_bar(int64_t key) {
  if (key > worst_.key) worst_ = {key, 0};
}

template <class Entry>
POOLPACK_HOT void Selector::append(const std::byte* run, std::span<const uint32_t> offsets,
                                   size_t origin) {
  // Copies, which stores cannot alias.
  const Ranking ranking = *ranking_;
  const int64_t least = least_key_;
  const auto pack = [=](Rank rank) {
    if constexpr (std::is_same_v<Entry, Rank>)
      return rank;
    else
      return static_cast<uint64_t>(rank.key - least) << 32 | rank.tag;
  };
  auto* entries = reinterpret_cast<Entry*>(entries_);

  while (!offsets.empty()) {
    if (count_ == capacity_) {
      if (capacity_ > limit_)
        prune();
      else
        lost_ += std::exchange(count_, 0);
    }
    const size_t fitting = std::min(offsets.size(), capacity_ - count_);
    const Entry worst = pack(worst_);
    Entry* next = entries + count_;
    for (const uint32_t offset : offsets.first(fitting)) {
      const uint64_t bits = load_bits(run + offset * ranking.item, ranking.item);
      const int64_t key = ranking.key(bits);
      const auto sign = static_cast<uint32_t>(bits >> (8 * ranking.item - 1));
      const Entry entry = pack({key, ~static_cast<uint32_t>(origin + offset) << 1 | sign});
      // What is offered has mostly passed a filter, so this branch is predictable.
      if (entry > worst && key != ranking.ignored_key) *next++ = entry;
    }
    count_ = static_cast<size_t>(next - entries);
    offsets = offsets.subspan(fitting);
  }
}

void Selector::offer(const std::byte* run, std::span<const uint32_t> offsets, size_t origin) {
  if (is_packed())
    append<uint64_t>(run, offsets, origin);
  else
    append<Rank>(run, offsets, origin);
}

void Selector::absorb(const Selector& next) {
  const size_t bytes = entry_bytes(*ranking_);
  POOLPACK_ASSERT(next.entries_ == entries_ + capacity_ * bytes);
  std::memmove(entries_ + count_ * bytes, next.entries_, next.count_ * bytes);
  count_ += next.count_;
  capacity_ += next.capacity_;
}

void Selector::prune() {
  if (count_ < limit_) return;
  if (is_packed())
    settle<uint64_t>(entries_, count_, limit_ - 1, limit_ - 1);
  else
    settle<Rank>(entries_, count_, limit_ - 1, limit_ - 1);
  count_ = limit_;
  worst_ = rank_at(limit_ - 1);
}

void Selector::sort() {
  if (count_ == 0) return;
  const size_t kept = std::min(count_, limit_);
  if (kept < tuning::least_sorted_by_digits * ranking_->item || 2 * kept > capacity_) {
    if (is_packed())
      settle<uint64_t>(entries_, count_, 0, kept - 1);
    else
      settle<Rank>(entries_, count_, 0, kept - 1);
  } else {
    if (2 * count_ > capacity_) prune();
    const auto least = static_cast<uint64_t>(least_key_);
    if (is_packed())
      sort_by_digits(reinterpret_cast<uint64_t*>(entries_), count_, ranking_->item,
                     [](uint64_t entry) { return entry >> 32; });
    else
      sort_by_digits(reinterpret_cast<Rank*>(entries_), count_, ranking_->item,
                     [least](Rank rank) { return static_cast<uint64_t>(rank.key) - least; });
  }
  count_ = kept;
}

}  // namespace poolpack::detail

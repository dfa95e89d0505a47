// From the keys that a method has picked to the results of a quantile.
#pragma once

#include "operators/memory/conversion.hpp"
#include "operators/memory/plan.hpp"
#include "operators/ranks/keys.hpp"

namespace poolpack::detail {

/// The keys that some quantiles lie between. Where there is no result both are the missing key, and
/// with a NaN both are its key.
struct Picks {
  Block lower;
  /// With the same steps. It is not read where the two ranks cannot differ.
  std::byte* upper;
  /// Unsigned integers of any width. Without them every window has `count` elements, and a result
  /// that is no NaN.
  std::optional<Block> counts;
  uint32_t count;
};

class QuantileWriter {
 public:
  /// It will be given at most `most` results at once.
  QuantileWriter(Plan& plan, const Keys& keys, const Quantile& quantile, DataType result,
                 int64_t most);

  [[nodiscard]] const Quantile& quantile() const { return quantile_; }
  /// Whether `upper` would be read.
  [[nodiscard]] bool interpolates(bool has_counts, uint32_t count) const;

  void write(const Task& task, const Picks& picks, const Block& output) const;

 private:
  void write_runs(const Task& task, const Picks& picks, const Block& output) const;
  [[nodiscard]] Block doubles_of(const Task& task, const Block& picked, const Slot& room) const;
  void write_fractions(const Picks& picks, double* fractions) const;

  Keys keys_;
  Quantile quantile_;
  DataType result_;
  /// For a median in the input's type, if the lanes can give it.
  void (*midpoints_)(const Lines&, size_t, const KeyCoding&) = nullptr;
  BlendJob blend_{};
  int64_t piece_;
  Slot elements_;
  Slot lower_;
  Slot upper_;
  Slot fractions_;
  Slot results_;
};

/// Room for the picks of a method that gives them one by one, in row-major order.
class PickedKeys {
 public:
  PickedKeys(Plan& plan, size_t item, int64_t most)
      : item_(item),
        lower_(plan.reserve(most, item)),
        upper_(plan.reserve(most, item)),
        counts_(plan.reserve(most, sizeof(uint32_t))) {}

  template <class Key>
  [[nodiscard]] SlidingResults<Key> arrays(const Task& task) const {
    return {task.array<Key>(lower_), task.array<Key>(upper_), task.array<uint32_t>(counts_)};
  }
  /// Without `has_gaps`, the counts are not read.
  [[nodiscard]] Picks picks(const Task& task, const Box& box, bool has_gaps, int64_t taps) const {
    Picks all{task[lower_].block(item_, box), task[upper_].data, {}, static_cast<uint32_t>(taps)};
    if (has_gaps) all.counts = task[counts_].block(sizeof(uint32_t), box);
    return all;
  }

 private:
  size_t item_;
  Slot lower_;
  Slot upper_;
  Slot counts_;
};

}  // namespace poolpack::detail

// Maxima and minima. Ignored elements are replaced with the identity. So a window has no element
// left only if its result is the identity, and that settles it unless the identity is data too.
#include "operators/pooling/pool_job.hpp"
#include "operators/windows/folder.hpp"
#include "operators/windows/footprint_folder.hpp"

namespace poolpack::detail {
namespace {

class ExtremesPlan : public PoolPlan {
 protected:
  ExtremesPlan(const Call& call, const PoolJob& job, Order order)
      : PoolPlan(call, job),
        fold_(Fold::best(call, type_, order)),
        identity_(identity_of(type_, order)) {}

  void stage(const Call& call, const Grid& tiles, const Box& chunk) {
    PoolPlan::stage(call, tiles, chunk);
    if (!ignored_) return;
    copy_ = reserve(chunk.volume(), fold_.item());
    marks_ = reserve(tiles.largest().volume(), fold_.item());
    flags_ = reserve(tiles.largest().volume());
  }

  virtual void fold(const Task& task, ReadTerms read, const Block& results) const = 0;

  Fold fold_;

 private:
  void write(const Task& task, const Block& results) const override {
    const Call& call = task.call();
    Replaced met{.any = ignored_ == identity_, .ambiguous = false};
    const auto read = [&](const Box& box) {
      const Block elements = input_.read(task, box);
      if (!ignored_ || ignored_ == identity_) return elements;
      const Block copy = task[copy_].block(elements.item, box);
      const Replaced some = replace_block(call, type_, elements, copy, *ignored_, identity_);
      met = {met.any || some.any, met.ambiguous || some.ambiguous};
      return copy;
    };
    fold(task, read, results);
    if (!met.any) return clamp(call, results);
    if (!met.ambiguous && !clamps()) {
      replace_block(call, type_, results, results, identity_, *ignored_);
      return;
    }

    const Block marks = task[marks_].block(results.item, results.box);
    const bool may_be_empty = replace_block(call, type_, results, marks, identity_, identity_).any;
    clamp(call, results);
    if (!may_be_empty) return;
    if (met.ambiguous) mark_inhabited(task, marks);
    presence_block(call, type_, marks, marks, identity_);
    flag_block(call, marks, task.array<uint8_t>(flags_));
    blank_block(call, results, task.array<uint8_t>(flags_), *ignored_);
  }

  /// Folds the tile again, with 1 for every element that takes part.
  void mark_inhabited(const Task& task, const Block& marks) const {
    const auto read = [&](const Box& box) {
      const Block copy = task[copy_].block(marks.item, box);
      presence_block(task.call(), type_, input_.read(task, box), copy, *ignored_);
      if (identity_ != 0) replace_block(task.call(), type_, copy, copy, 0, identity_);
      return copy;
    };
    fold(task, read, marks);
  }

  uint64_t identity_;
  Slot copy_;
  Slot marks_;
  Slot flags_;
};

class BoxExtremesPlan final : public ExtremesPlan {
 public:
  BoxExtremesPlan(const Call& call, const PoolJob& job, Order order)
      : ExtremesPlan(call, job, order),
        tiling_(call, job.geometry, needs()),
        folder_(call, *this, tiling_, fold_, spacing()) {
    stage(call, tiling_.tiles, tiling_.largest_chunk());
  }

 private:
  [[nodiscard]] TileNeeds needs() const {
    const size_t item = fold_.item();
    const size_t copies =
        (input_.is_staged() ? 1 : 0) + (ignored_ ? 1 : 0) + (fold_.keys != nullptr ? 1 : 0);
    return {item, item, copies * item, ignored_ ? 2 * item + 1 : item,
            copies != 0 || is_staged() || clamps()};
  }

  void fold(const Task& task, ReadTerms read, const Block& results) const override {
    folder_.run(task, read, results);
  }

  Tiling tiling_;
  Folder folder_;
};

class FootprintExtremesPlan final : public ExtremesPlan {
 public:
  FootprintExtremesPlan(const Call& call, const PoolJob& job, Order order, const TapSet& taps)
      : ExtremesPlan(call, job, order), folder_(call, *this, taps, fold_, type_) {
    stage(call, folder_.tiles(), folder_.largest_chunk());
  }

 private:
  void fold(const Task& task, ReadTerms read, const Block& results) const override {
    folder_.run(task, read, results);
  }

  FootprintFolder folder_;
};

}  // namespace

Status pool_extremes(const Call& call, const PoolJob& job, Order order) {
  return plan_and_run<BoxExtremesPlan>(call, job, order);
}

Status pool_extremes(const Call& call, const PoolJob& job, Order order, const TapSet& taps) {
  return plan_and_run<FootprintExtremesPlan>(call, job, order, taps);
}

}  // namespace poolpack::detail

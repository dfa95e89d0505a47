// Maxima and minima. Ignored elements are replaced with the identity. So a window has no element
// left only if its result is the identity, and that settles it unless the identity is data too.
#include "operators/pooling/pool_job.hpp"
#include "operators/windows/census.hpp"

namespace poolpack::detail {
namespace {

class ExtremesPlan final : public PoolPlan {
 public:
  ExtremesPlan(const Call& call, const PoolJob& job, Order order)
      : PoolPlan(call, job),
        fold_(Fold::best(call, type_, order)),
        identity_(identity_of(type_, order)),
        tiling_(tile(call, job)),
        folder_(call, *this, tiling_, fold_, type_, spacing()) {
    const Box chunk = tiling_.largest_chunk();
    const int64_t outputs = tiling_.tiles().largest().volume();
    stage(call, tiling_.tiles(), chunk);
    if (job.needs_census()) {
      census_.emplace(call, *this, tiling_, type_, *ignored_, inside_.most() <= INT16_MAX);
    } else if (ignored_) {
      copy_ = reserve(chunk.volume(), fold_.item());
      marks_ = reserve(outputs, fold_.item());
      flags_ = reserve(outputs);
    }
  }

 private:
  [[nodiscard]] WindowTiling tile(const Call& call, const PoolJob& job) const {
    const size_t item = fold_.item();
    if (taps_) {
      return job.needs_census() ? FootprintTiling::for_sums(*taps_, std::max<size_t>(item, 2))
                                : FootprintTiling::for_extremes(*taps_, item);
    }
    const size_t copies =
        (input_.is_staged() ? 1 : 0) + (ignored_ ? 1 : 0) + (fold_.keys != nullptr ? 1 : 0);
    const TileNeeds needs{item, item, copies * item, ignored_ ? 2 * item + 1 : item,
                          copies != 0 || is_staged() || clamps()};
    return Tiling(call, job.geometry, job.needs_census() ? Census::adding_to(needs) : needs);
  }

  void write(const Task& task, const Block& results) const override {
    if (census_) return write_with_census(task, results);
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
    folder_.run(task, read, results);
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
    folder_.run(task, read, marks);
  }

  void write_with_census(const Task& task, const Block& results) const {
    Census::Tile tile;
    const auto read = [&](const Box& box) { return input_.read(task, box); };
    folder_.run(
        task, [&](const Box& box) { return census_->sift(task, tile, read(box), identity_); },
        results);
    clamp(task.call(), results);
    if (!tile.has_ignored) return;
    const Block counts = census_->count(task, tile, read, results.box);
    blank_block(task.call(), results, census_->flag(task, counts, *min_count_), no_result_);
  }

  Fold fold_;
  uint64_t identity_;
  WindowTiling tiling_;
  WindowFolder folder_;
  std::optional<Census> census_;
  Slot copy_;
  Slot marks_;
  Slot flags_;
};

}  // namespace

Status pool_extremes(const Call& call, const PoolJob& job, Order order) {
  return plan_and_run<ExtremesPlan>(call, job, order);
}

}  // namespace poolpack::detail

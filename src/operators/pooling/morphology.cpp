// Opening and closing. The tiles are those of the second step. What it would read is made by the
// first step there and then, in a buffer that stays in the cache, and the halo that a tile shares
// with the one before is kept.
#include "operators/base/built.hpp"
#include "operators/memory/block_ops.hpp"
#include "operators/pooling/morphology_step.hpp"
#include "operators/windows/footprint.hpp"
#include "poolpack/pooling.hpp"

namespace poolpack {
namespace {

using namespace detail;

/// The windows of one step.
struct MorphologyWindows {
  /// Only if the input is not empty.
  [[nodiscard]] Geometry geometry() const {
    return footprint.taps() != nullptr ? spatial.geometry() : spatial.geometry().simplified();
  }

  /// Whether each has a tap at its output's own position.
  [[nodiscard]] bool are_centred() const {
    const Geometry all = geometry();
    Box centre{axes::count, {}};
    for (size_t axis = 0; axis < axes::count; ++axis) {
      const Window& window = all[axis];
      if (window.before % window.dilation != 0) return false;
      centre[axis] = {window.before / window.dilation, window.before / window.dilation + 1};
    }
    return footprint.taps() == nullptr || footprint.taps()->has_any_in(centre);
  }

  Spatial spatial;
  FootprintTaps footprint;
};

struct MorphologyJob {
  const ConstTensor& input;
  const Tensor& output;
  /// The first step's.
  Order order;
  const MorphologyWindows& first;
  const MorphologyWindows& second;
  std::optional<uint64_t> ignored;
};

class MorphologyPlan final : public Plan {
 public:
  MorphologyPlan(const Call& call, const MorphologyJob& job)
      : type_(job.input.type),
        ignored_(job.ignored),
        may_lack_elements_(ignored_ && !job.first.are_centred()),
        input_(call, job.input, job.first.geometry().inputs()),
        output_(call, job.output, job.first.geometry().outputs()),
        second_(call, *this,
                {type_, job.order == Order::max ? Order::min : Order::max, job.second.geometry(),
                 job.second.footprint.taps(), output_.spacing(),
                 ignored_ && input_.is_staged() ? 2U : 1U, may_lack_elements_ ? 2U : 1U,
                 job.second.geometry().outputs()}),
        first_(
            call, *this,
            {type_, job.order, job.first.geometry(), job.first.footprint.taps(), input_.spacing(),
             (input_.is_staged() ? 1U : 0U) + (ignored_ ? 1U : 0U), 0, second_.largest_chunk()}),
        middle_steps_(Block::dense(nullptr, input_.item(), second_.largest_chunk()).steps),
        middle_(reserve(second_.largest_chunk().volume(), input_.item())) {
    const Box tile = second_.tiles().largest();
    Box chunk = first_.largest_chunk();
    if (ignored_) {
      cleaned_ = reserve(chunk.volume(), input_.item());
      chunk = std::ranges::max({chunk, first_.tiles().largest(), second_.largest_chunk(), tile}, {},
                               &Box::volume);
    }
    if (may_lack_elements_) marks_ = reserve(tile.volume(), input_.item());
    input_.stage(*this, chunk);
    output_.stage(*this, tile);
    share_out(call, second_.tiles().count());
  }

 private:
  /// What one thread carries from a tile to the next. A box of rank 0 contains no other.
  struct Held {
    Block input{};
    Block middle{};
    bool has_met_ignored = false;
  };

  Status run(const Task& first) const override {
    const Grid& tiles = second_.tiles();
    first.for_each_range(tiles.count(), [&](const Task& task, size_t begin, size_t end) {
      Held held;
      tiles.for_each(begin, end, [&](const Box& tile) {
        const Block results = output_.open(task, tile);
        second_.fold(task, [&](const Box& box) { return make_middle(task, held, box); }, results);
        if (may_lack_elements_) blank_empty_windows(task, held, results);
        if (held.has_met_ignored || may_lack_elements_)
          overlay(task, read(task, held, tile), *ignored_, results, *ignored_);
        output_.close(task, results);
      });
    });
    return {};
  }

  Block read(const Task& task, Held& held, const Box& box) const {
    if (!held.input.box.contains(box)) held.input = input_.read(task, box);
    return held.input.part(box);
  }

  /// Gives the first step's results, with the second's identity where the input is ignored.
  Block make_middle(const Task& task, Held& held, const Box& wanted) const {
    const Box box = first_.foldable(wanted, first_.tiles().whole);
    const Block middle{task[middle_].data, input_.item(), box, middle_steps_};
    const auto make = [&](const Box& part) {
      Grid pieces{part, {}};
      for (size_t axis = 0; axis < axes::count; ++axis)
        pieces.cell[axis] = balanced(part[axis].size(), first_.tiles().cell[axis]);
      pieces.for_each([&](const Box& piece) {
        fold_first(task, held, middle.part(first_.foldable(piece, box)));
      });
    };

    if (const Box kept = box.within(held.middle.box); can_move(kept, held.middle.box, box)) {
      note_path("halo kept");
      copy_block(held.middle.part(kept), middle.part(kept));
      for_each_margin(box, kept, make);
    } else {
      make(box);
    }
    held.middle = middle;
    return middle.part(wanted);
  }

  /// Whether some positions lie apart in two boxes that share a buffer.
  static bool can_move(const Box& kept, const Box& from, const Box& to) {
    for (size_t axis = 0; axis < axes::count && !kept.empty(); ++axis) {
      if (to[axis].begin - from[axis].begin >= kept[axis].size()) return true;
    }
    return false;
  }

  void fold_first(const Task& task, Held& held, const Block& results) const {
    const uint64_t identity = first_.identity();
    held.has_met_ignored |= ignored_ == identity;
    const auto terms = [&](const Box& box) {
      const Block elements = held.input = input_.read(task, box);
      if (!ignored_ || ignored_ == identity) return elements;
      const Block cleaned = task[cleaned_].block(elements.item, box);
      held.has_met_ignored |=
          replace_block(task.call(), type_, elements, cleaned, *ignored_, identity).any;
      return cleaned;
    };
    first_.fold(task, terms, results);
    if (held.has_met_ignored || may_lack_elements_)
      overlay(task, read(task, held, results.box), *ignored_, results, second_.identity());
  }

  /// An element that is not ignored lies in the first window of every tap of its second one. So
  /// that has no element only if those taps are all ignored, which one more fold tells.
  void blank_empty_windows(const Task& task, Held& held, const Block& results) const {
    note_path("morphology off centre");
    held.middle = {};
    const auto presence = [&](const Box& box) {
      const Block terms{task[middle_].data, results.item, box, middle_steps_};
      fill_block(task.call(), terms, first_.identity());
      overlay(task, read(task, held, box), *ignored_, terms, second_.identity());
      return terms;
    };
    const Block marks = task[marks_].block(results.item, results.box);
    second_.fold(task, presence, marks);
    overlay(task, marks, second_.identity(), results, *ignored_);
  }

  /// Writes `bits` over `target` wherever `source` matches.
  void overlay(const Task& task, const Block& source, uint64_t match, const Block& target,
               uint64_t bits) const {
    const auto kernel = task.call().kernels<ElementKernels>(type_).overlay;
    for_lines(source, target, [&](const Lines& lines) { kernel(lines, match, bits); });
  }

  DataType type_;
  std::optional<uint64_t> ignored_;
  bool may_lack_elements_;
  TensorAccess input_;
  TensorAccess output_;
  MorphologyStep second_;
  MorphologyStep first_;
  Steps middle_steps_;
  Slot middle_;
  Slot cleaned_;
  Slot marks_;
};

PoolOptions pool_of_step(const MorphologyOptions& options, Padding::Rule padding) {
  return {.window = options.window,
          .dilations = options.dilations,
          .padding = padding,
          .layout = options.layout,
          .footprint = options.footprint};
}

Status run_morphology(const char* name, Order order, const ConstTensor& input,
                      const MorphologyOptions& options, const Tensor& output,
                      const Context& context) {
  Call call(name, context);
  const PoolOptions pool = pool_of_step(options, Padding::same);
  const PoolOptions mirrored = pool_of_step(options, Padding::same_lower);
  MorphologyWindows first;
  MorphologyWindows second;
  POOLPACK_TRY(find_windows(call, input.shape, pool, first.spatial));
  POOLPACK_TRY(find_windows(call, input.shape, mirrored, second.spatial));
  const Slices slices = first.spatial.slices();
  POOLPACK_TRY(check_input(call, "the input", input, value_types, slices));
  POOLPACK_TRY(check_output(call, "the output", output, input.type, input.shape, {&input}, slices));
  POOLPACK_TRY(call.start());
  POOLPACK_TRY(first.footprint.read(call, first.spatial, pool, output));
  POOLPACK_TRY(second.footprint.read(call, second.spatial, mirrored, output, true));
  if (element_count(input.shape) == 0) return {};
  return plan_and_run<MorphologyPlan>(
      call,
      MorphologyJob{input, output, order, first, second, ignored_bits(input.type, options.ignore)});
}

}  // namespace

Status morphology_shape(const Shape& input, const MorphologyOptions& options, Shape& output) {
  Spatial spatial;
  POOLPACK_TRY(
      find_windows(Call("morphology_shape"), input, pool_of_step(options, Padding::same), spatial));
  output = input;
  return {};
}

Status opening(const ConstTensor& input, const MorphologyOptions& options, const Tensor& output,
               const Context& context) {
  POOLPACK_REQUIRE_BUILT(opening);
  return run_morphology("opening", Order::min, input, options, output, context);
}

Status closing(const ConstTensor& input, const MorphologyOptions& options, const Tensor& output,
               const Context& context) {
  POOLPACK_REQUIRE_BUILT(closing);
  return run_morphology("closing", Order::max, input, options, output, context);
}

}  // namespace poolpack

#include "operators/base/built.hpp"
#include "operators/base/checks.hpp"
#include "operators/filling/painter.hpp"
#include "operators/memory/bordered_access.hpp"
#include "poolpack/filling.hpp"

namespace poolpack {
namespace {

using namespace detail;

Status find_padded(const Call& call, const Shape& input, const PadOptions& options, Shape& output) {
  POOLPACK_TRY(check_shape(call, "the input", input));
  if (options.padding.overflowed())
    return call.value_error("padding has more than {} entries", {max_rank});
  POOLPACK_TRY(check_count(call, "padding", options.padding.size(), input.size(), "axis"));
  POOLPACK_TRY(check_border(call, options.border));
  Shape shape = input;
  for (size_t axis = 0; axis < input.size(); ++axis) {
    const Pad& pad = options.padding[axis];
    POOLPACK_TRY(check_range(call, "padding", {pad.before, pad.after}, 0));
    shape[axis] += pad.before + pad.after;
    if (options.border != Border::none && input[axis] == 0 && shape[axis] != 0)
      return call.value_error("border cannot extend axis {}, which is empty", {axis});
  }
  POOLPACK_TRY(check_shape(call, "the result", shape));
  output = shape;
  return {};
}

class PadPlan final : public Plan {
 public:
  PadPlan(const Call& call, const ConstTensor& input, const PadOptions& options,
          const Tensor& output)
      : kernels_(call.moves()),
        padding_(options.padding),
        inside_(shifted(whole_box(input.shape), 1)),
        tiles_(Grid::of_at_most(
            cache_budget(tuning::tile_bytes) / static_cast<int64_t>(size_of(input.type)),
            whole_box(output.shape))),
        input_(call, *this, input, whole_box(input.shape),
               tiles_.largest().within(whole_box(input.shape))),
        output_(call, *this, output, tiles_.whole, tiles_.largest()),
        painter_(call, *this, options.value, input.type, tiles_.whole.volume()) {
    share_out(call, tiles_.count());
  }

 private:
  Status run(const Task& lead) const override {
    lead.for_each_tile(tiles_, [this](const Task& task, const Box& tile) { pad_tile(task, tile); });
    return {};
  }

  void pad_tile(const Task& task, const Box& tile) const {
    const Block block = output_.open(task, tile);
    const Box copied = tile.within(inside_);
    // Margins between short runs cost more to paint one by one than the whole tile does.
    if (copied.empty() || has_short_runs(tile, copied, block.item))
      painter_.paint(block);
    else
      for_each_margin(tile, copied, [&](const Box& margin) { painter_.paint(block.part(margin)); });
    if (!copied.empty()) {
      const bool owns_gaps = block.is_dense();
      for_long_lines(input_.read(task, shifted(copied, -1)), block.part(copied), [&](Lines lines) {
        lines.length *= block.item;
        // The gaps in any other block may be another tile's, or not the output's at all.
        const size_t done = owns_gaps ? kernels_.spread(lines) : 0;
        lines.input = static_cast<const std::byte*>(lines.input) + done * lines.input_step;
        lines.output = static_cast<std::byte*>(lines.output) + done * lines.output_step;
        lines.count -= done;
        copy_lines(lines);
      });
    }
    output_.close(task, block);
  }

  static bool has_short_runs(const Box& tile, const Box& copied, size_t item) {
    auto bytes = static_cast<int64_t>(item);
    for (size_t axis = tile.rank; axis-- > 0;) {
      bytes *= copied[axis].size();
      if (copied[axis] != tile[axis]) return bytes <= cache_line;
    }
    return false;
  }

  /// From the input's positions to the output's, or back for a sign of -1.
  [[nodiscard]] Box shifted(Box box, int64_t sign) const {
    for (size_t axis = 0; axis < padding_.size(); ++axis) {
      const int64_t shift = sign * padding_[axis].before;
      box[axis] = {box[axis].begin + shift, box[axis].end + shift};
    }
    return box;
  }

  const MoveKernels& kernels_;
  List<Pad> padding_;
  Box inside_;
  Grid tiles_;
  TensorAccess input_;
  TensorAccess output_;
  Painter painter_;
};

class BorderPlan final : public Plan {
 public:
  BorderPlan(const Call& call, const ConstTensor& input, const PadOptions& options,
             const Tensor& output)
      : tiles_(Grid::of_at_most(
            cache_budget(tuning::tile_bytes) / static_cast<int64_t>(size_of(input.type)),
            placed(output.shape, {}))),
        input_(call, input, placed(input.shape, options.padding), options.border),
        output_(call, *this, output, tiles_.whole, tiles_.largest()) {
    share_out(call, tiles_.count());
  }

 private:
  /// With a last axis of one element, which has no border.
  static Box placed(const Shape& shape, const List<Pad>& padding) {
    Box box{shape.size() + 1, {}};
    for (size_t axis = 0; axis < shape.size(); ++axis) {
      const int64_t before = padding.empty() ? 0 : padding[axis].before;
      box[axis] = {before, before + shape[axis]};
    }
    box[shape.size()].end = 1;
    return box;
  }

  Status run(const Task& lead) const override {
    lead.for_each_tile(tiles_, [this](const Task& task, const Box& tile) {
      const Block block = output_.open(task, tile);
      input_.copy_to(task, block);
      output_.close(task, block);
    });
    return {};
  }

  Grid tiles_;
  BorderedAccess input_;
  TensorAccess output_;
};

}  // namespace

Status pad_shape(const Shape& input, const PadOptions& options, Shape& output) {
  return find_padded(Call("pad_shape"), input, options, output);
}

Status pad(const ConstTensor& input, const PadOptions& options, const Tensor& output,
           const Context& context) {
  POOLPACK_REQUIRE_BUILT(pad);
  Call call("pad", context);
  Shape shape;
  POOLPACK_TRY(check_input(call, "the input", input, value_types));
  POOLPACK_TRY(find_padded(call, input.shape, options, shape));
  const bool has_border = options.border != Border::none;
  if (has_border && (options.value.number != 0 || !options.value.colour.empty()))
    return call.type_error("value does not go with a border; give one of them");
  POOLPACK_TRY(check_fill_value(call, options.value, input.type, shape));
  POOLPACK_TRY(check_output(call, "the output", output, input.type, shape, {&input}));
  POOLPACK_TRY(call.start());
  if (element_count(shape) == 0) return {};
  if (has_border) return plan_and_run<BorderPlan>(call, input, options, output);
  return plan_and_run<PadPlan>(call, input, options, output);
}

}  // namespace poolpack

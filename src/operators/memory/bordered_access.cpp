#include "operators/memory/bordered_access.hpp"

#include "operators/memory/block_ops.hpp"

namespace poolpack::detail {
namespace {

Block slice(const Block& block, size_t axis, const Range& range) {
  Box box = block.box;
  box[axis] = range;
  return block.part(box);
}

/// The same elements, with an axis running backwards.
Block flipped(const Block& block, size_t axis) {
  Block last = slice(block, axis, {block.box[axis].end - 1, block.box[axis].end});
  last.box = block.box;
  last.steps[axis] = 0 - last.steps[axis];
  return last;
}

void reverse(const Block& block, size_t axis) {
  const Range all = block.box[axis];
  const Range half{all.begin, all.begin + all.size() / 2};
  if (half.empty()) return;
  const auto swap = [&]<class Word>(Word, const Lines& lines) {
    for (size_t line = 0; line < lines.count; ++line) {
      auto* const a = static_cast<std::byte*>(const_cast<void*>(lines.input)) +
                      static_cast<ptrdiff_t>(line * lines.input_step);
      auto* const b =
          static_cast<std::byte*>(lines.output) + static_cast<ptrdiff_t>(line * lines.output_step);
      for (size_t at = 0; at < lines.length * sizeof(Word); at += sizeof(Word)) {
        const Word word = load<Word>(a + at);
        store(a + at, load<Word>(b + at));
        store(b + at, word);
      }
    }
  };
  for_long_lines(
      slice(flipped(block, axis), axis, half), slice(block, axis, half),
      [&](const Lines& lines) { with_word_of(block.item, [&](auto word) { swap(word, lines); }); });
}

}  // namespace

Status check_border(const Call& call, Border border) {
  if (border <= Border::wrap) return {};
  return call.value_error("border must be none, edge, symmetric, mirror or wrap");
}

BorderedAccess::BorderedAccess(const Call& call, const ConstTensor& tensor, const Box& inside,
                               Border border, Spacing loosest)
    : inside_(inside), border_(border), tensor_(call, tensor, unshifted(inside), loosest) {}

void BorderedAccess::stage(Plan& plan, const Box& largest) {
  tensor_.stage(plan, largest);
  if (border_ == Border::none) return;
  staging_ = tensor_.is_staged() ? tensor_.staging() : plan.reserve(largest.volume(), item());
}

Box BorderedAccess::unshifted(Box box) const {
  for (size_t axis = 0; axis < box.rank; ++axis)
    box[axis] = {box[axis].begin - inside_[axis].begin, box[axis].end - inside_[axis].begin};
  return box;
}

Block BorderedAccess::read(const Task& task, const Box& box) const {
  if (border_ == Border::none) return tensor_.read(task, box);
  if (inside_.contains(box)) {
    Block block = tensor_.read(task, unshifted(box));
    block.box = box;
    return block;
  }
  note_path("border");
  const Block block = task[staging_].block(item(), box);
  copy_to(task, block);
  return block;
}

int64_t BorderedAccess::period(size_t axis) const {
  const int64_t length = inside_[axis].size();
  if (border_ == Border::edge || length == 1) return 1;
  if (border_ == Border::wrap) return length;
  return border_ == Border::symmetric ? 2 * length : 2 * length - 2;
}

// The longest image at the start of some positions, which lie in one margin.
BorderedAccess::Image BorderedAccess::image_at(size_t axis, const Range& positions) const {
  const Range inside = inside_[axis];
  const int64_t repeat = period(axis);
  if (repeat == 1) {
    const int64_t nearest = std::clamp(positions.begin, inside.begin, inside.end - 1);
    return {{nearest, nearest + 1}, false};
  }
  const int64_t phase = ((positions.begin - inside.begin) % repeat + repeat) % repeat;
  if (phase < inside.size()) {
    const int64_t first = inside.begin + phase;
    return {{first, std::min(first + positions.size(), inside.end)}, false};
  }
  const int64_t end = inside.begin + repeat - phase + (border_ == Border::mirror ? 1 : 0);
  return {{end - std::min(positions.size(), repeat - phase), end}, true};
}

void BorderedAccess::fill_from(size_t axis, const Task& task, const Block& block) const {
  if (inside_.contains(block.box)) {
    Block placed = block;
    placed.box = unshifted(block.box);
    if (tensor_.is_staged()) return tensor_.load(task, placed);
    return copy_long_lines(tensor_.read(task, placed.box), placed);
  }
  const Range all = block.box[axis];
  const Range inside = inside_[axis];
  if (const Range core = all.within(inside); !core.empty())
    fill_from(axis + 1, task, slice(block, axis, core));
  fill_margin(axis, task, block, {all.begin, std::min(all.end, inside.begin)});
  fill_margin(axis, task, block, {std::max(all.begin, inside.end), all.end});
}

// One period comes from the block's own core where that has it, and else from the tensor. The rest
// is made by doubling.
void BorderedAccess::fill_margin(size_t axis, const Task& task, const Block& block,
                                 const Range& margin) const {
  int64_t at = margin.begin;
  for (const int64_t end = std::min(margin.end, at + period(axis)); at < end;) {
    const auto [source, is_reversed] = image_at(axis, {at, end});
    Block part = slice(block, axis, {at, at + source.size()});
    at += source.size();
    if (source.within(block.box[axis]) == source) {
      const Block original = slice(block, axis, source);
      copy_long_lines(is_reversed ? flipped(original, axis) : original, part);
      continue;
    }
    part.box[axis] = source;
    fill_from(axis + 1, task, part);
    if (is_reversed) reverse(part, axis);
  }
  while (at < margin.end) {
    const int64_t count = std::min(at - margin.begin, margin.end - at);
    copy_long_lines(slice(block, axis, {margin.begin, margin.begin + count}),
                    slice(block, axis, {at, at + count}));
    at += count;
  }
}

}  // namespace poolpack::detail

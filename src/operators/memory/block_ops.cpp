#include "operators/memory/block_ops.hpp"

#include <bit>
#include <cstring>

namespace poolpack::detail {
namespace {

Lines lines_of(const LineBatch& batch, const Block& input, const Block& output) {
  return {input.data + static_cast<ptrdiff_t>(batch.offset[0]),
          batch.step[0],
          output.data + batch.offset[1],
          batch.step[1],
          batch.length,
          batch.lines};
}

}  // namespace

void for_lines(const Block& input, const Block& output, FunctionRef<void(const Lines&)> visit) {
  StridedLoop(output.box, {&input.steps, &output.steps}).for_each([&](const LineBatch& batch) {
    visit(lines_of(batch, input, output));
  });
}

void for_long_lines(Block input, Block output, FunctionRef<void(const Lines&)> visit) {
  Box& box = output.box;
  size_t outer = box.rank;
  // Takes the axes that continue from these steps in both blocks, and counts their positions.
  const auto take_axes = [&](size_t input_step, size_t output_step) {
    size_t count = 1;
    for (; outer > 0; count *= static_cast<size_t>(box[--outer].size())) {
      const bool continues = input.steps[outer - 1] == count * input_step &&
                             output.steps[outer - 1] == count * output_step;
      if (!continues && box[outer - 1].size() != 1) break;
    }
    return count;
  };
  take_axes(input.item, output.item);
  if (outer > 1) {
    const size_t nearest = outer - 1;
    const size_t lines = take_axes(input.steps[nearest], output.steps[nearest]);
    size_t longest = 0;
    for (size_t axis = 1; axis < outer; ++axis)
      longest = box[axis].size() > box[longest].size() ? axis : longest;
    if (lines < std::min(static_cast<size_t>(box[longest].size()), tuning::long_line)) {
      std::swap(box[longest], box[nearest]);
      std::swap(input.steps[longest], input.steps[nearest]);
      std::swap(output.steps[longest], output.steps[nearest]);
    }
  }
  for_lines(input, output, visit);
}

void scale_block(const Block& input, const Block& output, double factor) {
  const auto scale = [&]<class T>(T by) {
    for_each_pair<T, T>(input, output, [by](T x, T& scaled) { scaled = x * by; });
  };
  input.item == sizeof(float) ? scale(static_cast<float>(factor)) : scale(factor);
}

void fill_lines(const Call& call, const Lines& lines, size_t item, uint64_t bits) {
  call.moves().fill({nullptr, 0, lines.output, lines.output_step, lines.length * item, lines.count},
                    pattern_of(item, bits));
}

void fill_block(const Call& call, const Block& block, uint64_t bits) {
  for_lines(block, block, [&](const Lines& lines) { fill_lines(call, lines, block.item, bits); });
}

void copy_lines(const Lines& lines) {
  const size_t bytes = lines.length;
  const auto* from = static_cast<const std::byte*>(lines.input);
  auto* to = static_cast<std::byte*>(lines.output);
  const auto for_each_line = [=, count = lines.count, from_step = lines.input_step,
                              to_step = lines.output_step](auto copy) {
    for (size_t line = 0; line < count; ++line) {
      copy(to + static_cast<ptrdiff_t>(line * to_step),
           from + static_cast<ptrdiff_t>(line * from_step));
    }
  };
  // One move, or two that overlap, take a pixel in less time than a call of memcpy does.
  const auto copy_with = [&]<class Word>(Word) {
    if (bytes == sizeof(Word))
      return for_each_line([](std::byte* a, const std::byte* b) { store(a, load<Word>(b)); });
    for_each_line([last = bytes - sizeof(Word)](std::byte* a, const std::byte* b) {
      store(a, load<Word>(b));
      store(a + last, load<Word>(b + last));
    });
  };
  if (bytes <= short_copy_bytes)
    return with_word_of(std::min<size_t>(std::bit_floor(bytes), 8), copy_with);
  if (bytes <= tuning::looped_copy_bytes) {
    return for_each_line([last = bytes - short_copy_bytes](std::byte* a, const std::byte* b) {
      for (size_t at = 0; at < last; at += short_copy_bytes)
        std::memcpy(a + at, b + at, short_copy_bytes);
      std::memcpy(a + last, b + last, short_copy_bytes);
    });
  }
  for_each_line([bytes](std::byte* a, const std::byte* b) { std::memcpy(a, b, bytes); });
}

void copy_block(const Block& input, const Block& output) {
  for_lines(input, output, [&](Lines lines) {
    lines.length *= input.item;
    copy_lines(lines);
  });
}

void copy_long_lines(const Block& input, const Block& output) {
  for_long_lines(input, output, [&](Lines lines) {
    lines.length *= input.item;
    copy_lines(lines);
  });
}

Replaced replace_block(const Call& call, DataType type, const Block& input, const Block& output,
                       uint64_t ignored, uint64_t substitute) {
  Replaced all{};
  for_lines(input, output, [&](const Lines& lines) {
    const Replaced some = call.kernels<ElementKernels>(type).replace(lines, ignored, substitute);
    all = {all.any || some.any, all.ambiguous || some.ambiguous};
  });
  return all;
}

void presence_block(const Call& call, DataType type, const Block& input, const Block& output,
                    uint64_t ignored) {
  for_lines(input, output, [&](const Lines& lines) {
    call.kernels<ElementKernels>(type).presence(lines, ignored);
  });
}

void flag_block(const Call& call, const Block& entries, uint8_t* flags) {
  for_lines(entries, Block::dense(flags, 1, entries.box),
            call.moves().masks[std::countr_zero(entries.item)].flag);
}

void blank_block(const Call& call, const Block& block, const uint8_t* flags, uint64_t bits) {
  const auto blank = call.moves().masks[std::countr_zero(block.item)].blank;
  for_lines(block, block, [&](const Lines& lines) {
    for (size_t line = 0; line < lines.count; ++line, flags += lines.length) {
      std::byte* run = static_cast<std::byte*>(lines.output) + line * lines.output_step;
      blank({run, block.item, run, block.item, 1, lines.length}, flags, bits);
    }
  });
}

void gather_block(const MoveKernels& kernels, const Block& input, const Block& output) {
  Box pixels = output.box;
  const size_t size = static_cast<size_t>(pixels[--pixels.rank].size()) * output.item;
  StridedLoop(pixels, {&input.steps, &output.steps}, StridedLoop::Run::strided)
      .for_each([&](const LineBatch& batch) {
        kernels.gather(lines_of(batch, input, output), size,
                       batch.length == 1 ? size : batch.unit[0]);
      });
}

}  // namespace poolpack::detail

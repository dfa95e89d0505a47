#include "operators/memory/block_ops.hpp"

#include <bit>
#include <cstring>

#include "operators/base/element_bits.hpp"

namespace poolpack::detail {
namespace {

Lines lines_of(const LineBatch& batch, const Block& input, const Block& output) {
  return {input.data + batch.offset[0],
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

void fill_lines(const Call& call, const Lines& lines, size_t item, uint64_t bits) {
  call.kernels().fill(
      {nullptr, 0, lines.output, lines.output_step, lines.length * item, lines.count},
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
    size_t line = 0;
    do {
      copy(to + static_cast<ptrdiff_t>(line * to_step),
           from + static_cast<ptrdiff_t>(line * from_step));
    } while (++line != count);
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
  if (bytes <= 16) return with_word_of(std::min<size_t>(std::bit_floor(bytes), 8), copy_with);
  for_each_line([bytes](std::byte* a, const std::byte* b) { std::memcpy(a, b, bytes); });
}

void copy_block(const Block& input, const Block& output) {
  for_lines(input, output, [&](Lines lines) {
    lines.length *= input.item;
    copy_lines(lines);
  });
}

Replaced replace_block(const Call& call, DataType type, const Block& input, const Block& output,
                       uint64_t ignored, uint64_t substitute) {
  Replaced all{};
  for_lines(input, output, [&](const Lines& lines) {
    const Replaced some = call.kernels(type).replace(lines, ignored, substitute);
    all = {all.any || some.any, all.ambiguous || some.ambiguous};
  });
  return all;
}

void presence_block(const Call& call, DataType type, const Block& input, const Block& output,
                    uint64_t ignored) {
  for_lines(input, output,
            [&](const Lines& lines) { call.kernels(type).presence(lines, ignored); });
}

bool is_plain_block(const Call& call, DataType type, const Block& block) {
  bool plain = true;
  for_lines(block, block,
            [&](const Lines& lines) { plain = plain && call.kernels(type).is_plain(lines); });
  return plain;
}

Block widen_block(const Kernels& kernels, const Block& halves, const Buffer& buffer) {
  const Block floats = buffer.block(sizeof(float), halves.box);
  // A sum of one tap only converts.
  const FoldKernels& sum = kernels.types[DataType::float16].sum;
  for_lines(halves, floats, [&](const Lines& lines) {
    sum.rows({&lines.input, 1, 0, lines.input_step, lines.output, lines.output_step, lines.length,
              lines.count, false});
  });
  return floats;
}

void gather_block(const Kernels& kernels, const Block& input, const Block& output) {
  Box pixels = output.box;
  const size_t size = static_cast<size_t>(pixels[--pixels.rank].size()) * output.item;
  StridedLoop(pixels, {&input.steps, &output.steps}, StridedLoop::Run::strided)
      .for_each([&](const LineBatch& batch) {
        kernels.gather(lines_of(batch, input, output), size,
                       batch.length == 1 ? size : batch.unit[0]);
      });
}

}  // namespace poolpack::detail

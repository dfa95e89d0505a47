#include "operators/sweep.hpp"

#include <cstring>

#include "operators/element.hpp"

namespace poolpack::detail {

Sweep::Sweep(const Box& box, std::initializer_list<const Steps*> operands, Run run) {
  const size_t last = operands.size() - 1;
  loops_[0] = loops_[1] = {1, {}};
  for (size_t axis = box.rank; axis-- > 0;) {
    Loop loop{static_cast<size_t>(box[axis].size()), {}};
    const bool innermost = axis + 1 == box.rank && run != Run::none;
    if (loop.count == 1 && !innermost) continue;

    Loop& inner = loops_[depth_ - 1];
    bool continues = depth_ > 1 || run != Run::none;
    for (size_t i = 0; i <= last; ++i) {
      loop.step[i] = (*operands.begin()[i])[axis];
      continues = continues && loop.step[i] == inner.step[i] * inner.count;
    }
    if (innermost ||
        (run == Run::strided && inner.count == 1 && loop.step[last] == inner.step[last])) {
      inner = loop;
    } else if (continues) {
      inner.count *= loop.count;
    } else {
      loops_[depth_++] = loop;
    }
  }
}

void Sweep::for_each(FunctionRef<void(const Slab&)> visit) const {
  Slab slab{loops_[0].count, loops_[1].count, {}, loops_[0].step, loops_[1].step};
  std::array<size_t, max_axes + 1> done{};
  for (;;) {
    visit(slab);
    size_t level = 2;
    for (; level < depth_ && ++done[level] == loops_[level].count; ++level) {
      for (size_t i = 0; i < max_operands; ++i)
        slab.offset[i] -= loops_[level].step[i] * (done[level] - 1);
      done[level] = 0;
    }
    if (level >= depth_) return;
    for (size_t i = 0; i < max_operands; ++i) slab.offset[i] += loops_[level].step[i];
  }
}

namespace {

Lines lines_of(const Slab& slab, const Block& input, const Block& output) {
  return {input.data + slab.offset[0],
          slab.step[0],
          output.data + slab.offset[1],
          slab.step[1],
          slab.length,
          slab.lines};
}

}  // namespace

void for_lines(const Block& input, const Block& output, FunctionRef<void(const Lines&)> visit) {
  Sweep(output.box, {&input.steps, &output.steps}).for_each([&](const Slab& slab) {
    visit(lines_of(slab, input, output));
  });
}

void fill_block(const Backend& backend, const Block& block, uint32_t bits) {
  const uint32_t pattern = pattern_of(block.item, bits);
  for_lines(block, block, [&](const Lines& lines) {
    backend.fill.kernel(lines.count, lines.length * block.item, lines.output, lines.output_step,
                        pattern);
  });
}

void copy_block(const Block& input, const Block& output) {
  for_lines(input, output, [&](const Lines& lines) {
    const size_t bytes = lines.length * input.item;
    const auto* from = static_cast<const std::byte*>(lines.input);
    auto* to = static_cast<std::byte*>(lines.output);
    // Two overlapping moves take a pixel in less time than a call of memcpy does.
    const auto copy_with = [&]<class Word>(Word) {
      for (size_t line = 0; line < lines.count; ++line) {
        for (const size_t at : {size_t{0}, bytes - sizeof(Word)}) {
          store(to + line * lines.output_step + at,
                load<Word>(from + line * lines.input_step + at));
        }
      }
    };
    if (bytes == 1) return copy_with(uint8_t{});
    if (bytes <= 4) return copy_with(uint16_t{});
    if (bytes <= 8) return copy_with(uint32_t{});
    if (bytes <= 16) return copy_with(uint64_t{});
    for (size_t line = 0; line < lines.count; ++line)
      std::memcpy(to + line * lines.output_step, from + line * lines.input_step, bytes);
  });
}

Block widen_block(const Kernels& kernels, const Block& halves, std::byte* buffer) {
  const Block floats = Block::dense(buffer, 4, halves.box);
  // A sum of one tap only converts.
  const FoldKernels& sum = kernels.types[static_cast<size_t>(DataType::float16)].sum;
  for_lines(halves, floats, [&](const Lines& lines) {
    sum.rows({&lines.input, 1, 0, lines.input_step, lines.output, lines.output_step, lines.length,
              lines.count, false});
  });
  return floats;
}

void gather_block(const Kernels& kernels, const Block& input, const Block& output) {
  Box pixels = output.box;
  const size_t size = static_cast<size_t>(pixels[--pixels.rank].size()) * output.item;
  Sweep(pixels, {&input.steps, &output.steps}, Sweep::Run::strided).for_each([&](const Slab& slab) {
    kernels.gather(lines_of(slab, input, output), size, slab.length == 1 ? size : slab.unit[0]);
  });
}

}  // namespace poolpack::detail

// Element-wise work on whole blocks.
#pragma once

#include "operators/base/call.hpp"
#include "operators/base/element_bits.hpp"
#include "operators/memory/strided_loop.hpp"

namespace poolpack::detail {

/// Walks two blocks of the same size side by side.
void for_lines(const Block& input, const Block& output, FunctionRef<void(const Lines&)> visit);
/// Like `for_lines`, but with the longest outer axis as the lines, should the nearest be short: a
/// batch costs as much as dozens of short runs.
void for_long_lines(Block input, Block output, FunctionRef<void(const Lines&)> visit);

/// Calls `visit(a, b)` with each pair of their elements, of which it may change the second.
template <class A, class B>
void for_each_pair(const Block& a, const Block& b, auto visit) {
  for_lines(a, b, [&](const Lines lines) {
    for (size_t line = 0; line < lines.count; ++line) {
      const auto* from = static_cast<const std::byte*>(lines.input) + line * lines.input_step;
      auto* to = static_cast<std::byte*>(lines.output) + line * lines.output_step;
      for (size_t i = 0; i < lines.length; ++i)
        visit(load<A>(from + i * sizeof(A)), reinterpret_cast<B*>(to)[i]);
    }
  });
}

/// Copies a block of `float32` or `float64`, times a factor.
void scale_block(const Block& input, const Block& output, double factor);

/// Fills the output of some lines, with an element of `item` bytes.
void fill_lines(const Call& call, const Lines& lines, size_t item, uint64_t bits);
void fill_block(const Call& call, const Block& block, uint64_t bits);
/// The lines' `length` counts bytes. Up to `short_copy_bytes`, a line is two moves of a word.
void copy_lines(const Lines& lines);
inline constexpr size_t short_copy_bytes = 2 * sizeof(uint64_t);
void copy_block(const Block& input, const Block& output);
/// The same by `for_long_lines`. A step may be negative, and so wrap.
void copy_long_lines(const Block& input, const Block& output);

/// Copies a block, with a substitute for each element that matches `ignored`.
Replaced replace_block(const Call& call, DataType type, const Block& input, const Block& output,
                       uint64_t ignored, uint64_t substitute);
/// Writes 0 for each element that matches `ignored`, and 1 for the others.
void presence_block(const Call& call, DataType type, const Block& input, const Block& output,
                    uint64_t ignored);

/// Writes a flag for each element of a block, in row-major order: 0 if all its bits are, else 1.
void flag_block(const Call& call, const Block& entries, uint8_t* flags);
/// Writes `bits` over each element of a block whose flag is not set.
void blank_block(const Call& call, const Block& block, const uint8_t* flags, uint64_t bits);

/// Copies pixels that lie apart into a dense block, which has `gather_slack` bytes to spare. A
/// pixel is the last axis.
void gather_block(const MoveKernels& kernels, const Block& input, const Block& output);

}  // namespace poolpack::detail

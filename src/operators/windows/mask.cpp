#include "operators/windows/mask.hpp"

#include "operators/memory/block_ops.hpp"

namespace poolpack::detail {
namespace {

/// The mask's share of a box: its first two axes.
Box mask_box(Box box) {
  box.rank = 2;
  return box;
}

}  // namespace

void flag_block(const Call& call, const Block& entries, uint8_t* flags) {
  for_lines(entries, Block::dense(flags, 1, entries.box),
            [&](const Lines& lines) { mask_kernels_of(call, entries.item).flag(lines); });
}

void blank_block(const Call& call, const Block& block, const uint8_t* flags, uint64_t bits) {
  for_lines(block, block, [&](const Lines& lines) {
    for (size_t line = 0; line < lines.count; ++line, flags += lines.length) {
      std::byte* run = static_cast<std::byte*>(lines.output) + line * lines.output_step;
      mask_kernels_of(call, block.item)
          .blank({run, block.item, run, block.item, 1, lines.length}, flags, bits);
    }
  });
}

const uint8_t* read_flags(const Call& call, const ConstTensor& mask, Scratch& scratch) {
  const auto count = static_cast<int64_t>(element_count(mask.shape));
  const Grid pieces{Box::of(1, {count}), {std::min(count, call.scaled(tuning::run_bytes))}};
  auto* flags = scratch.take<uint8_t>(count);
  const TensorAccess entries(call, mask, pieces.whole, Box::of(1, pieces.cell), scratch);
  if (scratch.failed()) return nullptr;
  pieces.for_each(
      [&](const Box& piece) { flag_block(call, entries.read(piece), flags + piece[0].begin); });
  return flags;
}

MaskReader::MaskReader(const Call& call, const WindowJob& job, const Box& largest, Scratch& scratch)
    : call_(call),
      mask_(call, *job.mask, mask_box(job.geometry.inputs()), mask_box(largest), scratch),
      flags_(scratch.take<uint8_t>(mask_box(largest).volume())),
      counts_(scratch.take<int32_t>(largest[0].size())),
      chunk_counts_(scratch.take<int32_t>(largest[0].size())),
      copy_(scratch.buffer(largest.volume(), size_of(job.input.type))) {}

void MaskReader::start(const Box& tile) { std::fill_n(counts_, tile[0].size(), 0); }

bool MaskReader::read(Box& chunk) {
  flag_block(call_, mask_.read(mask_box(chunk)), flags_);
  const auto rows = static_cast<size_t>(chunk[0].size());
  const auto length = static_cast<size_t>(chunk[1].size());
  call_.kernels(DataType::uint8)
      .sum.runs({flags_, length, chunk_counts_, sizeof(int32_t), length, rows});
  int32_t set = 0;
  for (size_t row = 0; row < rows; ++row) {
    counts_[row] += chunk_counts_[row];
    set += chunk_counts_[row];
  }
  if (set == 0) return false;

  chunk_flags_ = flags_;
  if (rows == 1) {
    // Attention masks are mostly a run of ones, then zeros.
    for (; *chunk_flags_ == 0; ++chunk_flags_) ++chunk[1].begin;
    while (chunk_flags_[chunk[1].size() - 1] == 0) --chunk[1].end;
  }
  if (set == mask_box(chunk).volume()) chunk_flags_ = nullptr;
  return true;
}

Block MaskReader::blanked(const Block& block, uint64_t blank) const {
  if (chunk_flags_ == nullptr) return block;
  const Block copy = copy_.block(block.item, block.box);
  const Block flags = Block::dense(nullptr, 1, mask_box(block.box));
  const auto channels = static_cast<size_t>(block.box[2].size());
  StridedLoop(flags.box, {&block.steps, &flags.steps}, StridedLoop::Run::none)
      .for_each([&](const LineBatch& pixels) {
        const size_t first = pixels.offset[1];
        mask_kernels_of(call_, block.item)
            .blank({block.data + pixels.offset[0], pixels.step[0],
                    copy.data + first * copy.steps[1], copy.steps[1], channels, pixels.lines},
                   chunk_flags_ + first, blank);
      });
  return copy;
}

}  // namespace poolpack::detail

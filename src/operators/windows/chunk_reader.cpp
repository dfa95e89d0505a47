#include "operators/windows/chunk_reader.hpp"

#include "operators/memory/block_ops.hpp"

namespace poolpack::detail {
namespace {

/// The mask's share of a box: its first two axes.
Box mask_box(Box box) {
  box.rank = 2;
  return box;
}

}  // namespace

ChunkReader::ChunkReader(const Call& call, const WindowJob& job, const Tiling& tiling,
                         uint64_t blank, Scratch& scratch)
    : call_(call),
      job_(job),
      tiling_(tiling),
      blank_(blank),
      input_(call, job.input, job.geometry.inputs(), tiling.chunk, scratch) {
  if (job.mask == nullptr) return;
  const Box largest = mask_box(tiling.chunk);
  mask_.emplace(call, *job.mask, mask_box(job.geometry.inputs()), largest, scratch);
  flags_ = scratch.take<uint8_t>(largest.volume());
  tap_counts_ = scratch.take<int32_t>(largest[0].size());
  // A staged chunk is a copy already.
  copy_ = input_.is_staged() ? input_.staging()
                             : scratch.buffer(tiling.chunk.volume(), size_of(job.input.type));
}

bool ChunkReader::for_each_chunk(const Box& tile,
                                 FunctionRef<void(const Block&, bool)> visit) const {
  if (mask_) std::fill_n(tap_counts_, tile[0].size(), 0);
  bool first = true;
  tiling_.for_each_chunk(job_.geometry, tile, [&](Box box) {
    const uint8_t* flags = nullptr;
    if (mask_ && !read_mask(box, flags)) return;
    const Block block = input_.read(box);
    visit(flags != nullptr ? blanked(block, flags) : block, first);
    first = false;
  });
  return !first;
}

bool ChunkReader::read_mask(Box& box, const uint8_t*& flags) const {
  const Block mask = mask_->read(mask_box(box));
  const auto rows = static_cast<size_t>(box[0].size());
  const auto length = static_cast<size_t>(box[1].size());
  int64_t set = 0;
  for (size_t row = 0; row < rows; ++row) {
    int32_t count = 0;
    for (size_t i = 0; i < length; ++i) {
      const std::byte* entry = mask.data + row * mask.steps[0] + i * mask.item;
      const bool kept = load_bits(entry, mask.item) != 0;
      count += flags_[row * length + i] = kept ? 1 : 0;
    }
    tap_counts_[row] += count;
    set += count;
  }
  if (set == 0) return false;

  flags = flags_;
  if (rows == 1) {
    // Attention masks are mostly a run of ones, then zeros.
    for (; *flags == 0; ++flags) ++box[1].begin;
    while (flags[box[1].size() - 1] == 0) --box[1].end;
  }
  if (set == mask_box(box).volume()) flags = nullptr;
  return true;
}

Block ChunkReader::blanked(const Block& block, const uint8_t* flags) const {
  const Block copy = copy_.block(block.item, block.box);
  if (copy.data != block.data) copy_block(block, copy);
  const size_t bytes = copy.steps[1];
  const auto count = static_cast<size_t>(mask_box(block.box).volume());
  for (size_t i = 0; i < count; ++i) {
    std::byte* row = copy.data + i * bytes;
    if (bytes == block.item) {
      // Without a branch, which a mask of single elements would mispredict.
      const uint64_t keep = uint64_t{0} - flags[i];
      store_bits(row, bytes, (load_bits(row, bytes) & keep) | (blank_ & ~keep));
    } else if (flags[i] == 0) {
      fill_lines(call_, {row, 0, row, 0, bytes / block.item, 1}, block.item, blank_);
    }
  }
  return copy;
}

}  // namespace poolpack::detail

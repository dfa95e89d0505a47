#include "operators/windows/chunk_reader.hpp"

namespace poolpack::detail {

ChunkReader::ChunkReader(const Call& call, const WindowJob& job, const Tiling& tiling,
                         uint64_t blank, Scratch& scratch)
    : job_(job),
      tiling_(tiling),
      blank_(blank),
      input_(call, job.input, job.geometry.inputs(), tiling.chunk, scratch) {
  if (job.mask != nullptr) mask_.emplace(call, job, tiling.chunk, scratch);
}

bool ChunkReader::for_each_chunk(const Box& tile, FunctionRef<void(const Block&, bool)> visit,
                                 const Share& share) const {
  if (mask_) mask_->start(tile);
  bool first = true;
  const auto read = [&](Box box) {
    if (mask_ && !mask_->read(box)) return;
    const Block block = input_.read(box);
    visit(mask_ ? mask_->blanked(block, blank_) : block, first);
    first = false;
  };
  tiling_.for_each_chunk(job_.geometry, tile, read, share);
  return !first;
}

}  // namespace poolpack::detail

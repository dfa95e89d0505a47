// A mask's entries may be of any integer type. They are read as flags: bytes of 0 or 1.
#pragma once

#include <bit>

#include "operators/windows/drivers.hpp"

namespace poolpack::detail {

inline const MaskKernels& mask_kernels_of(const Call& call, size_t item) {
  return call.kernels().masks[std::countr_zero(item)];
}

/// Writes a flag for each element of a block, in row-major order: 0 if all its bits are.
void flag_block(const Call& call, const Block& entries, uint8_t* flags);

/// Writes `bits` over each element of a block whose flag is not set.
void blank_block(const Call& call, const Block& block, const uint8_t* flags, uint64_t bits);

/// The flags of a whole mask, unless `scratch` has failed.
const uint8_t* read_flags(const Call& call, const ConstTensor& mask, Scratch& scratch);

/// Applies the mask of a reduction, which spans the first two of three axes, chunk by chunk.
class MaskReader {
 public:
  /// `largest` is the largest chunk.
  MaskReader(const Call& call, const WindowJob& job, const Box& largest, Scratch& scratch);

  void start(const Box& tile);
  /// Narrows a chunk towards the entries that are set, and returns false if none is.
  bool read(Box& chunk);
  /// The elements of the chunk just read, with `blank` for those that are left out.
  [[nodiscard]] Block blanked(const Block& block, uint64_t blank) const;

  /// How many entries were set in the tile so far, for each position of its first axis.
  [[nodiscard]] const int32_t* tap_counts() const { return counts_; }

 private:
  const Call& call_;
  TensorAccess mask_;
  uint8_t* flags_;
  int32_t* counts_;
  int32_t* chunk_counts_;
  Buffer copy_;
  /// Those of the narrowed chunk, or null if all are set.
  const uint8_t* chunk_flags_ = nullptr;
};

}  // namespace poolpack::detail

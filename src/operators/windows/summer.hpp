#pragma once

#include "operators/fold/runner.hpp"
#include "operators/windows/chunk_reader.hpp"
#include "operators/windows/totals.hpp"

namespace poolpack::detail {

/// A task's means to sum the windows of a tile.
class Summer {
 public:
  Summer(const Call& call, const SumJob& job, Scratch& scratch);

  /// For a job that is `in_one_go`. Writes a tile's results, clamped, unless float32 is not enough
  /// for its sums.
  [[nodiscard]] bool try_in_one_go(const Block& output) const;
  /// Adds the chunks of a tile, or a share of them.
  void add_tile(const Box& tile, const Tally& tally, const Share& share = {}) const;

 private:
  /// Visits the chunks of a tile, with halves widened.
  void for_each_chunk(const Box& tile, FunctionRef<void(const Block&)> visit,
                      const Share& share = {}) const;

  /// These return false if float32 is not enough.
  [[nodiscard]] bool write_norms(const Block& chunk, const Block& output) const;
  [[nodiscard]] bool write_averages(const Block& chunk, const Block& output) const;
  /// Divides the sums of `zeroed`, a chunk without its ignored elements, by how many are left.
  [[nodiscard]] bool write_sparse_averages(const Block& chunk, const Block& zeroed,
                                           const Block& output) const;

  [[nodiscard]] bool has_ignored_average(const Block& output) const;
  /// Moves each integer average that equals `ignore` by one: toward the exact one, or else up.
  void step_off_ignored(const Block& sums, const Block& counts, const Block& output) const;
  /// Sums, for each output, how many of its elements are not ignored.
  void count_present(const Block& chunk, const Block& counts) const;
  void add_chunk(const Block& chunk, const Box& outputs, const Totals& totals) const;
  [[nodiscard]] Block scaled(const Block& chunk, double factor) const;
  /// Moves the sums whose magnitudes, as bits, lie in [low, high] to the totals, as they come out
  /// at another scale.
  void redo_scaled(const Block& chunk, double factor, uint32_t low, uint32_t high,
                   const Block& sums, const Totals& totals) const;
  [[nodiscard]] bool has_magnitude(const Block& floats, uint32_t low, uint32_t high) const;
  [[nodiscard]] bool may_overflow(const Block& chunk) const;
  [[nodiscard]] bool may_underflow(const Block& chunk) const;

  const Call& call_;
  const SumJob& job_;
  /// Of the chunks that are visited.
  DataType type_;
  std::optional<uint64_t> ignored_;
  size_t sum_item_;
  bool squares_;
  /// Whether the sums can leave their range.
  bool may_rescale_;
  ChunkReader reader_;
  FoldRunner runner_;
  std::optional<Divider> divider_;
  Buffer widened_;
  Buffer sums_;
  /// A chunk with other elements, and its sums.
  Buffer copy_;
  Buffer other_sums_;
  uint8_t* flags_ = nullptr;
};

}  // namespace poolpack::detail

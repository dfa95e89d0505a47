// What the steps of one tile's fold share.
#pragma once

#include "operators/windows/axis_windows.hpp"
#include "operators/windows/counts.hpp"
#include "operators/windows/fold.hpp"

namespace poolpack::detail {

/// Lays out a fold's buffers in its scratch. Each has `line_slack` on either side, and room to be
/// moved by up to a cache line.
class ScratchLayout {
 public:
  /// Returns an offset.
  size_t take(int64_t count, size_t item) {
    const int64_t offset = bytes_;
    bytes_ += round_up(count * static_cast<int64_t>(item), cache_line) + cache_line + slack;
    return static_cast<size_t>(offset);
  }
  [[nodiscard]] int64_t bytes() const { return bytes_ == slack ? 0 : bytes_; }

 private:
  static constexpr auto slack = static_cast<int64_t>(line_slack);

  int64_t bytes_ = slack;
};

struct TileRun {
  template <class T = std::byte>
  [[nodiscard]] T* at(size_t offset) const {
    return reinterpret_cast<T*>(scratch + offset);
  }

  /// Raises `care` to what the rows turn out to need.
  void fold_down(const DownKernels* by_care, const Down& job);

  /// Of states that `fold_down` has made, and so has looked at.
  void fold_rows(const Fold& fold, Rows job) const {
    job.care = care;
    (care == Care::none ? fold.kernels->bare : fold.kernels->rows)(job);
  }

  const Call& call;
  std::byte* scratch;
  /// Null for states; else what to divide them by.
  const Counts* counts;
  Care care = Care::none;
  /// False if an average may be NaN or infinite.
  bool finite = true;
};

/// Some lines of pixels.
struct Band {
  std::byte* data;
  size_t line_step;
  size_t pixel_step;
  size_t count;

  [[nodiscard]] Band part(size_t first, size_t lines) const {
    return {data + first * line_step, line_step, pixel_step, lines};
  }
};

}  // namespace poolpack::detail

// A window along a row of narrow pixels, by doubling in any radix: it is a few shorter windows, and
// each of those is made in the same way, from shifted loads of one line. Once the short windows
// fill a cache line, a long one is a window down rows of that length, whose cost no longer grows.
#pragma once

#include "operators/windows/axis_windows.hpp"
#include "operators/windows/tile_run.hpp"

namespace poolpack::detail {

/// The lines whose fold is the windows at every position.
struct Terms {
  static constexpr size_t most = 36;

  std::array<const void*, most> rows;
  size_t count = 0;
  /// The elements that the last of them lies ahead.
  size_t overhang = 0;
};

class Chain {
 public:
  Chain() = default;
  /// `channels` decides the order of the taps. The lines may have another number.
  Chain(const Fold& fold, const Window& window, int64_t channels);

  /// The most roundings between a tap and its sum.
  [[nodiscard]] int64_t roundings() const;
  [[nodiscard]] bool has_links() const { return links_ != 0 || long_rows_ != 0; }

  /// For `elements` in all lines, and up to `pixels` in each, of `channels`.
  void lay_out(ScratchLayout& layout, const Fold& fold, int64_t elements, int64_t pixels,
               int64_t channels);
  /// Takes lines through all steps but the last. `origin` is the place of their first pixel on the
  /// padded axis.
  Terms link_up(TileRun& run, const Fold& fold, const Band& lines, int64_t origin) const;

 private:
  static constexpr size_t most_links = 7;

  /// Returns where the window of the first pixel is.
  std::byte* double_up(const TileRun& run, const Fold& fold, const std::byte* line, size_t length,
                       size_t tap_step) const;
  void fold_long_rows(TileRun& run, const Fold& fold, const Band& from, std::byte* to,
                      int64_t origin) const;

  int64_t size_ = 1;
  int64_t dilation_ = 1;
  size_t links_ = 0;
  /// The taps in the windows of each level. Level 0 is the lines themselves.
  std::array<int64_t, most_links + 1> taps_{1};
  /// Unless 0, the first link is a tree of pairs with so many levels.
  int doublings_ = 0;
  /// Unless 0, one more level has so many of the last link's windows.
  int64_t long_rows_ = 0;
  /// Where the levels after the first are.
  std::array<size_t, most_links + 1> buffers_{};
  size_t spare_ = 0;
  size_t spans_ = 0;
};

}  // namespace poolpack::detail

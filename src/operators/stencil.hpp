// From windows to the row pointers that kernels take.
#pragma once

#include "configs/kernel_table.hpp"
#include "operators/geometry.hpp"

namespace poolpack::detail {

/// A window for each axis.
using Windows = std::array<const Window*, max_axes>;

Windows windows_of(const Geometry& geometry);

/// Outputs whose windows are cut alike by the edges of the input. `taps` are the first output's.
struct Region {
  Box outputs;
  std::array<Taps, max_axes> taps;

  [[nodiscard]] int64_t tap_count() const;
};

void for_each_region(const Windows& windows, const Box& outputs, const Box& available,
                     FunctionRef<void(const Region&)> visit, Likeness likeness = Likeness::taps);

/// A block whose row axis may be de-interleaved: pixel x is then pixel x / phases of phase
/// x % phases, so that the taps of neighbouring outputs are neighbours too.
struct Source {
  Block block;
  int64_t phases = 1;
  size_t phase_step = 0;

  /// The scratch that `deinterleaved` needs for a box.
  static int64_t bytes_for(Box box, size_t item, int64_t stride);
  static Source deinterleaved(const Kernels& kernels, const Block& block, const Window& window,
                              std::byte* buffer);

  /// From one output's taps to the next one's, along each axis.
  [[nodiscard]] Steps output_steps(const Windows& windows) const;
  /// The bytes that a position along an axis adds to an address.
  [[nodiscard]] size_t offset(size_t axis, int64_t position) const;
  [[nodiscard]] const std::byte* first_tap(const Region& region) const;
};

/// A pass's worth of one window's taps.
struct TapGroup {
  std::array<const void*, first_pass_taps> rows;
  /// What each adds to a winner's index.
  std::array<uint32_t, first_pass_taps> labels;
  size_t count;
  bool first;
};

/// Visits the taps of a region's first output in row-major order. There must be some.
void for_each_tap_group(const Source& source, const Windows& windows, const Region& region,
                        FunctionRef<void(const TapGroup&)> visit);

/// Visits each channel of a block as a dense block of one channel, de-interleaved into `buffer` if
/// it must be.
void for_each_plane(const Kernels& kernels, const Block& block, std::byte* buffer,
                    FunctionRef<void(const Block&)> visit);

}  // namespace poolpack::detail

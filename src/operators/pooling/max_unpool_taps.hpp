// From the indices of Indexing::window to those of Indexing::plane.
#pragma once

#include "algorithms/radix.hpp"
#include "operators/geometry/geometry.hpp"

namespace poolpack::detail {

/// In a window that has no padding, a tap's pixel is the window's corner plus an offset from a
/// table. The other taps are worked out axis by axis.
class TapLocator {
 public:
  /// `windows` are the pooling's, one to three. `offsets` has room for a table of the first taps,
  /// and `corners` for as many taps of one image as `locate` is given.
  TapLocator(std::span<const Window> windows, std::span<uint32_t> offsets, uint32_t* corners)
      : listed_(static_cast<uint32_t>(offsets.size())),
        offsets_(offsets.data()),
        corners_(corners) {
    uint32_t pitch = 1;
    for (size_t i = windows.size(); i-- > 0;) {
      const Window& window = windows[i];
      axes_[rank_++] = {window, Radix(window.size), Radix(window.outputs), pitch};
      pitch *= static_cast<uint32_t>(window.inputs);
    }
    for (uint32_t tap = 0; tap < listed_; ++tap) {
      uint32_t rest = tap;
      offsets_[tap] = 0;
      for (const Axis& axis : axes())
        offsets_[tap] +=
            axis.taps.take_digit(rest) * static_cast<uint32_t>(axis.window.dilation) * axis.pitch;
    }
  }

  /// Converts `channels` taps for each of some pooled pixels, of several images; negative ones stay
  /// as they are. It stops at one that lies on padding, and returns it.
  const int32_t* locate(const int32_t* taps, int64_t images, Range pooled, size_t channels,
                        int32_t* pixels) {
    if (pooled != cornered_ || channels != channels_) list_corners(pooled, channels);
    const size_t count = static_cast<size_t>(pooled.size()) * channels;
    for (; images != 0; --images, taps += count, pixels += count) {
      for (size_t i = look_up(taps, 0, count, pixels); i != count;
           i = look_up(taps, i + 1, count, pixels)) {
        const auto at = static_cast<uint32_t>(static_cast<size_t>(pooled.begin) + i / channels);
        const int32_t tap = taps[i];
        const int32_t pixel = tap < 0 ? tap : pixel_of(at, static_cast<uint32_t>(tap));
        if (pixel < 0 && tap >= 0) return taps + i;
        pixels[i] = pixel;
      }
    }
    return nullptr;
  }

 private:
  struct Axis {
    Window window;
    Radix taps;
    Radix outputs;
    /// The pixels in one step along it.
    uint32_t pitch = 0;

    [[nodiscard]] int64_t start_of(int64_t output) const {
      return output * window.stride - window.before;
    }
    [[nodiscard]] bool holds_window_at(int64_t start) const {
      return start >= 0 && window.span() <= window.inputs - start;
    }
  };

  /// Stands for the corner of a window that reaches outside.
  static constexpr uint32_t on_edge = UINT32_MAX;

  [[nodiscard]] std::span<const Axis> axes() const { return {axes_.data(), rank_}; }

  /// Converts taps from `i` on for as long as the table serves, and returns where it stopped.
  size_t look_up(const int32_t* taps, size_t i, size_t count, int32_t* pixels) const {
    // Copies, which stores cannot alias.
    const uint32_t* const offsets = offsets_;
    const uint32_t* const corners = corners_;
    const uint32_t listed = listed_;
    for (; i != count; ++i) {
      const auto tap = static_cast<uint32_t>(taps[i]);
      const uint32_t corner = corners[i];
      if (tap >= listed || corner == on_edge) break;
      pixels[i] = static_cast<int32_t>(corner + offsets[tap]);
    }
    return i;
  }

  void list_corners(Range pooled, size_t channels) {
    cornered_ = pooled;
    channels_ = channels;
    const Axis across = axes_[0];
    uint32_t* corner = corners_;
    for (int64_t at = pooled.begin; at < pooled.end;) {
      auto rest = static_cast<uint32_t>(at);
      const int64_t column = across.outputs.take_digit(rest);
      uint32_t row = 0;
      bool inside = true;
      for (const Axis& axis : axes().subspan(1)) {
        const int64_t start = axis.start_of(axis.outputs.take_digit(rest));
        inside = inside && axis.holds_window_at(start);
        row += static_cast<uint32_t>(start) * axis.pitch;
      }
      const int64_t length = std::min(across.window.outputs - column, pooled.end - at);
      int64_t start = across.start_of(column);
      for (int64_t left = length; left != 0; --left, start += across.window.stride) {
        const bool plain = inside && across.holds_window_at(start);
        const uint32_t pixel = plain ? row + static_cast<uint32_t>(start) : on_edge;
        if (channels == 1)
          *corner++ = pixel;
        else
          corner = std::fill_n(corner, channels, pixel);
      }
      at += length;
    }
  }

  /// -1 on padding.
  [[nodiscard]] int32_t pixel_of(uint32_t pooled, uint32_t tap) const {
    uint32_t pixel = 0;
    for (const Axis& axis : axes()) {
      const int64_t at = axis.start_of(axis.outputs.take_digit(pooled)) +
                         axis.taps.take_digit(tap) * axis.window.dilation;
      if (at < 0 || at >= axis.window.inputs) return -1;
      pixel += static_cast<uint32_t>(at) * axis.pitch;
    }
    return static_cast<int32_t>(pixel);
  }

  /// The innermost first.
  std::array<Axis, 3> axes_;
  size_t rank_ = 0;
  uint32_t listed_;
  uint32_t* offsets_;
  uint32_t* corners_;
  /// The pooled pixels whose corners are listed, once for each channel. Small planes share them.
  Range cornered_{};
  size_t channels_ = 0;
};

}  // namespace poolpack::detail

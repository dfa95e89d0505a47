// From the indices of Indexing::window to those of Indexing::plane.
#pragma once

#include "operators/base/radix.hpp"
#include "operators/geometry/geometry.hpp"
#include "operators/memory/scratch.hpp"

namespace poolpack::detail {

class TapLocator {
 public:
  /// `geometry` is the pooling's, with one to three spatial axes. The first `listed` taps of a
  /// window get a table.
  TapLocator(const Geometry& geometry, int64_t listed, Scratch& scratch)
      : listed_(static_cast<uint32_t>(listed)), table_(scratch.take<Offset>(listed)) {
    for (size_t i = 0; i < geometry.row_axis(); ++i) {
      windows_[i] = geometry[geometry.row_axis() - i];
      sizes_[i] = Radix(windows_[i].size);
      outputs_[i] = Radix(windows_[i].outputs);
    }
    for (uint32_t tap = 0; tap < listed_ && table_ != nullptr; ++tap) table_[tap] = offset_of(tap);
  }

  /// Converts `channels` taps for each of some pooled pixels; negative ones stay as they are. It
  /// stops at one that lies on padding, and returns it.
  const int32_t* locate(const int32_t* taps, Range pooled, size_t channels, int32_t* pixels) const {
    const auto width = static_cast<uint64_t>(windows_[0].inputs);
    const auto height = static_cast<uint64_t>(windows_[1].inputs);
    const auto depth = static_cast<uint64_t>(windows_[2].inputs);
    const auto stride = static_cast<uint64_t>(windows_[0].stride);
    const uint32_t listed = listed_;
    const Offset* table = table_;

    for (int64_t at = pooled.begin; at < pooled.end;) {
      auto rest = static_cast<uint32_t>(at);
      std::array<int64_t, 3> start{};
      for (size_t i = 0; i < 3; ++i)
        start[i] = outputs_[i].take_digit(rest) * windows_[i].stride - windows_[i].before;
      Offset corner = offset_at(start);
      const int64_t row_end =
          (outputs_[0].quotient(static_cast<uint32_t>(at)) + 1) * windows_[0].outputs;

      for (const int64_t end = std::min(row_end, pooled.end); at < end; ++at) {
        for (const int32_t* next = taps + channels; taps != next; ++taps, ++pixels) {
          const auto tap = static_cast<uint32_t>(*taps);
          if (*taps < 0) {
            *pixels = *taps;
            continue;
          }
          const Offset offset = tap < listed ? table[tap] : offset_of(tap);
          if (corner.x + offset.x >= width || corner.y + offset.y >= height ||
              corner.z + offset.z >= depth)
            return taps;
          *pixels = static_cast<int32_t>(corner.pixels + offset.pixels);
        }
        corner.x += stride;
        corner.pixels += stride;
      }
    }
    return nullptr;
  }

 private:
  /// Along each axis, and in row-major order. Negative amounts wrap.
  struct Offset {
    uint64_t x, y, z, pixels;
  };

  [[nodiscard]] Offset offset_at(const std::array<int64_t, 3>& position) const {
    const auto x = static_cast<uint64_t>(position[0]);
    const auto y = static_cast<uint64_t>(position[1]);
    const auto z = static_cast<uint64_t>(position[2]);
    const uint64_t rows = z * static_cast<uint64_t>(windows_[1].inputs) + y;
    return {x, y, z, rows * static_cast<uint64_t>(windows_[0].inputs) + x};
  }

  [[nodiscard]] Offset offset_of(uint32_t tap) const {
    std::array<int64_t, 3> position{};
    for (size_t i = 0; i < 3; ++i) position[i] = sizes_[i].take_digit(tap) * windows_[i].dilation;
    return offset_at(position);
  }

  /// The innermost axis first.
  std::array<Window, 3> windows_;
  std::array<Radix, 3> sizes_;
  std::array<Radix, 3> outputs_;
  uint32_t listed_;
  Offset* table_;
};

}  // namespace poolpack::detail

// How the keys of a part lie, so that each tap of a vector of windows is one load. A row of keys
// has a strip for each phase of the stride across, and a strip has the rows of some planes side by
// side.
#pragma once

#include "operators/ranks/stencil.hpp"

namespace poolpack::detail {

struct NetworkLayout {
  /// For a stencil whose width is dilated, and networks of so many windows at most.
  NetworkLayout(const Stencil& stencil, size_t item, int64_t lanes, int64_t windows);

  /// In bytes from the window's corner.
  [[nodiscard]] size_t offset_of(int64_t z, int64_t y, int64_t x) const {
    return static_cast<size_t>(z) * steps[axes::depth] +
           static_cast<size_t>(y) * steps[axes::height] +
           static_cast<size_t>(x % strips) * strip_step +
           static_cast<size_t>(x / strips * shift) * steps[axes::width];
  }

  Sizes part{};
  /// Tap x lies in the strip `x % strips`, `x / strips * shift` pixels on: `halo` at most.
  int64_t strips;
  int64_t shift;
  int64_t halo;
  Steps steps{};
  size_t strip_step = 0;
  /// Both with what a network touches beyond the part. The rest means nothing if the first is huge.
  int64_t key_bytes;
  int64_t result_bytes = 0;
};

}  // namespace poolpack::detail

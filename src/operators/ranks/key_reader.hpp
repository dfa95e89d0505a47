// Reads lattices of a pooling's input as keys.
#pragma once

#include "operators/geometry/geometry.hpp"
#include "operators/memory/bordered_access.hpp"
#include "operators/ranks/keys.hpp"

namespace poolpack::detail {

/// Point i along an axis is the input at `origin + i * pitch`, which may lie in the padding.
struct Lattice {
  Sizes origin;
  Sizes pitch;
  /// Its points.
  Box box;
};

/// What a plan keeps for that.
class KeyReader {
 public:
  KeyReader(const Call& call, const ConstTensor& input, const Geometry& geometry,
            std::optional<uint64_t> ignored)
      : keys(call, input.type, ignored), input_(call, input, geometry.inside(), geometry.border) {}

  /// `reach` is the most that a tile reads.
  void stage(Plan& plan, const Box& reach);

  const Keys keys;

 private:
  friend class KeySource;

  BorderedAccess input_;
  int64_t most_read_ = INT64_MAX;
  Slot packed_;
};

/// The input of one tile. It is staged only once, unless it is too large for that.
class KeySource {
 public:
  KeySource(const KeyReader& reader, const Task& task, const Box& reach);

  /// The points that are not padding. There may be none.
  [[nodiscard]] Box present(const Lattice& lattice) const;
  /// Writes those to a block whose box holds them. Returns false if none is missing or NaN.
  [[nodiscard]] bool read(const Lattice& lattice, const Block& keys) const;

  /// The elements at some points that are present, unless the tile is too large to hold.
  [[nodiscard]] std::optional<Block> elements(const Lattice& lattice, const Box& points) const {
    return held_ ? std::optional(elements_at(lattice, points)) : std::nullopt;
  }

 private:
  [[nodiscard]] Grid pieces_of(const Lattice& lattice, const Box& points) const;
  [[nodiscard]] Block elements_at(const Lattice& lattice, const Box& points) const;

  const KeyReader& reader_;
  const Task& task_;
  Box reach_;
  std::optional<Block> held_;
};

}  // namespace poolpack::detail

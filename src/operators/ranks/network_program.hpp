// Turns a comparator network into a program that a kernel interprets.
#pragma once

#include "algorithms/network.hpp"
#include "configs/quantile_kernels.hpp"
#include "operators/memory/plan.hpp"

namespace poolpack::detail {

/// The most taps in a window, which a byte counts; in one of its rows; and in its box.
inline constexpr int64_t most_network_taps = UINT8_MAX;
inline constexpr int64_t most_network_columns = 64;
inline constexpr int64_t most_network_box = 1024;

/// It is large, and needs no initial contents.
class NetworkAssembler {
  static constexpr size_t most_comparators = 16384;
  using Built = Network<3 * most_network_taps, most_comparators>;
  using Wire = Built::Wire;

 public:
  static constexpr size_t most_windows = Built::most_windows;
  /// The plan owns the program. That has the shape's windows, or a half or a quarter of them and so
  /// on if those are too many. `offset(row, column)` is where a tap lies, in bytes.
  NetworkProgram assemble(Plan& plan, NetworkShape shape,
                          FunctionRef<uint32_t(size_t, size_t)> offset);

 private:
  /// Returns how many comparators lead to a result.
  size_t count_uses(size_t windows);
  [[nodiscard]] bool is_used(size_t comparator) const;
  /// Those of some comparators that lead to a result, by their depth.
  std::span<const uint16_t> in_layers(size_t first, size_t end);
  uint16_t place(Wire wire);
  uint16_t read(Wire wire);

  Built network_;
  /// For each wire: the reads that are yet to come, and its place in memory.
  uint16_t uses_[Built::most_wires];
  uint16_t places_[Built::most_wires];
  /// No network of so few taps is 256 layers deep.
  uint8_t layer_of_[most_comparators];
  uint16_t layered_[most_comparators];
  /// Places that can be used again, and how many have been used.
  uint16_t free_[Built::most_wires];
  size_t free_count_;
  uint16_t place_count_;
};

}  // namespace poolpack::detail

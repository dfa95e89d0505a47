#pragma once

#include <optional>

#include "configs/square_kernels.hpp"
#include "configs/window_kernels.hpp"
#include "operators/base/call.hpp"
#include "operators/geometry/geometry.hpp"

namespace poolpack::detail {

class TapSet;

/// A way to combine taps, with its kernels: a maximum, a minimum or a sum.
struct Fold {
  /// What may be done with the taps.
  enum class Algebra : uint8_t {
    /// They may count twice, and in any order.
    idempotent,
    /// They may come in any order, and be taken away again.
    exact,
    /// Their order shows in the last bits.
    rounding,
  };
  using RunsKernel = void (*)(const Lines&);

  static Fold best(const Call& call, DataType type, Order order);
  /// Of entries, with the `max` of an `EntryKernels::Width`.
  static Fold best_entry(const Call& call, const PassKernels* kernels);
  // The `type` of a sum is neither a half nor a 64-bit integer, which are converted first.

  /// In the narrowest lanes that are exact enough for these windows, and for divisors up to
  /// `most_counted`.
  static Fold sum(const Call& call, DataType type, const Geometry& geometry, int64_t most_counted);
  /// The same for a part of a footprint, of up to 2^15 taps.
  static Fold sum(const Call& call, DataType type, const TapSet& taps, const Box& part,
                  int64_t most_counted);
  /// Of bytes, in lanes of 16 bits.
  static Fold sum_in_shorts(const Call& call, DataType type);
  /// In lanes of 32 bits or, if it must be `wide`, in doubles.
  static Fold sum(const Call& call, DataType type, bool wide);
  /// Of float32, in doubles.
  static Fold sum_of_squares(const Call& call);

  [[nodiscard]] size_t term_item() const { return kernels->term_item; }
  [[nodiscard]] size_t item() const { return kernels->item; }
  /// The bytes of a whole window's state.
  [[nodiscard]] size_t result_item() const { return widens ? sizeof(int32_t) : item(); }

  const PassKernels* kernels;
  Algebra algebra;
  /// The bits of the state of no taps.
  uint64_t identity = 0;
  /// Each folds a run of terms, or of states, into one state. They may be null.
  RunsKernel runs_of_terms = nullptr;
  RunsKernel runs_of_states = nullptr;
  /// Null, or its kernels in the `SquareKernels` of `square_type`.
  SquareLayouts SquareKernels::* squares = nullptr;
  DataType square_type{};

  /// For extremes that are folded as keys.
  const WindowExtremeKernels* keys = nullptr;
  Order order = Order::max;

  /// For sums: their type, how they become averages, and the bytes of one of those.
  DataType sum_type{};
  DivideKernel divide = nullptr;
  size_t average_item = 0;
  /// Whether the columns' sums have 16 bits, and become 32 in prefix sums along the rows.
  bool widens = false;
};

}  // namespace poolpack::detail

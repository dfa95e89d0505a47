// The memory in which web/js/frame.ts lays out a call. That file mirrors this one.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "poolpack/tensor.hpp"

namespace poolpack::web {

/// A tensor's part in a call. No operator has more than one of the extras: a mask, indices, a
/// footprint, or a list of unbounded length.
enum Slot : uint8_t {
  input_slot,
  extra_slot,
  first_result_slot,
  slot_count = first_result_slot + 7
};

struct Description {
  enum class Form : uint8_t {
    absent,
    dense,
    strided,
    /// Dense, and as `out` of any shape with as many elements.
    bare,
    /// A result whose shape and address the bindings fill in.
    unsized,
    /// The one element of a result that JavaScript gives as a number.
    number,
  };

  alignas(4) Form form;
  alignas(4) DataType type;
  /// Whether other threads can write to it.
  alignas(4) bool is_shared;
  /// Null for an array outside the Wasm memory.
  void* address;
  uint32_t rank;
  std::array<int32_t, max_rank> shape;
  std::array<int32_t, max_rank> strides;
};

/// A plain array that fits passes whole through its slot's room, which spares the core its staging.
struct alignas(64) Room {
  std::array<std::byte, 32 << 10> bytes;
};

struct Frame {
  /// If the results leave a slot, the one after them is absent.
  std::array<Description, slot_count> tensors;
  /// For each option: its `Key`, its length or -1 for a number, and its values. Then a 0.
  std::array<double, 128> options;
  /// Why the call failed.
  std::array<char, 256> message;
  std::array<Room, slot_count> rooms;
};

static_assert(sizeof(Description) == 84);

extern Frame frame;

}  // namespace poolpack::web

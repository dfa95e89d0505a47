// What the core needs from its surroundings. native/ and web/ each define these.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "poolpack/backend.hpp"

namespace poolpack::detail {

/// Returns `counter++`. The Wasm modules have no atomic instructions, so that one build runs on
/// shared memory and on plain. There a load or a store of a `std::atomic` is a plain one, which
/// does for a flag that is read once the threads have joined. Any other operation must use this.
size_t take_ticket(std::atomic<size_t>& counter);

HardwareConfig detect_hardware();

/// The backend that the user has asked for, or null.
const char* requested_backend();

/// Makes this thread round to nearest, keep subnormals and mask float traps. Returns what
/// `restore_float_mode` needs to undo that.
uint64_t enter_standard_float_mode();
void restore_float_mode(uint64_t saved);

}  // namespace poolpack::detail

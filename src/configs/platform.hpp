// What the core needs from its surroundings. native/ and web/ each define these.
#pragma once

#include <cstdint>

#include "poolpack/backend.hpp"

namespace poolpack::detail {

/// Where no executor can run two tasks at once, the code that shares out work is left out.
#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
inline constexpr bool has_threads = false;
#else
inline constexpr bool has_threads = true;
#endif

HardwareConfig detect_hardware();

/// The backend that the user has asked for, or null.
const char* requested_backend();

/// Makes this thread round to nearest, keep subnormals and mask float traps. Returns what
/// `restore_float_mode` needs to undo that.
uint64_t enter_standard_float_mode();
void restore_float_mode(uint64_t saved);

}  // namespace poolpack::detail

#include "configs/platform.hpp"

#include <cmath>
#include <cstdint>
#include <limits>

namespace poolpack::detail {

// For programs without workers. web/bindings/crew.cpp has the modules' own.
[[gnu::weak]] size_t take_ticket(std::atomic<size_t>& counter) { return counter++; }

// WebAssembly leaves the sign of a new NaN to the processor: x86 sets it, and ARM clears it.
HardwareConfig detect_hardware() {
  // Volatile, or a compiler would do the subtraction.
  const volatile float infinity = std::numeric_limits<float>::infinity();
  const float same = infinity;
  return {.x86 = std::signbit(infinity - same)};
}

const char* requested_backend() { return nullptr; }

// WebAssembly has one float mode, and it is the standard one.
uint64_t enter_standard_float_mode() { return 0; }
void restore_float_mode(uint64_t /*saved*/) {}

}  // namespace poolpack::detail

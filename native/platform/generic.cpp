// Processors with no vector backend, such as RISC-V. Standard C++ reaches only their rounding mode.
#include <cfenv>
#include <cstdint>

#include "configs/platform.hpp"

namespace poolpack::detail {

HardwareConfig detect_hardware() { return {}; }

uint64_t enter_standard_float_mode() {
  const int saved = std::fegetround();
  if (saved != FE_TONEAREST) std::fesetround(FE_TONEAREST);
  return static_cast<uint64_t>(saved);
}

void restore_float_mode(uint64_t saved) {
  const auto rounding = static_cast<int>(saved);
  if (rounding != FE_TONEAREST) std::fesetround(rounding);
}

}  // namespace poolpack::detail

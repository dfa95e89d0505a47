#pragma once

#include <cstdint>

namespace poolpack::test {

/// While it lives, this thread flushes subnormals to zero and rounds upward, as far as the
/// processor has such modes.
class AlteredFloatMode {
 public:
  AlteredFloatMode();
  AlteredFloatMode(const AlteredFloatMode&) = delete;
  AlteredFloatMode& operator=(const AlteredFloatMode&) = delete;
  ~AlteredFloatMode();

  /// False in WebAssembly and on RISC-V.
  static bool can_flush();
  /// Whether the mode is still the one that the constructor set.
  [[nodiscard]] bool intact() const;

 private:
  uint32_t saved_;
};

}  // namespace poolpack::test

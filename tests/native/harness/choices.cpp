// Not inline, or the linker would pick the unoptimised copies of the suite.
#include "harness/choices.hpp"

namespace poolpack::test {

// SplitMix64.
uint64_t Choices::bits() {
  uint64_t z = state_ += 0x9E3779B97F4A7C15;
  z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
  z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
  return z ^ (z >> 31);
}

int64_t Choices::between(int64_t low, int64_t high) {
  const auto range = static_cast<uint64_t>(high - low);
  if (bytes_.empty() && range < UINT32_MAX) {
    // A product, since dividing 64 bits would take a fifth of the suite's time on a 32-bit ARM.
    return low + static_cast<int64_t>((bits() >> 32) * (range + 1) >> 32);
  }
  uint64_t drawn = 0;
  for (uint64_t left = range; left > 0; left >>= 8) {
    if (bytes_.empty()) {
      drawn = bits();
      break;
    }
    drawn = drawn << 8 | bytes_.front();
    bytes_ = bytes_.subspan(1);
  }
  return low + static_cast<int64_t>(drawn % (range + 1));
}

}  // namespace poolpack::test

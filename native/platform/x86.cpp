#include <xmmintrin.h>

#include <array>
#include <bit>
#include <cstdint>

#include "configs/platform.hpp"

#ifdef _MSC_VER
#include <intrin.h>
#else
#include <cpuid.h>
#endif

namespace poolpack::detail {
namespace {

struct Registers {
  uint32_t eax, ebx, ecx, edx;
};

/// All zeros for a leaf that the processor lacks.
Registers cpuid(uint32_t leaf) {
  Registers registers{};
#ifdef _MSC_VER
  std::array<int, 4> raw{};
  __cpuid(raw.data(), 0);
  if (leaf > static_cast<uint32_t>(raw[0])) return registers;
  __cpuidex(raw.data(), static_cast<int>(leaf), 0);
  registers = std::bit_cast<Registers>(raw);
#else
  __get_cpuid_count(leaf, 0, &registers.eax, &registers.ebx, &registers.ecx, &registers.edx);
#endif
  return registers;
}

/// XCR0: the registers that the operating system saves when it switches threads.
uint32_t saved_registers() {
#ifdef _MSC_VER
  return static_cast<uint32_t>(_xgetbv(0));
#else
  uint32_t low = 0;
  __asm__ volatile("xgetbv" : "=a"(low) : "c"(0) : "edx");
  return low;
#endif
}

constexpr bool has_all(uint32_t bits, uint32_t wanted) { return (bits & wanted) == wanted; }

// CPUID leaf 1.
constexpr uint32_t edx_sse2 = 1U << 26;
constexpr uint32_t ecx_fma = 1U << 12;
constexpr uint32_t ecx_osxsave = 1U << 27;
constexpr uint32_t ecx_avx = 1U << 28;
constexpr uint32_t ecx_f16c = 1U << 29;
// CPUID leaf 7.
constexpr uint32_t ebx_avx2 = 1U << 5;
constexpr uint32_t ebx_avx512f = 1U << 16;
constexpr uint32_t ebx_avx512dq = 1U << 17;
constexpr uint32_t ebx_avx512bw = 1U << 30;
constexpr uint32_t ebx_avx512vl = 1U << 31;
// XCR0.
constexpr uint32_t xcr0_ymm = 0x06;
constexpr uint32_t xcr0_zmm = 0xE0;

/// MXCSR: every trap masked, rounding to nearest, subnormals kept. The low bits are only flags.
constexpr uint32_t standard_mxcsr = 0x1F80;
constexpr uint32_t mxcsr_flags = 0x3F;

constexpr bool is_standard(uint64_t mxcsr) { return (mxcsr & ~mxcsr_flags) == standard_mxcsr; }

}  // namespace

HardwareConfig detect_hardware() {
  const Registers basic = cpuid(1);
  const Registers extended = cpuid(7);
  const uint32_t xcr0 = has_all(basic.ecx, ecx_osxsave) ? saved_registers() : 0;

  HardwareConfig hardware{.x86 = true};
  hardware.sse2 = has_all(basic.edx, edx_sse2);
  hardware.avx2 = has_all(xcr0, xcr0_ymm) && has_all(basic.ecx, ecx_avx | ecx_fma | ecx_f16c) &&
                  has_all(extended.ebx, ebx_avx2);
  hardware.avx512 = hardware.avx2 && has_all(xcr0, xcr0_zmm) &&
                    has_all(extended.ebx, ebx_avx512f | ebx_avx512dq | ebx_avx512bw | ebx_avx512vl);
  return hardware;
}

// Writing MXCSR stalls the processor, so a caller in the standard mode pays only for a read.
uint64_t enter_standard_float_mode() {
  const uint32_t saved = _mm_getcsr();
  if (!is_standard(saved)) _mm_setcsr(standard_mxcsr);
  return saved;
}

void restore_float_mode(uint64_t saved) {
  if (!is_standard(saved)) _mm_setcsr(static_cast<uint32_t>(saved));
}

}  // namespace poolpack::detail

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
#ifdef __APPLE__
#include <sys/sysctl.h>

#include <cstdio>
#endif

namespace poolpack::detail {
namespace {

struct Registers {
  uint32_t eax, ebx, ecx, edx;
};

/// The first of the second range of leaves. Each range starts with a leaf that gives its last.
constexpr uint32_t extended_leaves = 0x80000000;

/// All zeros for a leaf that the processor lacks.
Registers cpuid(uint32_t leaf) {
  Registers registers{};
#ifdef _MSC_VER
  std::array<int, 4> raw{};
  __cpuid(raw.data(), static_cast<int>(leaf & extended_leaves));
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
#if defined(_MSC_VER) && !defined(__clang__)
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
constexpr uint32_t ecx_movbe = 1U << 22;
constexpr uint32_t ecx_osxsave = 1U << 27;
constexpr uint32_t ecx_avx = 1U << 28;
constexpr uint32_t ecx_f16c = 1U << 29;
// CPUID leaf 7.
constexpr uint32_t ebx_bmi1 = 1U << 3;
constexpr uint32_t ebx_avx2 = 1U << 5;
constexpr uint32_t ebx_bmi2 = 1U << 8;
constexpr uint32_t ebx_avx512f = 1U << 16;
constexpr uint32_t ebx_avx512dq = 1U << 17;
constexpr uint32_t ebx_avx512cd = 1U << 28;
constexpr uint32_t ebx_avx512bw = 1U << 30;
constexpr uint32_t ebx_avx512vl = 1U << 31;
// CPUID leaf 0x80000001.
constexpr uint32_t ecx_lzcnt = 1U << 5;
// XCR0.
constexpr uint32_t xcr0_ymm = 0x06;

#ifdef __APPLE__
/// macOS sets XCR0's bits only at a thread's first AVX-512 instruction, so ask the kernel. Before
/// 12.2, which is Darwin 21.3, a signal could corrupt the mask registers.
bool saves_zmm(uint32_t /*xcr0*/) {
  int supported = 0;
  size_t size = sizeof supported;
  if (sysctlbyname("hw.optional.avx512f", &supported, &size, nullptr, 0) != 0) return false;
  std::array<char, 64> release{};
  size = release.size() - 1;
  if (sysctlbyname("kern.osrelease", release.data(), &size, nullptr, 0) != 0) return false;
  int major = 0;
  int minor = 0;
  std::sscanf(release.data(), "%d.%d", &major, &minor);
  return supported != 0 && (major > 21 || (major == 21 && minor >= 3));
}
#else
bool saves_zmm(uint32_t xcr0) {
  constexpr uint32_t xcr0_zmm = 0xE0;
  return has_all(xcr0, xcr0_zmm);
}
#endif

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
  // More than the kernels use: /arch:AVX2 and /arch:AVX512 let MSVC and clang-cl emit all these.
  hardware.avx2 = has_all(xcr0, xcr0_ymm) &&
                  has_all(basic.ecx, ecx_avx | ecx_fma | ecx_f16c | ecx_movbe) &&
                  has_all(extended.ebx, ebx_avx2 | ebx_bmi1 | ebx_bmi2) &&
                  has_all(cpuid(extended_leaves + 1).ecx, ecx_lzcnt);
  hardware.avx512 = hardware.avx2 &&
                    has_all(extended.ebx, ebx_avx512f | ebx_avx512cd | ebx_avx512dq | ebx_avx512bw |
                                              ebx_avx512vl) &&
                    saves_zmm(xcr0);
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

#include <cstdint>

#include "configs/platform.hpp"

// clang-cl also defines _MSC_VER, but has inline assembly and no ARM64_FPCR.
#if defined(_MSC_VER) && !defined(__clang__)
#define POOLPACK_MSVC_INTRINSICS
#include <intrin.h>
#elif defined(__arm__) && defined(__linux__)
#include <sys/auxv.h>
#endif

namespace poolpack::detail {
namespace {

bool has_neon() {
#if !defined(__arm__) || defined(__ARM_NEON)
  return true;
#elif defined(__linux__)
  constexpr unsigned long hwcap_neon = 1UL << 12;
  return (getauxval(AT_HWCAP) & hwcap_neon) != 0;
#else
  return false;
#endif
}

// `mode_bits` are the trap enables, the rounding mode, flush-to-zero, default NaN and the
// alternative formats. In the standard mode all are clear.
#ifdef __arm__

constexpr uint64_t mode_bits = 0x07C09F00;  // The rest of FPSCR is flags.

uint64_t read_mode() {
  uint32_t fpscr = 0;
  __asm__ volatile("vmrs %0, fpscr" : "=r"(fpscr));
  return fpscr;
}

void write_mode(uint64_t fpscr) {
  __asm__ volatile("vmsr fpscr, %0" : : "r"(static_cast<uint32_t>(fpscr)) : "memory");
}

#else

constexpr uint64_t mode_bits = 0x07C89F07;

#ifdef POOLPACK_MSVC_INTRINSICS
uint64_t read_mode() { return static_cast<uint64_t>(_ReadStatusReg(ARM64_FPCR)); }
void write_mode(uint64_t fpcr) { _WriteStatusReg(ARM64_FPCR, static_cast<int64_t>(fpcr)); }
#else
uint64_t read_mode() {
  uint64_t fpcr = 0;
  __asm__ volatile("mrs %0, fpcr" : "=r"(fpcr));
  return fpcr;
}

void write_mode(uint64_t fpcr) { __asm__ volatile("msr fpcr, %0" : : "r"(fpcr) : "memory"); }
#endif

#endif

}  // namespace

HardwareConfig detect_hardware() { return {.neon = has_neon()}; }

// Writing the register stalls the processor, so a caller in the standard mode pays only for a read.
uint64_t enter_standard_float_mode() {
  const uint64_t saved = read_mode();
  if ((saved & mode_bits) != 0) write_mode(saved & ~mode_bits);
  return saved;
}

void restore_float_mode(uint64_t saved) {
  if ((saved & mode_bits) != 0) write_mode(saved);
}

}  // namespace poolpack::detail

#include "harness/float_mode.hpp"

#if defined(__SSE2__) || defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace poolpack::test {
namespace {

#if defined(__SSE2__) || defined(_M_X64)
constexpr uint32_t flush_bits = 0x8040;
constexpr uint32_t upward_bits = 0x4000;
// The low six bits record exceptions, and are no part of the mode.
uint32_t read_mode() { return _mm_getcsr() & ~0x3FU; }
void write_mode(uint32_t mode) { _mm_setcsr(mode); }
#elif defined(__aarch64__)
constexpr uint32_t flush_bits = 1 << 24;
constexpr uint32_t upward_bits = 1 << 22;
uint32_t read_mode() {
  uint64_t mode = 0;
  asm volatile("mrs %0, fpcr" : "=r"(mode));
  return static_cast<uint32_t>(mode);
}
void write_mode(uint32_t mode) { asm volatile("msr fpcr, %0" : : "r"(uint64_t{mode})); }
#elif defined(__arm__)
constexpr uint32_t flush_bits = 1 << 24;
constexpr uint32_t upward_bits = 1 << 22;
uint32_t read_mode() {
  uint32_t mode = 0;
  asm volatile("vmrs %0, fpscr" : "=r"(mode));
  return mode & 0x07C09F00;  // Without the flags.
}
void write_mode(uint32_t mode) { asm volatile("vmsr fpscr, %0" : : "r"(mode) : "vfpcc"); }
#elif defined(__riscv)
constexpr uint32_t flush_bits = 0;
constexpr uint32_t upward_bits = 3;
uint32_t read_mode() {
  uint32_t mode = 0;
  asm volatile("frrm %0" : "=r"(mode));
  return mode;
}
void write_mode(uint32_t mode) { asm volatile("fsrm %0" : : "r"(mode)); }
#else
constexpr uint32_t flush_bits = 0;
constexpr uint32_t upward_bits = 0;
uint32_t read_mode() { return 0; }
void write_mode(uint32_t /*mode*/) {}
#endif

constexpr uint32_t altered_bits = flush_bits + upward_bits;

}  // namespace

AlteredFloatMode::AlteredFloatMode() : saved_(read_mode()) { write_mode(saved_ | altered_bits); }
AlteredFloatMode::~AlteredFloatMode() { write_mode(saved_); }
bool AlteredFloatMode::can_flush() { return flush_bits != 0; }
bool AlteredFloatMode::intact() const { return read_mode() == (saved_ | altered_bits); }

}  // namespace poolpack::test

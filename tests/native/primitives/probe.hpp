// What the checks of the SIMD primitives need from outside. They are compiled with each set's own
// instructions, and so may call no inline function that the rest of the program shares.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

namespace poolpack::test {

class FencedBuffer;

/// A lane's type.
struct Kind {
  size_t size;
  bool is_real;
  bool is_signed;
};

/// One seeded trial of every primitive.
class Probe {
 public:
  explicit Probe(uint64_t seed);
  ~Probe();

  uint32_t below(uint32_t count);
  /// The bits of a lane: as often as not, one of the type's awkward values.
  uint64_t draw(Kind kind);
  /// A copy that begins or ends at an unmapped page, and lasts until the next call.
  void* fence(const void* from, size_t bytes);

  static double value_of_half(uint16_t bits);
  static uint16_t nearest_half(double value);

  void fail(const char* primitive, Kind kind, size_t lane, uint64_t actual, uint64_t expected);
  /// A line for each failure, and for a write beside a fenced copy.
  [[nodiscard]] std::string report();

 private:
  void release_fence();

  uint64_t seed_;
  std::unique_ptr<FencedBuffer> fenced_;
  std::string failures_;
};

struct InstructionSet {
  const char* name;
  void (*check)(Probe&);
};

/// checks.cpp is compiled once for each set of the build, and defines that one.
namespace sets {
extern const InstructionSet scalar, sse2, avx2, avx512, neon, wasm;
}

}  // namespace poolpack::test

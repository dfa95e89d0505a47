#include "primitives/probe.hpp"

#include <bit>
#include <cstdio>
#include <cstring>

#include "harness/choices.hpp"
#include "harness/elements.hpp"
#include "harness/fenced_buffer.hpp"

namespace poolpack::test {

Probe::Probe(uint64_t seed) : seed_(seed) {}
Probe::~Probe() = default;

uint32_t Probe::below(uint32_t count) {
  seed_ = Choices(seed_).bits();
  return static_cast<uint32_t>(seed_ % count);
}

uint64_t Probe::draw(Kind kind) {
  const uint32_t texture = below(4);
  if (texture == 0) return Choices(seed_).bits();
  if (!kind.is_real) {
    if (texture == 1) return below(600) - uint64_t{300};
    // Beside a power of two, or its negative: where narrower types end, and halves of lanes meet.
    const uint64_t power = uint64_t{1} << (8 * below(static_cast<uint32_t>(kind.size)) + 7);
    const uint64_t near = (power << below(2)) + below(3) - 1;
    return below(2) == 0 ? near : 0 - near;
  }
  const DataType type = kind.size == 4 ? DataType::float32 : DataType::float64;
  if (texture == 1) {
    const std::vector<uint64_t> specials = special_bits(type);
    return specials[below(static_cast<uint32_t>(specials.size()))];
  }
  // Halves and quarters tie when rounded, and so do some of these as float16.
  double value = texture == 2 ? below(41) - 20.0 : below(1 << 13);
  value /= texture == 2 ? 4 : static_cast<double>(uint64_t{1} << below(40)) / 16;
  return kind.size == 4 ? std::bit_cast<uint32_t>(static_cast<float>(value))
                        : std::bit_cast<uint64_t>(value);
}

void* Probe::fence(const void* from, size_t bytes) {
  release_fence();
  fenced_ = std::make_unique<FencedBuffer>(bytes, 1, Placement{below(2) == 0, 0});
  return std::memcpy(fenced_->data(), from, bytes);
}

void Probe::release_fence() {
  if (fenced_ && !fenced_->surroundings_intact()) failures_ += "a stray write\n";
  fenced_.reset();
}

double Probe::value_of_half(uint16_t bits) { return decode(DataType::float16, bits); }

uint16_t Probe::nearest_half(double value) {
  return static_cast<uint16_t>(Array(DataType::float16, {1}, value).bits(0));
}

void Probe::fail(const char* primitive, Kind kind, size_t lane, uint64_t actual,
                 uint64_t expected) {
  const char* integer = kind.is_signed ? "int" : "uint";
  char line[160];
  std::snprintf(line, sizeof line, "%s gives %s%d, whose lane %d is 0x%llx, not 0x%llx\n",
                primitive, kind.is_real ? "float" : integer, static_cast<int>(8 * kind.size),
                static_cast<int>(lane), static_cast<unsigned long long>(actual),
                static_cast<unsigned long long>(expected));
  failures_ += line;
}

std::string Probe::report() {
  release_fence();
  return failures_;
}

}  // namespace poolpack::test

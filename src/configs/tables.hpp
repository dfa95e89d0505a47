// How an operator gets a family's table of kernels. Each table has a getter of its own for each
// instruction set, so a program links only the families that it calls.
#pragma once

#include <cstddef>
#include <cstdint>

#include "poolpack/tensor.hpp"

namespace poolpack::detail {

enum class InstructionSet : uint8_t { scalar, sse2, avx2, avx512, neon, wasm };

/// The processor under a Wasm engine decides which float maxima are fast.
enum class Host : uint8_t { x86, arm };

/// What planning needs to know of a backend.
struct Target {
  InstructionSet set;
  Host host;
  /// 0 for the scalar backend, whose one lane has any width.
  size_t vector_bytes;
};

/// The target whose vectors are half as wide, for a processor that has this one. Only x86 has any.
constexpr Target narrower(const Target& target) {
  const bool is_widest = target.set == InstructionSet::avx512;
  return {is_widest ? InstructionSet::avx2 : InstructionSet::sse2, target.host,
          target.vector_bytes / 2};
}

/// A table with kernels for each element type. They are null where the instruction set has no lanes
/// that would give the same bits.
template <class Kernels>
struct ByType {
  const Kernels* entries[type_count];
};

}  // namespace poolpack::detail

// Each of kernels/*/table.hpp defines one of these for its tables, once for each instruction set.
#define POOLPACK_DECLARE_TABLES(set)     \
  namespace poolpack::set {              \
  template <class Table>                 \
  const Table* table(detail::Host host); \
  }
POOLPACK_DECLARE_TABLES(scalar)
POOLPACK_DECLARE_TABLES(sse2)
POOLPACK_DECLARE_TABLES(avx2)
POOLPACK_DECLARE_TABLES(avx512)
POOLPACK_DECLARE_TABLES(neon)
POOLPACK_DECLARE_TABLES(wasm)
#undef POOLPACK_DECLARE_TABLES

namespace poolpack::detail {

/// A target's table, or the scalar backend's if it has none.
template <class Table>
const Table& table_of(const Target& target) {
#if defined(__wasm_simd128__)
  return *wasm::table<Table>(target.host);
#else
  const Table* own = nullptr;
#if defined(__x86_64__) || defined(__i386__) || defined(_M_X64) || defined(_M_IX86)
  if (target.set == InstructionSet::avx512) own = avx512::table<Table>(target.host);
  if (target.set == InstructionSet::avx2) own = avx2::table<Table>(target.host);
  if (target.set == InstructionSet::sse2) own = sse2::table<Table>(target.host);
#elif defined(__aarch64__) || defined(__arm__) || defined(_M_ARM64)
  if (target.set == InstructionSet::neon) own = neon::table<Table>(target.host);
#endif
  return own != nullptr ? *own : *scalar::table<Table>(target.host);
#endif
}

/// The same for one element type.
template <class Kernels>
const Kernels& table_of(const Target& target, DataType type) {
  const auto index = static_cast<size_t>(type);
  const Kernels* own = table_of<ByType<Kernels>>(target).entries[index];
#if !defined(__wasm_simd128__)
  if (own == nullptr) own = scalar::table<ByType<Kernels>>(target.host)->entries[index];
#endif
  return *own;
}

}  // namespace poolpack::detail

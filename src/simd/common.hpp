// What all instruction sets share, compiled into the namespace of each.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#if defined(POOLPACK_SIMD_WASM)
#define POOLPACK_ISA wasm
#elif defined(POOLPACK_SIMD_AVX512)
#define POOLPACK_ISA avx512
#elif defined(POOLPACK_SIMD_AVX2)
#define POOLPACK_ISA avx2
#elif defined(POOLPACK_SIMD_SSE2)
#define POOLPACK_ISA sse2
#elif defined(POOLPACK_SIMD_NEON)
#define POOLPACK_ISA neon
#else
#define POOLPACK_ISA scalar
#endif

/// For a primitive that takes many branches. Inlined in every kernel, it would double their size.
#ifdef __GNUC__
#define POOLPACK_OUT_OF_LINE [[gnu::noinline]] static
#else
#define POOLPACK_OUT_OF_LINE static
#endif

namespace poolpack::POOLPACK_ISA {

template <class A, class B>
inline constexpr bool is = std::is_same_v<A, B>;

/// A register of lanes of T, and a yes or no for each of them. Each set defines the two.
template <class T>
struct Vec;
template <class T>
struct Mask;

using F32 = Vec<float>;
using F64 = Vec<double>;
using I8 = Vec<int8_t>;
using U8 = Vec<uint8_t>;
using I16 = Vec<int16_t>;
using U16 = Vec<uint16_t>;
using I32 = Vec<int32_t>;
using U32 = Vec<uint32_t>;
using I64 = Vec<int64_t>;
using U64 = Vec<uint64_t>;

template <size_t Bytes>
using SignedOfSize = std::conditional_t<
    Bytes == 1, int8_t,
    std::conditional_t<Bytes == 2, int16_t, std::conditional_t<Bytes == 4, int32_t, int64_t>>>;

/// The integers as wide as a T.
template <class T>
using Signed = SignedOfSize<sizeof(T)>;
template <class T>
using Unsigned = std::make_unsigned_t<Signed<T>>;

template <class T>
concept Integer = is<T, Signed<T>> || is<T, Unsigned<T>>;
template <class T>
concept Real = is<T, float> || is<T, double>;
template <class T>
concept Number = Integer<T> || Real<T>;

template <class A, class B>
concept AsWideAs = sizeof(A) == sizeof(B);

/// `Wide` is an integer of up to 32 bits that holds every value of the narrower T.
template <class Wide, class T>
concept Widens = Integer<Wide> && Integer<T> && sizeof(Wide) > sizeof(T) && sizeof(Wide) <= 4 &&
                 (std::is_signed_v<Wide> || std::is_unsigned_v<T>);

/// `Narrow` is an integer half as wide as T, which is a signed one of 16 or 32 bits.
template <class Narrow, class T>
concept Halves =
    Integer<Narrow> && (is<T, int16_t> || is<T, int32_t>) && 2 * sizeof(Narrow) == sizeof(T);

/// The vector with the bits of a register. For the sets' own use.
template <class T, class Register>
inline Vec<T> vec(Register bits) {
  return {__builtin_bit_cast(decltype(Vec<T>::raw), bits)};
}

template <class T>
T read(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
void write(void* to, T value) {
  std::memcpy(to, &value, sizeof value);
}

/// A 16-byte register as two little-endian words, for sets that have no masked loads and stores.
struct Words {
  uint64_t low;
  uint64_t high;
};

/// Reads 1 to 15 bytes, a whole number of T, with at most two overlapping loads.
template <class T>
inline Words read_words(const void* from, size_t bytes) {
  const auto* at = static_cast<const uint8_t*>(from);
  if constexpr (sizeof(T) >= 4) {
    if (bytes == 4) return {read<uint32_t>(at), 0};
    return {read<uint64_t>(at), bytes == 8 ? 0 : read<uint32_t>(at + 8)};
  } else {
    if (bytes > 8) return {read<uint64_t>(at), read<uint64_t>(at + bytes - 8) >> (128 - 8 * bytes)};
    if (bytes >= 4) {
      return {read<uint32_t>(at) | uint64_t{read<uint32_t>(at + bytes - 4)} << (8 * bytes - 32), 0};
    }
    const uint32_t last = uint32_t{at[bytes - 1]} << (8 * bytes - 8);
    return {bytes == 1 ? last : last | read<uint16_t>(at), 0};
  }
}

template <class T>
inline void write_words(void* to, Words words, size_t bytes) {
  auto* at = static_cast<uint8_t*>(to);
  uint64_t rest = words.low;
  if ((bytes & 8) != 0) {
    write(at, rest);
    at += 8;
    rest = words.high;
  }
  if ((bytes & 4) != 0) {
    write(at, static_cast<uint32_t>(rest));
    at += 4;
    rest >>= 32;
  }
  if (sizeof(T) <= 2 && (bytes & 2) != 0) {
    write(at, static_cast<uint16_t>(rest));
    at += 2;
    rest >>= 16;
  }
  if (sizeof(T) == 1 && (bytes & 1) != 0) *at = static_cast<uint8_t>(rest);
}

/// The position of the lowest set bit of a word that has one.
inline size_t lowest_bit(uint64_t word) {
#if defined(__GNUC__) || defined(__clang__)
  return static_cast<size_t>(__builtin_ctzll(word));
#else
  size_t position = 0;
  for (size_t width = 32; width != 0; width /= 2) {
    if ((word >> position << (64 - width)) == 0) position += width;
  }
  return position;
#endif
}

}  // namespace poolpack::POOLPACK_ISA

// The SIMD layer: the same few primitives for each instruction set, picked by each backend's file.
// They and the kernels live in a namespace named after the set, POOLPACK_ISA, so that the linker
// never hands one set's copy of an inline function to another. For the same reason, code in that
// namespace calls no inline function from outside it, the standard library's included.
//
// A Vec<T> has lanes<T> lanes of float, double, or an integer of 8 to 64 bits; F32, U8 and so on
// are short names. An operation that a set lacks for a type does not compile. Each set's header has
// what its hardware offers, and derived.hpp builds the rest from that.
//
// Moves, for every type:
//   load, store                   At any alignment.
//   load_partial, store_partial   The first `count` lanes, and not a byte more. The rest load as 0.
//   load_low<N>, store_low<N>     The first N lanes, half or a quarter of them. The rest are junk.
//   splat, first                  A value to all lanes, and back from lane 0.
//   held                          The same vector, kept in a register though it is a constant.
//   opaque                        The same vector, which Wasm's compiler may not look into.
//   pin                           Nothing, but V8 must have worked the vector out by then.
//   as<U>                         The same bits as another type; for a mask, one of equal width.
//   bit_and, bit_or, bit_xor
//   select(mask, a, b)            The mask may be of any type of that width.
//   both, either, lane_bits       Of masks. Bit i of lane_bits is lane i.
//   evens(a, b), odds(a, b)       Lanes 0, 2, 4… or 1, 3, 5… of a, then of b.
//   store_pairs(to, a, b)         Two vectors of 32 bits, a lane of each in turn.
//   load_columns                  16 bytes of each of lanes<T> rows, a row to each lane.
//   gather                        Floats at a list of indices.
//
// Arithmetic. That of doubles and 64-bit integers is there only if `has_double_lanes`.
//   add, sub, mul                 Integers wrap. mul takes floats, and 16 and 32 bits.
//   multiply_q15                  (a * b + 2^14) >> 15, of int16_t that are not negative.
//   divide, square_root           Of doubles; divide of floats too.
//   shift_left<N>, shift_right<N> Of 16 and 32 bits, right by the type's signedness. Unsigned ones
//                                 also have shift_right(v, count). Also of uint64_t.
//   sign_fill                     All ones in the negative lanes of 16, 32 or 64 bits.
//   greater, equal                A mask.
//   max, min                      On floats, `a` unless `b` is strictly better: so `a` if either is
//                                 NaN, or both are zeros.
//   nan_witness(a, b)             NaN where a or b is. Also, perhaps, where infinities cancel.
//   exact_float_compares          False where floats are better compared as integers.
//
// Changes of type, which keep the order of the lanes:
//   to_float, truncate            Between int32_t and float. The value must fit.
//   to_double                     From 64-bit integers, rounded to nearest.
//   widen_low<W>, widen_high<W>   The first or last lanes<W> lanes: integers up to 32 bits, and 32
//                                 bits to double. widen_high only doubles the width.
//   narrow<N>(a, b)               To half the width. Integers saturate. Doubles round to nearest,
//                                 and must fit if N is an integer.
//   narrow_low<N>(v)              Of one vector, to half or a quarter, into the low lanes.
//   load_widened, store_narrowed  widen_low and narrow_low, from and to memory.
//   widen_all, narrow_all         Between one vector and its parts<Narrow, Wide> wide ones.
//
// The scalar set has one lane of any type. So it has no widen_high and no narrow of two vectors,
// which widen_all and narrow_all stand in for, and none of these:
//
//   upper<Bytes>                  Brings the second group of Bytes to the front; the rest is junk.
//   shifted<Lanes>(a, b)          What is left of a without its first Lanes, then the start of b.
//   multiply_pairs(a, b)          The sum of the two products of int16_t in each lane of int32_t.
//   load_groups(from, step)       Each group of 16 bytes from `step` bytes after the one before.
//   zip<Half>(a, b)               Interleaves the low or the high halves of each such group.
//
// A set defines these macros if it has more:
//
//   POOLPACK_HAS_IEEE_MAXIMUM     maximum, minimum: NaN wins with any payload, and -0 is below +0.
//   POOLPACK_HAS_ORDERED_ZEROS    maximum_number, minimum_number: the same, but a NaN may lose.
//   POOLPACK_HAS_BYTE_SHUFFLE     shuffle_16_bytes, from memory to memory.
//   POOLPACK_HAS_LANE_PERMUTE     permute: the floats at a vector of indices.
//   POOLPACK_HAS_HALF_CONVERSION  half_to_float, float_to_half, on the low 16-bit lanes.
#pragma once

// IWYU pragma: begin_exports
#if defined(POOLPACK_SIMD_WASM)
#include "simd/wasm.hpp"
#elif defined(POOLPACK_SIMD_AVX512)
#include "simd/avx512.hpp"
#elif defined(POOLPACK_SIMD_AVX2)
#include "simd/avx2.hpp"
#elif defined(POOLPACK_SIMD_SSE2)
#include "simd/sse2.hpp"
#elif defined(POOLPACK_SIMD_NEON)
#include "simd/neon.hpp"
#else
#define POOLPACK_SIMD_SCALAR
#include "simd/scalar.hpp"
#endif

#include "simd/derived.hpp"
// IWYU pragma: end_exports

// The SIMD layer: the same few primitives for each instruction set, picked by each backend's file.
// They and the kernels live in a namespace named after the set, POOLPACK_ISA, so that the linker
// never hands one set's copy of an inline function to another. For the same reason, code in that
// namespace calls no inline function from outside it, the standard library's included.
//
// A Vec is an untyped register, and each primitive names the lane type T that it works on.
//
//   lanes<T>, vector_bytes       The scalar set has one lane of any type.
//   load, store                  At any alignment.
//   load_partial, store_partial  The first `count` lanes, and not a byte more. The rest load as 0.
//   load_low, store_low          The first lanes<int32_t> lanes of a narrow T.
//   load_columns                 Four floats of each of lanes<float> rows, a row to each lane.
//   gather                       Floats at a vector of indices.
//   splat, first                 A value to all lanes, and back from lane 0.
//   bit_and, bit_or, bit_xor
//   shift_left, shift_right      Left in 32-bit lanes; right by the signedness of T.
//   add, sub, mul                Integers wrap. mul takes 32-bit lanes.
//   multiply_add                 Fused or not, so only for results that have a tolerance.
//   divide, square_root, to_float, add_to_totals
//   max, min                     On floats, `a` unless `b` is strictly better: so `a` if either is
//                                NaN, or both are zeros.
//   greater, equal               A mask, for select, both and lane_bits. Of floats, signed integers
//                                and uint8_t.
//   nan_witness(a, b)            NaN where a or b is. Also, perhaps, where infinities cancel.
//   widen, narrow                Between the low lanes of T and 32-bit lanes. Values must fit.
//   upper<Bytes>                 Brings the second group of Bytes to the front; the rest is junk.
//   evens<T>(a, b)               Lanes 0, 2, 4… of a, then of b.
//   exact_float_compares         False where floats are better compared as integers.
//
// All sets but the scalar one have these as well, on 32-bit lanes:
//
//   odds(a, b)                   Lanes 1, 3, 5… of a, then of b.
//   shifted<Lanes>(a, b)         What is left of a without its first Lanes, then the start of b.
//   load_quads(from, step)       Each group of four lanes from `step` bytes after the one before.
//   zip<Half>(a, b)              Interleaves the low or the high halves of each such group.
//
// A set defines these macros if it has more:
//
//   POOLPACK_HAS_IEEE_MAXIMUM    maximum, minimum: NaN wins with any payload, and -0 is below +0.
//   POOLPACK_HAS_ORDERED_ZEROS   maximum_number, minimum_number: the same, but a NaN may lose.
//   POOLPACK_HAS_BYTE_SHUFFLE    shuffle_16_bytes, from memory to memory.
//   POOLPACK_HAS_LANE_PERMUTE    permute: the 32-bit lanes at a vector of indices.
//   POOLPACK_HAS_HALF_CONVERSION half_to_float, float_to_half, on the low 16-bit lanes.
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

#ifndef POOLPACK_SIMD_SCALAR
#include "simd/columns.hpp"
#endif
// IWYU pragma: end_exports

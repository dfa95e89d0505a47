// The SIMD layer: the same few primitives for each instruction set, picked by each backend's file.
// They and the kernels live in a namespace named after the set, POOLPACK_ISA, so that the linker
// never hands one set's copy of an inline function to another. For the same reason, code in that
// namespace calls no inline function from outside it, the standard library's included.
//
// A Vec is an untyped register, and each primitive names the lane type T that it works on.
//
//   lanes<T>, vector_bytes       The scalar set has one lane of any type.
//   load, store                  At any alignment.
//   load_partial, store_partial  The first `count` lanes and not a byte more; other lanes load as
//   0. load_low, store_low          The first lanes<int32_t> lanes of a narrow T. splat, first A
//   value to all lanes, and back from lane 0. bit_and, bit_or, bit_xor, shift_left (32-bit lanes),
//   shift_right (by the signedness of T) add, sub, mul                Integers wrap. mul takes
//   32-bit lanes. max, min                     On floats, `a` unless `b` is strictly better: so `a`
//   if either is
//                                NaN, or both are zeros.
//   greater, equal               A mask, for select, both and lane_bits. Floats and signed
//   integers;
//                                uint8_t too.
//   nan_witness(a, b)            NaN where a or b is. Also, perhaps, where infinities cancel.
//   multiply_add                 Fused or not, so only for results that have a tolerance.
//   divide, square_root, to_float, add_to_totals
//   widen, narrow                Between the low lanes of T and 32-bit lanes. narrow needs values
//                                that fit.
//   upper<Bytes>                 Brings the second group of Bytes to the front; the rest is junk.
//   evens<T>(a, b)               Lanes 0, 2, 4… of a, then of b.
//   gather                       Floats at a vector of indices.
//   exact_float_compares         False where floats are better compared as integers.
//
// A set defines these macros if it has more:
//
//   POOLPACK_HAS_IEEE_MAXIMUM    maximum, minimum: NaN wins with any payload, and -0 is below +0.
//   POOLPACK_HAS_BYTE_SHUFFLE    shuffle_16_bytes, from memory to memory.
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
#include "simd/scalar.hpp"
#endif
// IWYU pragma: end_exports

// What the kernels ask of the compiler. They are unrolled and inlined on purpose, so that their
// vectors stay in registers whatever its heuristics say.
#pragma once

#if defined(__GNUC__)
/// A kernel is one function: its lambdas and helpers melt into it, and it into no other kernel.
#define POOLPACK_KERNEL [[gnu::flatten, gnu::noinline]] static
/// For the helpers that hold a loop, since Clang flattens only one level.
#define POOLPACK_INLINE [[gnu::always_inline]] inline
#define POOLPACK_UNROLLED _Pragma("GCC unroll 16")
#else
#define POOLPACK_KERNEL static
#define POOLPACK_INLINE inline
#define POOLPACK_UNROLLED
#endif

/// For those helpers' calls of their lambda.
#if defined(__clang__) && __clang_major__ >= 15
#define POOLPACK_INLINED [[clang::always_inline]]
#else
#define POOLPACK_INLINED
#endif

/// A loop over a few vectors, unrolled so that they stay in registers.
// NOLINTBEGIN(bugprone-macro-parentheses, modernize-loop-convert): it declares a counter.
#define POOLPACK_UNROLL(index, count) \
  POOLPACK_UNROLLED for (size_t index = 0; index < (count); ++index)
// NOLINTEND(bugprone-macro-parentheses, modernize-loop-convert)

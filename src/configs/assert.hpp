#pragma once

/// States a precondition. Debug and sanitizer builds check it, and stop at the first that fails.
#if defined(NDEBUG) && !defined(POOLPACK_ASSERTS)
#define POOLPACK_ASSERT(condition) static_cast<void>(sizeof(!(condition)))
#else
#define POOLPACK_ASSERT(condition) \
  ((condition) ? void() : ::poolpack::detail::assertion_failed(#condition, __FILE__, __LINE__))
#endif

namespace poolpack::detail {

[[noreturn]] void assertion_failed(const char* condition, const char* file, int line);

}  // namespace poolpack::detail

#include "configs/assert.hpp"

#include <cstdio>
#include <cstdlib>

namespace poolpack::detail {

void assertion_failed(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "%s:%d: poolpack asserts that %s\n", file, line, condition);
  std::abort();
}

}  // namespace poolpack::detail

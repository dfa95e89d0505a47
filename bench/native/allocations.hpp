#pragma once

#include <cstdint>
#include <functional>

namespace poolpack::bench {

/// The most bytes that `work`, on this one thread, holds from the allocator at once. It is -1 where
/// the C library is not glibc.
int64_t peak_allocation(const std::function<void()>& work);

}  // namespace poolpack::bench

#include "operators/memory/owned_memory.hpp"

#include <utility>

#include "operators/base/checks.hpp"
#include "operators/memory/box.hpp"

namespace poolpack {

detail::OwnedBytes detail::allocate_bytes(int64_t count) {
  if (std::cmp_greater(count, PTRDIFF_MAX)) return nullptr;
  return OwnedBytes(static_cast<std::byte*>(std::malloc(static_cast<size_t>(count))));
}

// The positions lie behind the values, in one allocation.
Status OwnedResultAccess::assign(const detail::Call& call, OwnedResult& result, DataType type,
                                 const Shape& positions,
                                 detail::FunctionRef<void(std::byte*, int32_t*)> fill) {
  POOLPACK_TRY(detail::check_shape(call, "the result", positions));
  const int64_t value_bytes =
      detail::round_up(positions[0] * static_cast<int64_t>(size_of(type)) + 1, sizeof(int32_t));
  detail::OwnedBytes memory = detail::allocate_bytes(
      value_bytes + static_cast<int64_t>(element_count(positions)) * int64_t{sizeof(int32_t)});
  if (memory == nullptr) return call.out_of_memory();
  auto* const entries = reinterpret_cast<int32_t*>(memory.get() + value_bytes);
  fill(memory.get(), entries);
  std::free(result.values_.data);
  result.values_ = {memory.release(), type, {positions[0]}};
  result.positions_ = {entries, DataType::int32, positions};
  return {};
}

OwnedResult::OwnedResult(size_t rank) noexcept {
  for (size_t axis = 0; axis < rank; ++axis) positions_.shape.push_back(0);
}

OwnedResult::OwnedResult(OwnedResult&& other) noexcept
    : OwnedResult(other.positions_.shape.size()) {
  *this = std::move(other);
}

OwnedResult& OwnedResult::operator=(OwnedResult&& other) noexcept {
  std::swap(values_, other.values_);
  std::swap(positions_, other.positions_);
  return *this;
}

OwnedResult::~OwnedResult() { std::free(values_.data); }

}  // namespace poolpack

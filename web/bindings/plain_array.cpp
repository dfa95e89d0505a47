#include "plain_array.hpp"

#include "frame.hpp"
#include "instance.hpp"

// In imports.js.
extern "C" void poolpack_transfer(size_t slot, const poolpack::detail::Transfer* transfer,
                                  bool inward);

namespace poolpack::web {

void PlainArray::read(const detail::Transfer& transfer) {
  poolpack_transfer(slot_, &transfer, true);
}

void PlainArray::write(const detail::Transfer& transfer) {
  poolpack_transfer(slot_, &transfer, false);
}

bool PlainArray::is_shared() const {
  return frame.tensors[slot_].is_shared || context().executor != nullptr;
}

void PlainArray::move_run(int32_t offset, size_t count, const void* staging, bool inward) const {
  const detail::Transfer run{.offset = offset,
                             .length = count,
                             .rows = 1,
                             .stride = 0,
                             .staging = static_cast<std::byte*>(const_cast<void*>(staging))};
  poolpack_transfer(slot_, &run, inward);
}

}  // namespace poolpack::web

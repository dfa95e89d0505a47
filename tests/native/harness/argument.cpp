#include "harness/argument.hpp"

#include <algorithm>
#include <cstring>

namespace poolpack::test {

Argument::Argument(DataType type, const Shape& shape, const Storage& storage)
    : type_(type),
      shape_(shape),
      remote_(storage.remote),
      gap_(shape.empty() ? 0 : static_cast<size_t>(storage.extra_channels)),
      run_length_(gap_ > 0 ? static_cast<size_t>(shape[shape.size() - 1]) : element_count(shape)),
      runs_(run_length_ > 0 ? element_count(shape) / run_length_ : 0),
      buffer_(runs_ > 0 ? runs_ * (run_length_ + gap_) - gap_ : 0, size_of(type),
              storage.placement) {}

Argument::Argument(const Array& contents, const Storage& storage)
    : Argument(contents.type(), contents.shape(), storage) {
  const size_t bytes = run_length_ * size_of(type_);
  for (size_t i = 0; i < runs_; ++i) std::memcpy(run(i), &contents.bytes()[i * bytes], bytes);
}

uint8_t* Argument::run(size_t i) const {
  return buffer_.data() + i * (run_length_ + gap_) * size_of(type_);
}

Tensor Argument::tensor(detail::Hooks* hooks) {
  if (remote_) return {hooks->add(*this), type_, shape_};
  return {buffer_.data(), type_, shape_, static_cast<int64_t>(gap_ > 0 ? run_length_ + gap_ : 0)};
}

Array Argument::contents() const {
  Array array(type_, shape_);
  const size_t bytes = run_length_ * size_of(type_);
  for (size_t i = 0; i < runs_; ++i) std::memcpy(array.data() + i * bytes, run(i), bytes);
  return array;
}

const char* Argument::fault() const {
  if (!buffer_.surroundings_intact()) return "a write outside a tensor";
  for (size_t i = 1; i < runs_; ++i) {
    if (!std::all_of(run(i) - gap_ * size_of(type_), run(i),
                     [](uint8_t byte) { return byte == FencedBuffer::pattern; })) {
      return "a write between the pixels of a slice";
    }
  }
  return transfer_fault_;
}

void Argument::read(const detail::Transfer& transfer) { copy(transfer, true); }
void Argument::write(const detail::Transfer& transfer) { copy(transfer, false); }

void Argument::copy(const detail::Transfer& transfer, bool to_staging) {
  const size_t size = size_of(type_);
  if (reinterpret_cast<uintptr_t>(transfer.staging) % size != 0) {
    transfer_fault_ = "a misaligned staging area";
  }
  std::byte* there = transfer.staging;
  for (int64_t row = 0; row < transfer.rows; ++row) {
    for (int64_t i = 0; i < transfer.length; ++i, there += size) {
      const int64_t at = transfer.offset + row * transfer.stride + i * transfer.step;
      if (at < 0 || at >= static_cast<int64_t>(run_length_)) {
        transfer_fault_ = "a transfer outside a remote tensor";
        return;
      }
      void* here = buffer_.data() + static_cast<size_t>(at) * size;
      std::memcpy(to_staging ? there : here, to_staging ? here : there, size);
    }
  }
}

}  // namespace poolpack::test

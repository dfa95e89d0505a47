#include "harness/argument.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace poolpack::test {

Argument::Extent::Extent(const Shape& shape, const Storage& storage)
    : length(static_cast<int64_t>(element_count(shape))) {
  if (storage.view) {
    strides = strides_of(*storage.view, shape);
  } else if (storage.extra_channels > 0) {
    strides = strides_of({.margin = storage.extra_channels, .cropped = 1}, shape);
  }
  if (strides.empty() || length == 0) return;
  length = 1;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    const int64_t reach = (shape[axis] - 1) * strides[axis];
    origin -= std::min<int64_t>(reach, 0);
    length += std::abs(reach);
  }
}

template <class Visit>
void Argument::for_each_run(const Visit& visit) const {
  const size_t item = size_of(type_);
  const size_t count = element_count(shape_);
  const List<int64_t>& strides = extent_.strides;
  size_t outer = strides.size();
  size_t run = strides.empty() ? count : 1;
  while (outer > 0 && strides[outer - 1] == static_cast<int64_t>(run)) {
    run *= static_cast<size_t>(shape_[--outer]);
  }

  std::array<int64_t, max_rank> at{};
  int64_t offset = extent_.origin;
  for (size_t done = 0; done < count; done += run) {
    visit(static_cast<size_t>(offset) * item, done * item, run * item);
    for (size_t axis = outer; axis-- > 0;) {
      offset += strides[axis];
      if (++at[axis] < shape_[axis]) break;
      offset -= at[axis] * strides[axis];
      at[axis] = 0;
    }
  }
}

Argument::Argument(DataType type, const Shape& shape, const Storage& storage)
    : type_(type),
      shape_(shape),
      storage_(storage),
      extent_(shape, storage),
      buffer_(static_cast<size_t>(extent_.length), size_of(type), storage.placement) {}

Argument::Argument(const Array& contents, const Storage& storage)
    : Argument(contents.type(), contents.shape(), storage) {
  for_each_run([&](size_t here, size_t dense, size_t bytes) {
    std::memcpy(buffer_.data() + here, &contents.bytes()[dense], bytes);
  });
}

Tensor Argument::tensor(detail::Remotes* remotes) {
  Tensor tensor{buffer_.data() + static_cast<size_t>(extent_.origin) * size_of(type_), type_,
                shape_};
  if (storage_.remote) tensor.data = remotes->add(*this);
  if (storage_.view) {
    tensor.strides = extent_.strides;
  } else if (!extent_.strides.empty()) {
    tensor.pixel_stride = shape_[shape_.size() - 1] + storage_.extra_channels;
  }
  return tensor;
}

Array Argument::contents() const {
  Array array(type_, shape_);
  for_each_run([&](size_t here, size_t dense, size_t bytes) {
    std::memcpy(array.data() + dense, buffer_.data() + here, bytes);
  });
  return array;
}

bool Argument::holds(const Array& contents) const {
  bool same = true;
  for_each_run([&](size_t here, size_t dense, size_t bytes) {
    same &= std::memcmp(buffer_.data() + here, &contents.bytes()[dense], bytes) == 0;
  });
  return same;
}

const char* Argument::fault() const {
  if (!buffer_.surroundings_intact()) return "a write outside a tensor";
  if (!extent_.strides.empty()) {
    std::vector<uint8_t> gaps(buffer_.data(), buffer_.data() + buffer_.size());
    for_each_run([&](size_t here, size_t, size_t bytes) {
      std::memset(&gaps[here], FencedBuffer::pattern, bytes);
    });
    if (!FencedBuffer::is_pattern(gaps.data(), gaps.size()))
      return "a write between the elements of a view";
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
  const size_t bytes = transfer.length * size;
  for (int64_t row = 0; row < transfer.rows; ++row) {
    const int64_t at = extent_.origin + transfer.offset + row * transfer.stride;
    if (at < 0 || at + transfer.length > extent_.length) {
      transfer_fault_ = "a transfer outside a remote tensor";
      return;
    }
    void* here = buffer_.data() + static_cast<size_t>(at) * size;
    void* there = transfer.staging + row * transfer.staged_step;
    std::memcpy(to_staging ? there : here, to_staging ? here : there, bytes);
  }
}

}  // namespace poolpack::test

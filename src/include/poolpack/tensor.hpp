#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>

namespace poolpack {

namespace detail {
class Remote;
}

inline constexpr size_t max_rank = 8;
/// The most elements in a tensor or a window, and the largest size, stride, dilation or padding.
inline constexpr int64_t max_elements = INT32_MAX;

/// Operators compute on the first five; `float16` is IEEE binary16, held in a `uint16_t`.
/// The rest are for indices and masks, and `int32` also for the operators that only move elements.
enum class DataType : uint8_t { float32, float16, uint8, int8, int16, int32, uint32, int64 };

constexpr size_t size_of(DataType type) {
  constexpr std::array<uint8_t, 8> sizes{4, 2, 1, 1, 2, 4, 4, 8};
  return sizes[static_cast<size_t>(type)];
}

/// Up to `max_rank` values, without allocation. Further ones are dropped, and operators refuse a
/// list that has overflowed.
template <class T>
class List {
 public:
  constexpr List() = default;
  constexpr List(std::initializer_list<T> values) {
    for (const T& value : values) push_back(value);
  }

  constexpr void push_back(const T& value) {
    if (count_ < max_rank) values_[count_] = value;
    ++count_;
  }

  [[nodiscard]] constexpr size_t size() const { return overflowed() ? max_rank : count_; }
  [[nodiscard]] constexpr bool empty() const { return count_ == 0; }
  [[nodiscard]] constexpr bool overflowed() const { return count_ > max_rank; }
  constexpr T& operator[](size_t i) { return values_[i]; }
  constexpr const T& operator[](size_t i) const { return values_[i]; }
  [[nodiscard]] constexpr const T* begin() const { return values_.data(); }
  [[nodiscard]] constexpr const T* end() const { return values_.data() + size(); }

  friend constexpr bool operator==(const List& a, const List& b) {
    return a.count_ == b.count_ && std::equal(a.begin(), a.end(), b.begin());
  }

 private:
  std::array<T, max_rank> values_{};
  size_t count_ = 0;
};

using Shape = List<int64_t>;

/// The number of elements in a shape that an operator or a shape function has accepted.
constexpr size_t element_count(const Shape& shape) {
  size_t count = 1;
  for (const int64_t size : shape) count *= static_cast<size_t>(size);
  return count;
}

/// A row-major tensor that an operator reads. It borrows `data`, which is aligned for its type.
struct ConstTensor {
  const void* data = nullptr;
  DataType type = DataType::float32;
  Shape shape{};
  /// Elements from one pixel's start to the next one's, where the channels of a channels-last
  /// tensor are a slice of a wider one; 0 for dense data. Only the pooling operators take a slice.
  int64_t pixel_stride = 0;
  /// Not for users: stands in for `data` where a binding keeps the elements in another memory.
  detail::Remote* remote = nullptr;
};

/// A tensor that an operator writes. It must have the result's shape and type, and may not overlap
/// another argument. The members are those of `ConstTensor`.
struct Tensor {
  void* data = nullptr;
  DataType type = DataType::float32;
  Shape shape{};
  int64_t pixel_stride = 0;
  detail::Remote* remote = nullptr;

  operator ConstTensor() const { return {data, type, shape, pixel_stride, remote}; }
};

/// Where the channel axis is, whatever the number of spatial axes. With n spatial axes a tensor has
/// n + 2 axes (batch and channels), n + 1 (channels only) or n; only the last needs no layout.
enum class Layout : uint8_t { unspecified, nhwc, nchw };

/// Padding of one axis.
struct Pad {
  int64_t before = 0;
  int64_t after = 0;

  constexpr Pad() = default;
  constexpr Pad(int64_t both) : before(both), after(both) {}
  constexpr Pad(int64_t at_start, int64_t at_end) : before(at_start), after(at_end) {}
};

}  // namespace poolpack

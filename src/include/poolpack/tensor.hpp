#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <type_traits>

namespace poolpack {

inline constexpr size_t max_rank = 8;
/// The most elements in a tensor or a window, and the largest size, stride, dilation or padding.
inline constexpr int64_t max_elements = INT32_MAX;

/// `float16` is IEEE binary16, and `bfloat16` the upper half of a `float32`. A `uint16_t` holds
/// either.
enum class DataType : uint8_t {
  float32,
  float16,
  uint8,
  int8,
  int16,
  int32,
  uint32,
  int64,
  float64,
  uint16,
  bfloat16,
  uint64,
};

namespace detail {
inline constexpr size_t type_count = static_cast<size_t>(DataType::uint64) + 1;
}

constexpr size_t size_of(DataType type) {
  switch (type) {
    case DataType::uint8:
    case DataType::int8:
      return 1;
    case DataType::float16:
    case DataType::bfloat16:
    case DataType::uint16:
    case DataType::int16:
      return 2;
    case DataType::float32:
    case DataType::uint32:
    case DataType::int32:
      return 4;
    case DataType::float64:
    case DataType::int64:
    case DataType::uint64:
      return 8;
  }
  return 0;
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

/// A tensor that an operator reads. It borrows `data`, which is aligned for its type.
struct ConstTensor {
  const void* data = nullptr;
  DataType type = DataType::float32;
  Shape shape{};
  /// Elements from one pixel's start to the next one's, where the channels of a channels-last
  /// tensor are a slice of a wider one; 0 for dense data. Only the pooling operators take a slice.
  int64_t pixel_stride = 0;
  /// Elements from one position to the next along each axis, starting from `data`. They may be
  /// negative or 0. Empty for row-major data, and with a `pixel_stride`.
  List<int64_t> strides{};
};

/// A tensor that an operator writes. It must have the result's shape and type, and may neither
/// overlap another argument nor name an element twice. The members are those of `ConstTensor`.
struct Tensor {
  void* data = nullptr;
  DataType type = DataType::float32;
  Shape shape{};
  int64_t pixel_stride = 0;
  List<int64_t> strides{};

  operator ConstTensor() const { return {data, type, shape, pixel_stride, strides}; }
};

/// The element type that a C++ type holds.
template <class T>
consteval DataType data_type_of() {
  static_assert(!std::is_same_v<T, uint16_t>,
                "a uint16_t may hold DataType::uint16, float16 or bfloat16; say which");
  if constexpr (std::is_same_v<T, float>) {
    return DataType::float32;
  } else if constexpr (std::is_same_v<T, double>) {
    return DataType::float64;
  } else if constexpr (std::is_same_v<T, uint8_t> || std::is_same_v<T, bool>) {
    return DataType::uint8;
  } else if constexpr (std::is_same_v<T, int8_t>) {
    return DataType::int8;
  } else if constexpr (std::is_same_v<T, int16_t>) {
    return DataType::int16;
  } else if constexpr (std::is_same_v<T, int32_t>) {
    return DataType::int32;
  } else if constexpr (std::is_same_v<T, uint32_t>) {
    return DataType::uint32;
  } else if constexpr (std::is_same_v<T, uint64_t>) {
    return DataType::uint64;
  } else {
    static_assert(std::is_same_v<T, int64_t> || std::is_same_v<T, uint16_t>,
                  "poolpack has no element type for this C++ type");
    return DataType::int64;
  }
}

/// A `Tensor` with the type of its pointer, or a `ConstTensor` if the elements are const. A
/// `uint16_t` needs its type named, as in `tensor_of<DataType::float16>(bits, shape)`.
template <DataType Type, class T>
constexpr auto tensor_of(T* data, const Shape& shape, const List<int64_t>& strides = {}) {
  static_assert(sizeof(T) == size_of(Type), "the elements have another size than this DataType");
  return std::conditional_t<std::is_const_v<T>, ConstTensor, Tensor>{data, Type, shape, 0, strides};
}

template <class T>
constexpr auto tensor_of(T* data, const Shape& shape, const List<int64_t>& strides = {}) {
  return tensor_of<data_type_of<std::remove_const_t<T>>()>(data, shape, strides);
}

/// A span as one axis.
template <DataType Type, class T, size_t Extent>
constexpr auto tensor_of(std::span<T, Extent> elements) {
  return tensor_of<Type>(elements.data(), {static_cast<int64_t>(elements.size())});
}

template <class T, size_t Extent>
constexpr auto tensor_of(std::span<T, Extent> elements) {
  return tensor_of<data_type_of<std::remove_const_t<T>>()>(elements);
}

/// Where the channel axis is, whatever the number of spatial axes. With n spatial axes a tensor has
/// n + 2 axes (batch and channels), n + 1 (channels only) or n; only the last needs no layout.
enum class Layout : uint8_t { unspecified, nhwc, nchw };

/// What lies beyond the ends of an axis. It repeats as often as needed.
enum class Border : uint8_t {
  none,
  /// a a a | a b c
  edge,
  /// c b a | a b c
  symmetric,
  /// d c b | a b c d
  mirror,
  /// x y z | a b c
  wrap,
};

/// What a quantile gives where it falls between two elements.
enum class QuantileMethod : uint8_t { linear, lower, higher };

/// Padding of one axis.
struct Pad {
  int64_t before = 0;
  int64_t after = 0;

  constexpr Pad() = default;
  constexpr Pad(int64_t both) : before(both), after(both) {}
  constexpr Pad(int64_t at_start, int64_t at_end) : before(at_start), after(at_end) {}
};

}  // namespace poolpack

#pragma once

#include <cstring>
#include <initializer_list>
#include <span>

#include "configs/message.hpp"
#include "defaults.hpp"
#include "poolpack/backend.hpp"
#include "poolpack/context.hpp"
#include "poolpack/tensor.hpp"

namespace poolpack::c {

/// Turns the arguments of one C call into those of the C++ API. It checks only what C++'s types
/// rule out, and leaves the values to the operator. It keeps the first error, and from then on what
/// it gives is safe to hold but meaningless. `what` is the argument's name in a message.
class Reader {
 public:
  explicit Reader(const char* function) : function_(function) {}

  [[nodiscard]] bool ok() const { return status_.ok(); }
  [[nodiscard]] const Status& status() const { return status_; }
  void refuse(StatusCode code, const char* format,
              std::initializer_list<detail::Shown> values = {});

  /// Refuses null.
  bool present(const char* what, const void* pointer);

  Shape shape(const char* what, const poolpack_tensor* given);
  Tensor tensor(const char* what, const poolpack_tensor* given);
  /// One that is written to. A result need not be 0 or 1, so it may not be a bool.
  Tensor output(const char* what, const poolpack_tensor* given);

  List<int64_t> list(const char* what, const poolpack_list& given);
  List<Pad> list(const char* what, const poolpack_padding& given);

  template <class T>
  std::span<const T> span(const char* what, const T* values, size_t count) {
    if ((values != nullptr) == (count != 0)) return {values, count};
    refuse(StatusCode::invalid_value, "{} needs both a pointer and a count above 0", {what});
    return {};
  }

  template <class Enum>
  Enum choice(const char* what, int32_t given, Enum last) {
    if (given >= 0 && given <= static_cast<int32_t>(last)) return static_cast<Enum>(given);
    refuse(StatusCode::invalid_value, "{} must be one of its constants, from 0 to {}, got {}",
           {what, static_cast<int32_t>(last), given});
    return last;
  }

  /// The caller's struct, with defaults for the members that its older header lacked.
  template <class Struct>
  Struct complete(const char* what, const Struct* given) {
    Struct whole = defaults<Struct>;
    if (given == nullptr) return whole;
    size_t size = 0;
    std::memcpy(&size, static_cast<const void*>(given), sizeof size);
    if (knows_size(what, size, sizeof whole)) std::memcpy(&whole, given, size);
    return whole;
  }

  /// The default one for a null name. Null after an error.
  const Backend* backend(const char* name);

 private:
  bool knows_size(const char* what, size_t size, size_t newest);
  template <class Value, class Entry>
  List<Value> entries(const char* what, int32_t count, Entry entry);

  const char* function_;
  Status status_;
};

poolpack_dtype dtype_of(DataType type);

/// A C context, and its parallel-for as an executor.
class ContextReader final : private Executor {
 public:
  ContextReader(Reader& read, const poolpack_context* given);

  [[nodiscard]] Context context() {
    return {backend_, given_.parallel_for != nullptr ? this : nullptr};
  }

 private:
  [[nodiscard]] size_t concurrency() const override { return given_.concurrency; }
  void parallel_for(size_t count, Task task, void* argument) override {
    given_.parallel_for(given_.user_data, count, task, argument);
  }

  poolpack_context given_;
  const Backend* backend_ = nullptr;
};

}  // namespace poolpack::c

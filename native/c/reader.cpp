#include "reader.hpp"

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace poolpack::c {
namespace {

static_assert(POOLPACK_MAX_RANK == max_rank);

struct TypeCode {
  uint8_t code;
  DataType type;
};

constexpr TypeCode type_codes[] = {
    {POOLPACK_FLOAT, DataType::float16}, {POOLPACK_FLOAT, DataType::float32},
    {POOLPACK_FLOAT, DataType::float64}, {POOLPACK_INT, DataType::int8},
    {POOLPACK_INT, DataType::int16},     {POOLPACK_INT, DataType::int32},
    {POOLPACK_INT, DataType::int64},     {POOLPACK_UINT, DataType::uint8},
    {POOLPACK_UINT, DataType::uint16},   {POOLPACK_UINT, DataType::uint32},
    {POOLPACK_UINT, DataType::uint64},   {POOLPACK_BFLOAT, DataType::bfloat16},
    {POOLPACK_BOOL, DataType::uint8},
};

DataType type_of(Reader& read, const char* what, poolpack_dtype dtype) {
  for (const auto [code, type] : type_codes) {
    if (dtype.code == code && dtype.bits == 8 * size_of(type) && dtype.lanes == 1) return type;
  }
  read.refuse(
      StatusCode::invalid_type,
      "{} has a dtype of code {}, {} bits and {} lanes; it needs one lane of a float of 16, "
      "32 or 64 bits, a bfloat of 16, an integer of 8, 16, 32 or 64, or a bool of 8",
      {what, dtype.code, dtype.bits, dtype.lanes});
  return {};
}

bool is_host_memory(poolpack_device device) {
  const int32_t type = device.device_type;
  return type == POOLPACK_CPU || type == POOLPACK_CUDA_HOST || type == POOLPACK_ROCM_HOST ||
         type == POOLPACK_CUDA_MANAGED;
}

/// The caller may have cast a `DLTensor`, which only a copy of bytes may read.
poolpack_tensor copy_of(const poolpack_tensor* given) {
  poolpack_tensor copy;
  std::memcpy(&copy, given, sizeof copy);
  return copy;
}

}  // namespace

void Reader::refuse(StatusCode code, const char* format,
                    std::initializer_list<detail::Shown> values) {
  if (!ok()) return;
  detail::Message message(function_);
  message.add(format, values);
  status_ = message.status(code);
}

bool Reader::present(const char* what, const void* pointer) {
  if (pointer == nullptr) refuse(StatusCode::invalid_type, "{} must not be null", {what});
  return pointer != nullptr;
}

template <class Value, class Entry>
List<Value> Reader::entries(const char* what, int32_t count, Entry entry) {
  List<Value> values;
  if (count < 0 || count > POOLPACK_MAX_RANK) {
    refuse(StatusCode::invalid_value, "{} must have from 0 to {} axes, got {}",
           {what, max_rank, count});
  } else {
    for (int32_t i = 0; i < count; ++i) values.push_back(entry(i));
  }
  return values;
}

List<int64_t> Reader::list(const char* what, const poolpack_list& given) {
  return entries<int64_t>(what, given.count, [&](int32_t i) { return given.values[i]; });
}

List<Pad> Reader::list(const char* what, const poolpack_padding& given) {
  return entries<Pad>(what, given.count, [&](int32_t i) {
    return Pad(given.values[i].before, given.values[i].after);
  });
}

Shape Reader::shape(const char* what, const poolpack_tensor* given) {
  if (!present(what, given)) return {};
  const poolpack_tensor from = copy_of(given);
  if (from.ndim > 0 && from.shape == nullptr) {
    refuse(StatusCode::invalid_value, "{} has {} axes, but its shape is null", {what, from.ndim});
    return {};
  }
  return entries<int64_t>(what, from.ndim, [&](int32_t i) { return from.shape[i]; });
}

Tensor Reader::tensor(const char* what, const poolpack_tensor* given) {
  Tensor tensor{.shape = shape(what, given)};
  if (!ok()) return tensor;
  const poolpack_tensor from = copy_of(given);
  if (!is_host_memory(from.device)) {
    refuse(StatusCode::invalid_value,
           "{} has the device_type {}; it needs memory that the processor can read: POOLPACK_CPU "
           "(1), POOLPACK_CUDA_HOST (3), POOLPACK_ROCM_HOST (11) or POOLPACK_CUDA_MANAGED (13)",
           {what, from.device.device_type});
  }
  tensor.type = type_of(*this, what, from.dtype);
  if (from.strides != nullptr) {
    for (int32_t i = 0; i < from.ndim; ++i) tensor.strides.push_back(from.strides[i]);
  }
  const uint64_t room = UINTPTR_MAX - reinterpret_cast<uintptr_t>(from.data);
  if (from.byte_offset > std::min<uint64_t>(room, PTRDIFF_MAX)) {
    refuse(StatusCode::invalid_value, "{} has a byte_offset past the end of memory", {what});
  } else if (from.data != nullptr) {
    tensor.data = static_cast<std::byte*>(from.data) + from.byte_offset;
  }
  return tensor;
}

Tensor Reader::output(const char* what, const poolpack_tensor* given) {
  const Tensor written = tensor(what, given);
  if (ok() && copy_of(given).dtype.code == POOLPACK_BOOL) {
    refuse(StatusCode::invalid_type,
           "{} is a bool, which is only ever read, since a result need not be 0 or 1; give uint8",
           {what});
  }
  return written;
}

// A size no greater than the first member's is that of a zeroed struct, or of a pointer to one.
bool Reader::knows_size(const char* what, size_t size, size_t newest) {
  if (size > sizeof size && size <= newest && size % alignof(void*) == 0) return true;
  refuse(StatusCode::invalid_value,
         "{} must come from the struct's _init function, and a header no newer than this library; "
         "struct_size is {}, not {}",
         {what, size, newest});
  return false;
}

const Backend* Reader::backend(const char* name) {
  const Backend* found = nullptr;
  const Status status = name != nullptr ? find_backend(name, found) : default_backend(found);
  if (status.ok()) return found;
  std::string_view message = status.message();
  // C has no function of the name that `find_backend` puts first.
  if (name != nullptr) message.remove_prefix(message.find(' ') + 1);
  refuse(status.code(), "{}", {message});
  return nullptr;
}

ContextReader::ContextReader(Reader& read, const poolpack_context* given)
    : given_(read.complete("the context", given)) {
  if (given_.backend != nullptr) backend_ = read.backend(given_.backend);
  if (given_.parallel_for != nullptr && given_.concurrency == 0) {
    read.refuse(StatusCode::invalid_value,
                "the context has a parallel_for, so it needs a concurrency of at least 1");
  }
}

poolpack_dtype dtype_of(DataType type) {
  const auto* row = std::ranges::find(type_codes, type, &TypeCode::type);
  return {row->code, static_cast<uint8_t>(8 * size_of(type)), 1};
}

}  // namespace poolpack::c

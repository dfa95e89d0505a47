#include "call.hpp"

#include <array>

namespace poolpack::web {

using emscripten::EM_VAL;

namespace {

struct Description {
  uint32_t type;
  /// Null for an array outside the Wasm memory.
  void* address;
  uint32_t rank;
  std::array<uint32_t, max_rank> shape;
};

}  // namespace

// In imports.js. `emscripten::val` could do all of this, but with several crossings and a decoded
// string for each property, and its exceptions would unwind through the core.
extern "C" {
int poolpack_read_numbers(EM_VAL call, const char* key, double* numbers, size_t capacity);
bool poolpack_describe(EM_VAL call, const char* key, void* description);
bool poolpack_create(EM_VAL call, const char* key, const int64_t* shape, size_t rank);
void poolpack_copy_in(EM_VAL call, const char* key, const detail::Transfer* transfer);
void poolpack_copy_out(EM_VAL call, const char* key, const detail::Transfer* transfer);
void poolpack_write_text(EM_VAL call, const char* key, const char* text);
}

int Call::read(const char* key, std::span<double> numbers) const {
  return poolpack_read_numbers(handle_, key, numbers.data(), numbers.size());
}

double Call::number(const char* key, double otherwise) const {
  double value = 0;
  return read(key, {&value, 1}) == scalar ? value : otherwise;
}

std::optional<int64_t> Call::integer(const char* key) const {
  double value = 0;
  if (read(key, {&value, 1}) != scalar) return std::nullopt;
  return static_cast<int64_t>(value);
}

List<int64_t> Call::integers(const char* key) const {
  std::array<double, max_rank> numbers;
  const int count = read(key, numbers);
  List<int64_t> list;
  for (int i = 0; i < count; ++i) list.push_back(static_cast<int64_t>(numbers[i]));
  return list;
}

List<Pad> Call::pads(const char* key) const {
  std::array<double, 2 * max_rank> numbers;
  const int count = read(key, numbers);
  List<Pad> list;
  for (int i = 0; i < count; i += 2) {
    list.push_back({static_cast<int64_t>(numbers[i]), static_cast<int64_t>(numbers[i + 1])});
  }
  return list;
}

bool Call::create(const char* key, const Shape& shape) const {
  return poolpack_create(handle_, key, shape.begin(), shape.size());
}

void Call::write_text(const char* key, const char* text) const {
  poolpack_write_text(handle_, key, text);
}

bool Call::check(const Status& status) const {
  if (status.ok()) return true;
  const bool wrong_kind = status.code() == StatusCode::invalid_type;
  write_text(wrong_kind ? "typeError" : "rangeError", status.message());
  return false;
}

Operand::Operand(const Call& call, const char* key) : call_(call.handle_), key_(key) {
  Description description{};
  present_ = poolpack_describe(call_, key, &description);
  tensor_.type = static_cast<DataType>(description.type);
  tensor_.data = description.address;
  if (tensor_.data == nullptr) tensor_.data = call.hooks_.add(*this);
  for (uint32_t i = 0; i < description.rank; ++i) tensor_.shape.push_back(description.shape[i]);
}

namespace {

/// A dense array has steps only where a run is a column, which is as many rows of one element.
detail::Transfer as_rows(const detail::Transfer& transfer, uint32_t row, size_t item) {
  return {transfer.offset + static_cast<int32_t>(row) * transfer.stride, 1, transfer.length,
          transfer.step, transfer.staging + row * transfer.length * item};
}

}  // namespace

void Operand::read(const detail::Transfer& transfer) {
  if (transfer.step == 1) return poolpack_copy_in(call_, key_, &transfer);
  for (uint32_t row = 0; row < transfer.rows; ++row)
    read(as_rows(transfer, row, size_of(tensor_.type)));
}

void Operand::write(const detail::Transfer& transfer) {
  if (transfer.step == 1) return poolpack_copy_out(call_, key_, &transfer);
  for (uint32_t row = 0; row < transfer.rows; ++row)
    write(as_rows(transfer, row, size_of(tensor_.type)));
}

}  // namespace poolpack::web

#include "arguments.hpp"

#include <cstring>

#include "operators/base/element_bits.hpp"
#include "plain_array.hpp"

// In imports.js. It may throw: web/js/heap.ts recovers what the unwound call held.
extern "C" void poolpack_create_result(size_t slot);

namespace poolpack::web {

constinit Frame frame{};

namespace {

using Form = Description::Form;

/// They outlive the call, as a prepared plan that points to them does.
constinit std::array<PlainArray, slot_count> plain_arrays;

const double* option_after(const double* entry) {
  return entry + 2 + std::abs(static_cast<int>(entry[1]));
}

/// Where an option's length is, which its values follow. Null if it is absent.
const double* find(Key key) {
  for (const double* entry = frame.options.data(); *entry != 0; entry = option_after(entry)) {
    if (*entry == key.hash) return entry + 1;
  }
  return nullptr;
}

void set_shape(Description& tensor, const Shape& shape) {
  tensor.rank = shape.size();
  for (size_t axis = 0; axis < shape.size(); ++axis)
    tensor.shape[axis] = static_cast<int32_t>(shape[axis]);
}

/// Gives `out` the shape, if it is a bare array of as many elements or differs by axes of size 1.
void adapt(Description& out, const Shape& shape) {
  if (out.form == Form::bare) {
    if (static_cast<size_t>(out.shape[0]) == element_count(shape)) set_shape(out, shape);
    return;
  }
  std::array<int32_t, max_rank> strides{};
  size_t given = 0;
  const auto skip_ones = [&] {
    while (given < out.rank && out.shape[given] == 1) ++given;
  };
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) continue;
    skip_ones();
    if (given == out.rank || out.shape[given] != shape[axis]) return;
    strides[axis] = out.strides[given++];
  }
  skip_ones();
  if (given != out.rank) return;
  set_shape(out, shape);
  out.strides = strides;
}

}  // namespace

std::optional<double> Arguments::number(Key key) {
  const double* length = find(key);
  if (length == nullptr || *length >= 0) return std::nullopt;
  return length[1];
}

std::optional<int64_t> Arguments::integer(Key key) {
  const std::optional<double> value = number(key);
  if (!value) return std::nullopt;
  return static_cast<int64_t>(*value);
}

std::span<const double> Arguments::numbers(Key key) {
  const double* length = find(key);
  if (length == nullptr || *length < 0) return {};
  return {length + 1, static_cast<size_t>(*length)};
}

List<int64_t> Arguments::integers(Key key) {
  List<int64_t> list;
  for (const double value : numbers(key)) list.push_back(static_cast<int64_t>(value));
  return list;
}

List<Pad> Arguments::pads(Key key) {
  const std::span<const double> amounts = numbers(key);
  List<Pad> list;
  for (size_t i = 0; i < amounts.size(); i += 2)
    list.push_back({static_cast<int64_t>(amounts[i]), static_cast<int64_t>(amounts[i + 1])});
  return list;
}

std::span<const double> Arguments::all_options() {
  const double* end = frame.options.data();
  while (*end != 0) end = option_after(end);
  return {frame.options.data(), end};
}

template <class AnyTensor>
AnyTensor Arguments::described(size_t slot) {
  const Description& description = frame.tensors[slot];
  AnyTensor tensor{.data = description.address, .type = description.type};
  if (tensor.data == nullptr) {
    plain_arrays[slot] = PlainArray(slot);
    tensor.data = remotes_.add(plain_arrays[slot]);
  }
  for (size_t axis = 0; axis < description.rank; ++axis) {
    tensor.shape.push_back(description.shape[axis]);
    if (description.form == Form::strided) tensor.strides.push_back(description.strides[axis]);
  }
  return tensor;
}

ConstTensor Arguments::operand(Slot slot) { return described<ConstTensor>(slot); }

Tensor Arguments::written_input() { return described<Tensor>(input_slot); }

Tensor Arguments::result(size_t which, const Shape& shape) {
  const size_t slot = first_result_slot + which;
  Description& description = frame.tensors[slot];
  if (description.form == Form::unsized) {
    set_shape(description, shape);
    auto& room = frame.rooms[slot].bytes;
    const bool fits = element_count(shape) <= room.size() / size_of(description.type);
    description.address = fits ? room.data() : nullptr;
    if (!fits) poolpack_create_result(slot);
  } else if (description.form != Form::number) {
    adapt(description, shape);
  }
  return described<Tensor>(slot);
}

void Arguments::hand_over(size_t which, const ConstTensor& owned) {
  const size_t slot = first_result_slot + which;
  const size_t count = element_count(owned.shape);
  const Tensor output = result(which, owned.shape);
  if (frame.tensors[slot].address == nullptr) {
    plain_arrays[slot].move_run(0, count, owned.data, false);
  } else if (count != 0) {
    std::memcpy(output.data, owned.data, count * size_of(owned.type));
  }
}

template <class Number>
Status Arguments::long_list(std::span<const Number>& list) {
  static_assert(sizeof(Number) == sizeof(double));
  if (!has_extra()) return {};
  const auto count = static_cast<size_t>(frame.tensors[extra_slot].shape[0]);
  auto* entries = static_cast<Number*>(frame.tensors[extra_slot].address);
  if (entries == nullptr) {
    if (count <= SIZE_MAX / sizeof(Number)) list_memory_.reset(std::malloc(count * sizeof(Number)));
    if (!list_memory_) return {StatusCode::out_of_memory, "list: out of memory for its long list"};
    entries = static_cast<Number*>(list_memory_.get());
    PlainArray(extra_slot).move_run(0, count, entries, true);
  }
  for (Number& entry : std::span(entries, count))
    entry = static_cast<Number>(detail::load<double>(&entry));
  list = {entries, count};
  return {};
}

template Status Arguments::long_list(std::span<const double>&);
template Status Arguments::long_list(std::span<const int64_t>&);

}  // namespace poolpack::web

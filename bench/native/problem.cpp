#include "problem.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <random>
#include <stdexcept>
#include <string>

namespace poolpack::bench {
namespace {

constexpr size_t alignment = 64;
/// XNNPACK reads a little past the end of its input.
constexpr size_t slack = 128;

double decode_finite_float16(uint16_t bits) {
  const int exponent = (bits >> 10) & 31;
  const int significand = (bits & 1023) + (exponent > 0 ? 1024 : 0);
  return std::ldexp((bits >> 15) != 0 ? -significand : significand, std::max(exponent, 1) - 25);
}

double tolerance(const Job& job, double expected) {
  // Looser than poolpack's own bound, since a peer may sum a long row in float32.
  if (job.op == "softmax") return 1e-3 * expected;
  if (job.op != "averagePool" && job.op != "reduceMean") return 0;
  return job.type == DataType::float32 ? 1e-5 : 1;  // Peers round integers their own way.
}

/// For a batch of images that pooling leaves at their size.
bool is_near_border(const Job& job, size_t index, size_t margin) {
  const int64_t rows = job.layout == Layout::nhwc ? 1 : 2;
  return std::ranges::any_of(std::array{rows, rows + 1}, [&](int64_t axis) {
    const Extents extents(job.shape, axis);
    const size_t position = index / extents.inner % extents.length;
    return position < margin || position + margin >= extents.length;
  });
}

}  // namespace

Extents::Extents(const Shape& shape, int64_t axis) {
  for (size_t i = 0; i < shape.size(); ++i) {
    const int64_t side = static_cast<int64_t>(i) - axis;
    size_t& extent = side > 0 ? inner : length;
    (side < 0 ? outer : extent) *= static_cast<size_t>(shape[i]);
  }
}

Array::Array(DataType element_type, const Shape& sizes)
    : Tensor{.type = element_type, .shape = sizes},
      memory_(std::make_shared<std::vector<std::byte>>(bytes() + alignment + slack)) {
  data = memory_->data();
  size_t space = memory_->size();
  std::align(alignment, bytes(), data, space);
}

double Array::operator[](size_t index) const {
  switch (type) {
    case DataType::float32:
      return as<float>()[index];
    case DataType::float16:
      return decode_finite_float16(as<uint16_t>()[index]);
    case DataType::uint8:
      return as<uint8_t>()[index];
    case DataType::int8:
      return as<int8_t>()[index];
    case DataType::int16:
      return as<int16_t>()[index];
    case DataType::uint16:
      return as<uint16_t>()[index];
    case DataType::float64:
      return as<double>()[index];
    default:
      return as<int32_t>()[index];
  }
}

Array Array::in_layout(Layout from, Layout to) const {
  if (from == to) return *this;
  // Each image is a matrix to transpose. Its columns begin at the axis `split`.
  const size_t split = to == Layout::nhwc ? 2 : shape.size() - 1;
  Shape moved{shape[0]};
  for (size_t i = split; i < shape.size(); ++i) moved.push_back(shape[i]);
  for (size_t i = 1; i < split; ++i) moved.push_back(shape[i]);

  const size_t image = Extents(shape, 0).inner;
  const size_t columns = Extents(shape, static_cast<int64_t>(split) - 1).inner;
  const size_t width = size_of(type);
  Array result(type, moved);
  for (size_t i = 0; i < count(); ++i) {
    const size_t within = i % image;
    const size_t target = i - within + (within % columns * (image / columns)) + (within / columns);
    std::memcpy(result.as<std::byte>() + (target * width), as<std::byte>() + (i * width), width);
  }
  return result;
}

Array Array::as_float32() const {
  if (type == DataType::float32) return *this;
  Array result(DataType::float32, shape);
  for (size_t i = 0; i < count(); ++i) result.as<float>()[i] = static_cast<float>((*this)[i]);
  return result;
}

Array random_input(const Job& job) {
  Array input(job.type, job.shape);
  std::mt19937 random(static_cast<uint32_t>(input.count()));
  if (job.type == DataType::float32) {
    std::uniform_real_distribution<float> uniform(-1, 1);
    std::generate_n(input.as<float>(), input.count(), [&] { return uniform(random); });
  } else if (job.type == DataType::float64) {
    std::uniform_real_distribution<double> uniform(-1, 1);
    std::generate_n(input.as<double>(), input.count(), [&] { return uniform(random); });
  } else if (job.type == DataType::float16) {
    // Without the exponent's top bit, every pattern is finite.
    std::generate_n(input.as<uint16_t>(), input.count(), [&] { return random() & 0xBFFF; });
  } else {
    std::generate_n(input.as<uint8_t>(), input.bytes(), [&] { return random(); });
  }
  return input;
}

void check(const Job& job, const Outputs& outputs, const Outputs& expected, size_t margin) {
  if (outputs.empty()) throw std::runtime_error("there is no output");
  for (size_t n = 0; n < outputs.size(); ++n) {
    const Array& got = outputs[n];
    const Array& wanted = expected.at(n);
    const std::string name = "output " + std::to_string(n);
    if (got.count() != wanted.count()) throw std::runtime_error(name + " has the wrong size");
    for (size_t i = 0; i < got.count(); ++i) {
      if (std::abs(got[i] - wanted[i]) <= tolerance(job, wanted[i])) continue;
      if (margin > 0 && is_near_border(job, i, margin)) continue;
      throw std::runtime_error("element " + std::to_string(i) + " of " + name + " is " +
                               std::to_string(got[i]) + ", not " + std::to_string(wanted[i]));
    }
  }
}

}  // namespace poolpack::bench

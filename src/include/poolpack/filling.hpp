#pragma once

#include <cstdint>
#include <span>

#include "poolpack/context.hpp"
#include "poolpack/export.hpp"
#include "poolpack/status.hpp"
#include "poolpack/tensor.hpp"

namespace poolpack {

/// One number, or a colour: one number for each element of the last axis. A colour is borrowed.
/// An integer type must hold each number exactly.
struct FillValue {
  double number = 0;
  /// Counts unless it is empty.
  std::span<const double> colour;

  constexpr FillValue() = default;
  constexpr FillValue(double value) : number(value) {}
  constexpr FillValue(std::span<const double> values) : colour(values) {}
};

struct FillOptions {
  /// A colour spans the tensor's whole last axis, whatever part of it the box covers.
  FillValue value{};
  /// The box's corner. Empty for the origin.
  List<int64_t> start{};
  /// Empty for everything from `start` on.
  List<int64_t> size{};
};

POOLPACK_API Status fill(const Tensor& tensor, const FillOptions& options,
                         const Context& context = {});

struct PadOptions {
  /// One entry for each axis.
  List<Pad> padding{};
  /// A colour spans the output's last axis.
  FillValue value{};
  /// Any but `none` takes no `value`, and cannot extend an empty axis.
  Border border = Border::none;
};

POOLPACK_API Status pad_shape(const Shape& input, const PadOptions& options, Shape& output);

POOLPACK_API Status pad(const ConstTensor& input, const PadOptions& options, const Tensor& output,
                        const Context& context = {});

}  // namespace poolpack

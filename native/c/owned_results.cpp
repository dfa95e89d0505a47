// The operators whose result's size depends on the data, so that the library allocates it.
#include <new>
#include <utility>

#include "run.hpp"

namespace poolpack::c {
namespace {

ConstTensor positions_of(const Peaks& peaks) { return peaks.coordinates(); }
ConstTensor positions_of(const Nucleus& nucleus) { return nucleus.indices(); }

/// A C struct of values and positions, with what those point into.
template <class Tensors, class Result>
struct Owner : Tensors {
  explicit Owner(Result&& found)
      : Tensors{}, result(std::move(found)), shape(positions_of(result).shape) {
    static_cast<Tensors&>(*this) = {describe(result.values()), describe(positions_of(result))};
  }

  [[nodiscard]] poolpack_tensor describe(const ConstTensor& tensor) const {
    return {.data = const_cast<void*>(tensor.data),
            .device = {POOLPACK_CPU, 0},
            .ndim = static_cast<int32_t>(tensor.shape.size()),
            .dtype = dtype_of(tensor.type),
            .shape = shape.begin(),
            .strides = nullptr,
            .byte_offset = 0};
  }

  Result result;
  /// The positions' shape, which starts with that of the values.
  Shape shape;
};

template <class Options, class Result, class Tensors>
poolpack_status hand_over(const char* name,
                          Status (*compute)(const ConstTensor&, const Options&, Result&,
                                            const Context&),
                          const poolpack_tensor* input, const auto* options, const char* what,
                          Tensors** result, const poolpack_context* context) {
  Reader read(name);
  if (!read.present(what, result)) return report(read.status());
  *result = nullptr;
  Result found;
  const poolpack_status status =
      run(name, compute, context, Input{"the input", input}, options, &found);
  if (status != POOLPACK_OK) return status;
  *result = new (std::nothrow) Owner<Tensors, Result>(std::move(found));
  if (*result == nullptr) read.refuse(StatusCode::out_of_memory, "out of memory for its result");
  return report(read.status());
}

}  // namespace
}  // namespace poolpack::c

using poolpack::c::hand_over;
using poolpack::c::Owner;

poolpack_status poolpack_find_peaks(const poolpack_tensor* input,
                                    const poolpack_peak_options* options, poolpack_peaks** peaks,
                                    const poolpack_context* context) {
  return hand_over("find_peaks", poolpack::find_peaks, input, options, "the peaks", peaks, context);
}

void poolpack_peaks_free(poolpack_peaks* peaks) {
  delete static_cast<Owner<poolpack_peaks, poolpack::Peaks>*>(peaks);
}

poolpack_status poolpack_top_p(const poolpack_tensor* input, const poolpack_top_p_options* options,
                               poolpack_nucleus** nucleus, const poolpack_context* context) {
  return hand_over("top_p", poolpack::top_p, input, options, "the nucleus", nucleus, context);
}

void poolpack_nucleus_free(poolpack_nucleus* nucleus) {
  delete static_cast<Owner<poolpack_nucleus, poolpack::Nucleus>*>(nucleus);
}

// The backends by name, and their microkernels with XNNPACK's conventions.
#include <algorithm>
#include <array>
#include <utility>

#include "configs/backends.hpp"
#include "reader.hpp"
#include "status.hpp"

namespace poolpack::c {
namespace {

struct Configs {
  poolpack_f32_maxpool_config_t f32_maxpool;
  poolpack_u8_maxpool_config_t u8_maxpool;
  poolpack_f32_argmaxpool_config_t f32_argmaxpool;
  poolpack_x32_unpool_config_t x32_unpool;
  poolpack_f32_rmax_config_t f32_rmax;
  poolpack_f16_rmax_config_t f16_rmax;
  poolpack_u8_rmax_config_t u8_rmax;
  poolpack_fill_config_t fill;
};

/// Callers build their increments on these, so they stay whatever passes the kernels make.
constexpr size_t first_taps = 9;
constexpr size_t later_taps = 8;

/// The pointers that a pixel uses up.
constexpr size_t whole_passes(size_t taps) {
  const size_t rest = taps - std::min(taps, first_taps);
  return first_taps + (rest + later_taps - 1) / later_taps * later_taps;
}

template <class T>
const void* const* untyped(const T** pointers) {
  return reinterpret_cast<const void* const*>(pointers);
}

/// A C kernel has no argument for its backend, so each place in `backends()` has functions of its
/// own.
template <size_t Place>
class Adapters {
 public:
  static Configs configs() {
    if (Place >= backends().size()) return {};
    const Backend& b = *(backend_ = backends()[Place]);
    return {
        .f32_maxpool = {b.maxpool_float32.name, maxpool<&Backend::maxpool_float32>, first_taps,
                        later_taps, b.maxpool_float32.channel_tile},
        .u8_maxpool = {b.maxpool_uint8.name, maxpool<&Backend::maxpool_uint8>, first_taps,
                       later_taps, b.maxpool_uint8.channel_tile},
        .f32_argmaxpool = {b.argmaxpool_float32.name, argmaxpool, UINT32_MAX, 0,
                           b.argmaxpool_float32.channel_tile},
        .x32_unpool = {b.unpool.name, unpool, b.unpool.channel_tile},
        .f32_rmax = {b.rmax_float32.name, rmax<&Backend::rmax_float32>,
                     b.rmax_float32.element_tile},
        .f16_rmax = {b.rmax_float16.name, rmax<&Backend::rmax_float16>,
                     b.rmax_float16.element_tile},
        .u8_rmax = {b.rmax_uint8.name, rmax<&Backend::rmax_uint8>, b.rmax_uint8.element_tile},
        .fill = {b.fill.name, b.fill.kernel, 1, b.fill.byte_tile},
    };
  }

 private:
  template <auto Config, class T, class Bounds>
  static void maxpool(size_t pixels, size_t taps, size_t channels, const T** input,
                      size_t input_offset, T* output, size_t input_increment,
                      size_t output_increment, const Bounds* params) {
    const Indirection windows{untyped(input), pixels,
                              taps,           channels,
                              input_offset,   whole_passes(taps) * sizeof(void*) + input_increment};
    (backend_->*Config)
        .kernel(&windows, output, channels * sizeof(T) + output_increment, params->min,
                params->max);
  }

  static void argmaxpool(size_t pixels, size_t taps, size_t channels, const float** input,
                         size_t input_offset, float* output, uint32_t* index,
                         size_t input_increment, size_t output_increment) {
    const Indirection windows{untyped(input), pixels,       taps,
                              channels,       input_offset, input_increment};
    backend_->argmaxpool_float32.kernel(&windows, output,
                                        channels * sizeof(float) + output_increment, index);
  }

  static void unpool(size_t taps, size_t channels, uint32_t fill, const uint32_t* input,
                     const uint32_t* index, uint32_t** output) {
    backend_->unpool.kernel(taps, channels, fill, input, index, output);
  }

  template <auto Config, class T>
  static void rmax(size_t bytes, const T* input, T* output) {
    (backend_->*Config).kernel(bytes / sizeof(T), input, output);
  }

  /// Set once, before any caller has a kernel.
  static inline const Backend* backend_ = nullptr;
};

const Configs& configs_of(const Backend* backend) {
  static const auto table = []<size_t... Places>(std::index_sequence<Places...>) {
    return std::array{Adapters<Places>::configs()...};
  }(std::make_index_sequence<detail::most_backends>());
  return table[static_cast<size_t>(std::ranges::find(backends(), backend) - backends().begin())];
}

/// Null, with an error message, if there is none.
const Backend* backend_named(const char* function, const char* name) {
  Reader read(function);
  const Backend* backend = read.backend(name);
  report(read.status());
  return backend;
}

template <class Config>
const Config* find_config(const char* function, const char* name, Config Configs::* member) {
  const Backend* backend = backend_named(function, name);
  return backend != nullptr ? &(configs_of(backend).*member) : nullptr;
}

}  // namespace
}  // namespace poolpack::c

using poolpack::c::Configs;
using poolpack::c::find_config;

const char* poolpack_backend_name(size_t index) {
  return index < poolpack::backends().size() ? poolpack::backends()[index]->name : nullptr;
}

const char* poolpack_default_backend() {
  const poolpack::Backend* backend = poolpack::c::backend_named("default_backend", nullptr);
  return backend != nullptr ? backend->name : nullptr;
}

const poolpack_f32_maxpool_config_t* poolpack_f32_maxpool_config(const char* backend) {
  return find_config("f32_maxpool_config", backend, &Configs::f32_maxpool);
}

const poolpack_u8_maxpool_config_t* poolpack_u8_maxpool_config(const char* backend) {
  return find_config("u8_maxpool_config", backend, &Configs::u8_maxpool);
}

const poolpack_f32_argmaxpool_config_t* poolpack_f32_argmaxpool_config(const char* backend) {
  return find_config("f32_argmaxpool_config", backend, &Configs::f32_argmaxpool);
}

const poolpack_x32_unpool_config_t* poolpack_x32_unpool_config(const char* backend) {
  return find_config("x32_unpool_config", backend, &Configs::x32_unpool);
}

const poolpack_f32_rmax_config_t* poolpack_f32_rmax_config(const char* backend) {
  return find_config("f32_rmax_config", backend, &Configs::f32_rmax);
}

const poolpack_f16_rmax_config_t* poolpack_f16_rmax_config(const char* backend) {
  return find_config("f16_rmax_config", backend, &Configs::f16_rmax);
}

const poolpack_u8_rmax_config_t* poolpack_u8_rmax_config(const char* backend) {
  return find_config("u8_rmax_config", backend, &Configs::u8_rmax);
}

const poolpack_fill_config_t* poolpack_fill_config(const char* backend) {
  return find_config("fill_config", backend, &Configs::fill);
}

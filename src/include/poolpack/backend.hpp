// The microkernel layer, for people who build their own operators. Its design follows XNNPACK's.
//
// Kernels validate nothing, allocate nothing and touch no byte outside their buffers. Every backend
// gives the same bits. Preconditions: each count is at least 1, pointers are aligned for their
// element type, outputs overlap no input, and flush-to-zero is off.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "poolpack/export.hpp"
#include "poolpack/status.hpp"

namespace poolpack {

namespace detail {
struct Target;
}

/// What the processor and the operating system support.
struct HardwareConfig {
  /// In WebAssembly, this describes the host that runs the engine.
  bool x86 = false;
  bool sse2 = false;
  /// AVX2 with the rest of x86-64-v3: FMA, F16C, BMI1, BMI2, LZCNT and MOVBE.
  bool avx2 = false;
  /// AVX-512 F, CD, BW, DQ and VL.
  bool avx512 = false;
  bool neon = false;
};

/// The windows of a row of output pixels. Each pixel has a list of `taps` pointers, and each
/// pointer leads to `channels` elements.
struct Indirection {
  const void* const* pointers;
  size_t pixels;
  size_t taps;
  size_t channels;
  /// Bytes added to every pointer, so that one buffer serves a whole batch.
  size_t offset;
  /// Bytes from the start of one pixel's list to the next one's. Lists may overlap.
  size_t increment;
};

template <class T>
struct MaxPoolConfig {
  const char* name;
  /// Writes each channel's maximum, clamped to [low, high]. `output_increment` is the bytes from
  /// one pixel's start to the next one's. NaN wins and comes out canonical; -0 is below +0.
  void (*kernel)(const Indirection* input, T* output, size_t output_increment, T low, T high);
  /// The taps in the first pass over a pixel, and in each later one.
  size_t first_pass_taps;
  size_t later_pass_taps;
  /// The channels in one vector.
  size_t channel_tile;
};

struct ArgMaxPoolConfig {
  const char* name;
  /// Copies each channel's first greatest element bit for bit, and writes its position in the
  /// pointer list to `positions`, which is dense. The first NaN wins, and the two zeros tie.
  void (*kernel)(const Indirection* input, float* output, size_t output_increment,
                 uint32_t* positions);
  size_t first_pass_taps;
  size_t later_pass_taps;
  size_t channel_tile;
};

struct UnpoolConfig {
  const char* name;
  /// Sets `outputs[t][c]` to `values[c]` where `positions[c]` is t, and to `fill` elsewhere.
  /// Pointers may repeat, as they do at padding: no fill overwrites a value of the same call. That
  /// unpools an image only if its windows cover it and do not overlap.
  void (*kernel)(size_t taps, size_t channels, uint32_t fill, const uint32_t* values,
                 const uint32_t* positions, uint32_t* const* outputs);
  size_t channel_tile;
};

template <class T>
struct RMaxConfig {
  const char* name;
  /// Writes the maximum of `count` elements. NaN wins and comes out canonical; -0 is below +0.
  void (*kernel)(size_t count, const T* input, T* output);
  /// The elements in one turn of the main loop.
  size_t element_tile;
};

struct FillConfig {
  const char* name;
  /// Writes `rows` rows of `bytes` bytes, `stride` bytes apart and at any alignment. Each row
  /// repeats the four bytes of `pattern`, lowest first.
  void (*kernel)(size_t rows, size_t bytes, void* output, size_t stride, uint32_t pattern);
  /// The bytes in one vector.
  size_t byte_tile;
};

/// The kernels for one instruction set. Backends are immutable and live as long as the program.
struct Backend {
  /// "scalar", "sse2", "avx2", "avx512" or "neon"; in WebAssembly "scalar", or "simd" or
  /// "relaxed-simd" with "-x86" or "-arm" after it.
  const char* name;
  MaxPoolConfig<float> maxpool_float32;
  MaxPoolConfig<uint8_t> maxpool_uint8;
  ArgMaxPoolConfig argmaxpool_float32;
  UnpoolConfig unpool;
  RMaxConfig<float> rmax_float32;
  RMaxConfig<uint16_t> rmax_float16;
  RMaxConfig<uint8_t> rmax_uint8;
  FillConfig fill;
  /// Opaque: how the operators find their own kernels.
  const detail::Target* target;
};

// These four are safe to call from any number of threads, at first use too.

POOLPACK_API const HardwareConfig& hardware_config();

/// Every backend that this processor can run, fastest first.
POOLPACK_API std::span<const Backend* const> backends();

/// Fails for a name that is unknown, or that this processor cannot run.
POOLPACK_API Status find_backend(std::string_view name, const Backend*& backend);

/// The fastest backend, or the one that the environment variable POOLPACK_BACKEND named at first
/// use. Fails as `find_backend` does, and so does every operator that needs the default.
POOLPACK_API Status default_backend(const Backend*& backend);

}  // namespace poolpack

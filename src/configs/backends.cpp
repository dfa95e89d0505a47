// The choice of kernels from the hardware config, made once.
#include "configs/backends.hpp"

#include <array>

#include "configs/message.hpp"
#include "configs/platform.hpp"

namespace poolpack {
namespace {

struct Usable {
  std::array<const Backend*, 4> list{};
  size_t count = 0;

  explicit Usable([[maybe_unused]] const HardwareConfig& hardware) {
#if defined(__wasm_simd128__)
    add(hardware.x86 ? detail::wasm_x86_backend : detail::wasm_arm_backend);
    add(hardware.x86 ? detail::wasm_arm_backend : detail::wasm_x86_backend);
#else
#if defined(__x86_64__) || defined(__i386__) || defined(_M_X64) || defined(_M_IX86)
    if (hardware.avx512) add(detail::avx512_backend);
    if (hardware.avx2) add(detail::avx2_backend);
    if (hardware.sse2) add(detail::sse2_backend);
#elif defined(__aarch64__) || defined(__arm__) || defined(_M_ARM64)
    if (hardware.neon) add(detail::neon_backend);
#endif
    add(detail::scalar_backend);
#endif
  }

  void add(const Backend& backend) { list[count++] = &backend; }
};

Status find(const char* who, std::string_view name, const Backend*& backend) {
  for (const Backend* candidate : backends()) {
    if (name == candidate->name) {
      backend = candidate;
      return {};
    }
  }
  detail::Message message(who);
  message.add("this processor has no backend \"{}\"; it has", {name.substr(0, 64)});
  for (const Backend* usable : backends()) message.add(" \"{}\"", {usable->name});
  return message.status(StatusCode::invalid_value);
}

struct Default {
  const Backend* backend = backends().front();
  Status status;

  Default() {
    const char* name = detail::requested_backend();
    if (name != nullptr && *name != '\0') status = find("POOLPACK_BACKEND", name, backend);
  }
};

}  // namespace

const HardwareConfig& hardware_config() {
  static const HardwareConfig config = detail::detect_hardware();
  return config;
}

std::span<const Backend* const> backends() {
  static const Usable usable(hardware_config());
  return {usable.list.data(), usable.count};
}

Status find_backend(std::string_view name, const Backend*& backend) {
  return find("find_backend", name, backend);
}

Status default_backend(const Backend*& backend) {
  static const Default chosen;
  if (!chosen.status.ok()) return chosen.status;
  backend = chosen.backend;
  return {};
}

}  // namespace poolpack

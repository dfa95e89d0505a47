// The choice of kernels from the hardware config, made once.
#include "configs/backends.hpp"

#include <array>

#include "configs/message.hpp"
#include "configs/platform.hpp"

namespace poolpack {
namespace {

struct Offer {
  const Backend* backend;
  bool usable;
};

/// This build's backends, fastest first.
auto offers([[maybe_unused]] const HardwareConfig& hardware) {
  using namespace detail;
  return std::array{
#if defined(__wasm_simd128__)
      Offer{hardware.x86 ? &wasm_x86_backend : &wasm_arm_backend, true},
      Offer{hardware.x86 ? &wasm_arm_backend : &wasm_x86_backend, true},
#else
#if defined(__x86_64__) || defined(__i386__) || defined(_M_X64) || defined(_M_IX86)
      Offer{&avx512_backend, hardware.avx512},
      Offer{&avx2_backend, hardware.avx2},
      Offer{&sse2_backend, hardware.sse2},
#elif defined(__aarch64__) || defined(__arm__) || defined(_M_ARM64)
      Offer{&neon_backend, hardware.neon},
#endif
      Offer{&scalar_backend, true},
#endif
  };
}

static_assert(std::tuple_size_v<decltype(offers({}))> <= detail::most_backends);

struct Usable {
  std::array<const Backend*, detail::most_backends> list{};
  size_t count = 0;

  explicit Usable(const HardwareConfig& hardware) {
    for (const Offer& offer : offers(hardware)) {
      if (offer.usable) list[count++] = offer.backend;
    }
  }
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

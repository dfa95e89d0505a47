// What an instance has beside its operators: a backend, and memory for resident tensors.
#include "instance.hpp"

#include <emscripten/bind.h>

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "call.hpp"
#include "poolpack/backend.hpp"

namespace poolpack::web {
namespace {

constinit Context chosen;

/// Chooses the backend for the `host` argument, and answers with what `info` shows.
void open(emscripten::val arguments) {  // NOLINT(performance-unnecessary-value-param)
  enum class Host : uint8_t { automatic, x86, arm };
  const Call call(arguments);
  const auto wanted = call.choice<Host>("host");
  const bool x86 = wanted == Host::automatic ? hardware_config().x86 : wanted == Host::x86;
  const char* host = x86 ? "x86" : "arm";

  // The scalar module has one backend for both hosts.
  const Backend* backend = backends().front();
  for (const Backend* candidate : backends()) {
    if (std::string_view(candidate->name).ends_with(host)) backend = candidate;
  }
  chosen.backend = backend;

  call.write_text("version", POOLPACK_VERSION);
  call.write_text("backend", backend->name);
  call.write_text("host", host);
  call.write_text("maxpool.float32", backend->maxpool_float32.name);
  call.write_text("maxpool.uint8", backend->maxpool_uint8.name);
  call.write_text("argmaxpool.float32", backend->argmaxpool_float32.name);
  call.write_text("unpool", backend->unpool.name);
  call.write_text("rmax.float32", backend->rmax_float32.name);
  call.write_text("rmax.float16", backend->rmax_float16.name);
  call.write_text("rmax.uint8", backend->rmax_uint8.name);
  call.write_text("fill", backend->fill.name);
}

/// Returns 0 if the memory cannot grow that far.
uintptr_t allocate(size_t bytes) {
  constexpr size_t cache_line = 64;
  const size_t whole_lines = (bytes / cache_line + 1) * cache_line;
  return reinterpret_cast<uintptr_t>(std::aligned_alloc(cache_line, whole_lines));
}

void release(uintptr_t address) {
  std::free(reinterpret_cast<void*>(address));  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

const Context& context() { return chosen; }

EMSCRIPTEN_BINDINGS(instance) {
  emscripten::function("open", open);
  emscripten::function("allocate", allocate);
  emscripten::function("release", release);
}

}  // namespace poolpack::web

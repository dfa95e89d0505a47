// What an instance has beside its operators: a backend, and facts that web/js needs.
#include "instance.hpp"

#include <emscripten/bind.h>
#include <emscripten/heap.h>
#include <emscripten/val.h>

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "configs/subset.hpp"
#include "crew.hpp"
#include "frame.hpp"
#include "operators/base/element_types.hpp"
#include "poolpack/backend.hpp"

// The linker's mark for the end of the stack and the static data.
extern "C" std::byte __heap_base;  // NOLINT(bugprone-reserved-identifier)

namespace poolpack::web {
namespace {

using emscripten::val;

constinit Context chosen;

val address_of(const void* object) { return val(reinterpret_cast<uintptr_t>(object)); }

val type_table() {
  val table = val::array();
  for (const detail::ElementType& type : detail::element_types) {
    val row = val::object();
    row.set("name", val(type.name));
    row.set("isInteger", detail::integer_types.has(type.type));
    row.set("isBuilt", detail::is_built(type.type));
    row.set("isIndex", detail::index_types.has(type.type));
    table.set(static_cast<int>(type.type), row);
  }
  return table;
}

val kernel_names(const Backend& backend) {
  val names = val::object();
  names.set("maxpool.float32", val(backend.maxpool_float32.name));
  names.set("maxpool.uint8", val(backend.maxpool_uint8.name));
  names.set("argmaxpool.float32", val(backend.argmaxpool_float32.name));
  names.set("unpool", val(backend.unpool.name));
  names.set("rmax.float32", val(backend.rmax_float32.name));
  names.set("rmax.float16", val(backend.rmax_float16.name));
  names.set("rmax.uint8", val(backend.rmax_uint8.name));
  names.set("fill", val(backend.fill.name));
  return names;
}

/// Chooses the backend for a host, and answers with the `Facts` of web/js/glue.d.ts.
val open(int wanted_host) {
  enum class Host : uint8_t { automatic, x86, arm };
  const auto wanted = static_cast<Host>(wanted_host);
  const bool x86 = wanted == Host::automatic ? hardware_config().x86 : wanted == Host::x86;
  const char* host = x86 ? "x86" : "arm";

  // The scalar module has one backend for both hosts.
  chosen.backend = backends().front();
  for (const Backend* candidate : backends()) {
    if (std::string_view(candidate->name).ends_with(host)) chosen.backend = candidate;
  }

  val facts = val::object();
  facts.set("version", val(POOLPACK_VERSION));
  facts.set("backend", val(chosen.backend->name));
  facts.set("host", val(host));
  facts.set("kernels", kernel_names(*chosen.backend));
  facts.set("types", type_table());
  facts.set("heapStart", address_of(&__heap_base));
  facts.set("tensors", address_of(&frame.tensors));
  facts.set("options", address_of(&frame.options));
  facts.set("message", address_of(&frame.message));
  facts.set("rooms", address_of(&frame.rooms));
  facts.set("roomBytes", sizeof(Room));
  return facts;
}

void set_threads(size_t count) { chosen.executor = crew_of(count); }

bool grow_to(size_t bytes) { return emscripten_resize_heap(bytes) != 0; }

}  // namespace

const Context& context() { return chosen; }

EMSCRIPTEN_BINDINGS(instance) {
  emscripten::function("open", open);
  emscripten::function("growTo", grow_to);
  emscripten::function("setThreads", set_threads);
}

}  // namespace poolpack::web

// Embind links these into every program, and this one needs none. Defined as nothing, they save a
// quarter of the glue, and printf's tables.
#include <emscripten/bind.h>

namespace emscripten::internal {

// NOLINTBEGIN(bugprone-reserved-identifier): the names are Embind's.
extern "C" {
// None of these types crosses the boundary.
void _embind_register_bigint(TYPEID, const char*, size_t, int64_t, uint64_t) {}
void _embind_register_bool(TYPEID, const char*, bool, bool) {}
void _embind_register_float(TYPEID, const char*, size_t) {}
void _embind_register_memory_view(TYPEID, unsigned, const char*) {}
void _embind_register_std_string(TYPEID, const char*) {}
void _embind_register_std_wstring(TYPEID, size_t, const char*) {}

// Only names an unbound type, which the linker rules out.
int siprintf(char*, const char*, ...) { return 0; }
}
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace emscripten::internal

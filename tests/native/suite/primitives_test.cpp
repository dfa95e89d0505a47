// Runs primitives/checks.cpp for each instruction set that this processor has.
#include <algorithm>

#include "primitives/probe.hpp"
#include "suite/assertions.hpp"

namespace poolpack::test::sets {
namespace {

TEST(Primitives, AgreeWithScalarCode) {
  const std::array built{POOLPACK_SETS};
  for (const Backend* backend : backends()) {
    const std::string_view name = backend->name;
    const std::string_view wanted = name.find("simd-") == std::string_view::npos ? name : "wasm";
    const auto set = std::ranges::find(built, wanted, &InstructionSet::name);
    ASSERT_NE(set, built.end()) << name;
    for (uint64_t seed = 0; seed < 300; ++seed) {
      Probe probe(seed);
      set->check(probe);
      ASSERT_TRUE(passes(probe.report())) << name << ", case " << seed;
    }
  }
}

}  // namespace
}  // namespace poolpack::test::sets

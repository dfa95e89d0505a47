#include "poolpack/backend.hpp"

#include <gtest/gtest.h>

#include <string>
#include <vector>

namespace poolpack::test {
namespace {

TEST(Backends, EachIsFoundByItsName) {
  ASSERT_FALSE(backends().empty());
  for (const Backend* backend : backends()) {
    const Backend* found = nullptr;
    EXPECT_TRUE(find_backend(backend->name, found).ok());
    EXPECT_EQ(found, backend);
  }
}

TEST(Backends, AnUnknownOrUnsupportedNameIsAnErrorThatListsTheChoices) {
  for (const char* name : {"", "scala", "scalar2", hardware_config().x86 ? "neon" : "avx2"}) {
    const Backend* found = nullptr;
    const Status status = find_backend(name, found);
    EXPECT_EQ(status.code(), StatusCode::invalid_value) << name;
    EXPECT_NE(std::string(status.message()).find(backends()[0]->name), std::string::npos);
  }
}

#ifndef __EMSCRIPTEN__
TEST(Backends, TheListFollowsTheHardwareFastestFirst) {
  const HardwareConfig& hardware = hardware_config();
  std::vector<std::string> expected;
  if (hardware.avx512) expected.emplace_back("avx512");
  if (hardware.avx2) expected.emplace_back("avx2");
  if (hardware.sse2) expected.emplace_back("sse2");
  if (hardware.neon) expected.emplace_back("neon");
  expected.emplace_back("scalar");
  std::vector<std::string> listed;
  for (const Backend* backend : backends()) listed.emplace_back(backend->name);
  EXPECT_EQ(listed, expected);
}
#endif

#if defined(__GNUC__) && (defined(__x86_64__) || defined(__i386__))
TEST(Backends, DetectionAgreesWithTheCompilersRuntime) {
  EXPECT_EQ(hardware_config().avx2,
            __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"));
  EXPECT_EQ(hardware_config().avx512,
            __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"));
}
#endif

TEST(Backends, PoolingConfigsTakeNineTapsAndThenEight) {
  for (const Backend* backend : backends()) {
    EXPECT_EQ(backend->maxpool_float32.first_pass_taps, 9U);
    EXPECT_EQ(backend->maxpool_float32.later_pass_taps, 8U);
    EXPECT_EQ(backend->maxpool_uint8.first_pass_taps, 9U);
    EXPECT_EQ(backend->maxpool_uint8.later_pass_taps, 8U);
  }
}

}  // namespace
}  // namespace poolpack::test

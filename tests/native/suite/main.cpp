#include <gtest/gtest.h>

#include "harness/check.hpp"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  poolpack::test::report_crashes();
  return RUN_ALL_TESTS();
}

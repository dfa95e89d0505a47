#include <cstdio>
#include <poolpack/openmp.hpp>
#include <poolpack/poolpack.hpp>
#include <vector>

#ifndef _OPENMP
#error "poolpack::openmp must bring the compiler's OpenMP flag"
#endif

int main() {
  std::vector<float> values(4'000'000);
  values[3'456'789] = 7;
  float maximum = 0;
  poolpack::OpenMpExecutor executor(2);
  const poolpack::Status status =
      poolpack::reduce_max({.data = values.data(), .shape = {4'000'000}}, {}, {.data = &maximum},
                           {.executor = &executor});
  std::printf("%s%g\n", status.message(), maximum);
}

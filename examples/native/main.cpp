// Pools a small image with an operator, then finds its maximum with a microkernel.
#include <array>
#include <cstdio>
#include <cstdlib>
#include <poolpack/poolpack.hpp>
#include <vector>

namespace {

void check(const poolpack::Status& status) {
  if (status.ok()) return;
  std::fprintf(stderr, "%s\n", status.message());
  std::exit(EXIT_FAILURE);
}

}  // namespace

int main() {
  const std::array<float, 16> image{1, 5, 2, 0,  //
                                    3, 4, 8, 6,  //
                                    9, 0, 1, 2,  //
                                    7, 2, 3, 1};

  // An operator checks its arguments, and writes into memory that the caller brings.
  const poolpack::ConstTensor input{.data = image.data(), .shape = {4, 4}};
  const poolpack::PoolOptions options{.window = {2, 2}, .strides = 2};
  poolpack::Shape shape;
  check(poolpack::pool_shape(input.shape, options, shape));
  std::vector<float> pooled(poolpack::element_count(shape));
  check(poolpack::max_pool(input, options, {.data = pooled.data(), .shape = shape}));

  std::printf("max_pool:");
  for (const float value : pooled) std::printf(" %g", value);

  // A microkernel checks nothing, and costs one indirect call.
  const poolpack::Backend* backend = nullptr;
  check(poolpack::default_backend(backend));
  float maximum = 0;
  backend->rmax_float32.kernel(image.size(), image.data(), &maximum);
  std::printf("\nrmax: %g, by %s\n", maximum, backend->rmax_float32.name);
}

// Calls reductions, and no operator with a window.
#include <cstdint>
#include <cstdio>
#include <poolpack/poolpack.hpp>

int main() {
  using namespace poolpack;
  const float values[] = {1, 4, 9, 2};
  const ConstTensor input = tensor_of(values, {4});
  float maximum = 0;
  float mean = 0;
  float top = 0;
  int32_t position = 0;
  int32_t top_position = 0;
  for (const Status& status :
       {reduce_max(input, {}, tensor_of(&maximum, {})),
        reduce_mean(input, {}, tensor_of(&mean, {})), arg_max(input, {}, tensor_of(&position, {})),
        top_k(input, {.k = 1}, tensor_of(&top, {1}), tensor_of(&top_position, {1}))}) {
    std::printf("%s", status.message());
  }
  std::printf("max %g at %d, mean %g, top %g\n", maximum, position, mean, top);
}

// Pools a small image with an operator, then finds its maximum with a microkernel.
//   cc main.c $(pkg-config --cflags --libs poolpack)
#include <poolpack/poolpack.h>
#include <stdio.h>
#include <stdlib.h>

static void require(bool success) {
  if (success) return;
  fprintf(stderr, "%s\n", poolpack_error_message());
  exit(EXIT_FAILURE);
}

int main(void) {
  float image[] = {1, 5, 2, 0,  //
                   3, 4, 8, 6,  //
                   9, 0, 1, 2,  //
                   7, 2, 3, 1};
  const poolpack_tensor input = {.data = image,
                                 .device = {POOLPACK_CPU, 0},
                                 .ndim = 2,
                                 .dtype = {POOLPACK_FLOAT, 32, 1},
                                 .shape = (const int64_t[]){4, 4}};

  poolpack_pool_options options;
  poolpack_pool_options_init(&options, sizeof options);
  options.window = (poolpack_list){2, {2, 2}};
  options.strides = (poolpack_list){2, {2, 2}};

  // An operator checks its arguments, and writes into memory that the caller brings.
  poolpack_list shape;
  require(poolpack_pool_shape(&input, &options, &shape) == POOLPACK_OK);
  const size_t count = (size_t)(shape.values[0] * shape.values[1]);
  float* pooled = malloc(count * sizeof *pooled);
  poolpack_tensor output = input;
  output.data = pooled;
  output.shape = shape.values;
  require(poolpack_max_pool(&input, &options, &output, NULL) == POOLPACK_OK);

  printf("max_pool:");
  for (size_t i = 0; i < count; ++i) printf(" %g", pooled[i]);
  free(pooled);

  // A microkernel checks nothing. This one takes its size in bytes.
  const poolpack_f32_rmax_config_t* rmax = poolpack_f32_rmax_config(NULL);
  require(rmax != NULL);
  float maximum = 0;
  rmax->kernel(sizeof image, image, &maximum);
  printf("\nrmax: %g, by %s\n", maximum, rmax->name);
}

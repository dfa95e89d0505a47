#include "operators/fold/buckets.hpp"

#include "operators/memory/strided_loop.hpp"

namespace poolpack::detail {

void for_each_buckets(const Call& call, const Window& window, size_t axis, const Block& input,
                      const Block& output, uint64_t identity,
                      FunctionRef<void(const Buckets&)> kernel) {
  const Range outputs = output.box[axis];
  Box across = output.box;
  across[axis] = {0, 1};
  const StridedLoop loop(across, {&input.steps, &output.steps});

  std::array<Bounds, tuning::bounds_at_once> bounds;
  for (int64_t begin = outputs.begin; begin < outputs.end; begin += tuning::bounds_at_once) {
    const Range some{begin, std::min(begin + tuning::bounds_at_once, outputs.end)};
    window.list_bounds(call.kernels(), some, input.box[axis], bounds.data());
    std::byte* results =
        output.data + static_cast<size_t>(begin - outputs.begin) * output.steps[axis];
    loop.for_each([&](const LineBatch& batch) {
      kernel({.lines = {input.data + batch.offset[0], batch.step[0], results + batch.offset[1],
                        batch.step[1], batch.length, batch.lines},
              .pixels = static_cast<size_t>(input.box[axis].size()),
              .step = input.steps[axis],
              .output_step = output.steps[axis],
              .bounds = bounds.data(),
              .count = static_cast<size_t>(some.size()),
              .identity = identity});
    });
  }
}

}  // namespace poolpack::detail

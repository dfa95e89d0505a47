// The root of the sum of squares. A float's square is exact in a double, and neither overflows nor
// underflows there.
#include "operators/memory/conversion.hpp"
#include "operators/pooling/pool_job.hpp"
#include "operators/windows/folder.hpp"

namespace poolpack::detail {
namespace {

class NormsPlan final : public PoolPlan {
 public:
  NormsPlan(const Call& call, const PoolJob& job)
      : PoolPlan(call, job),
        tiling_(call, job.geometry, {sizeof(double), sizeof(double), 8, 12, true}),
        folder_(call, *this, tiling_, Fold::sum_of_squares(call), input_.spacing()),
        sums_(reserve(tiling_.tiles.largest().volume(), sizeof(double))) {
    stage(call, tiling_.tiles, tiling_.largest_chunk());
    if (is_half(type_)) widened_ = reserve(tiling_.largest_chunk().volume(), sizeof(float));
  }

 private:
  void write(const Task& task, const Block& results) const override {
    const auto read = [&](const Box& box) {
      const Block elements = input_.read(task, box);
      return widened_ ? converted(task.call(), elements, type_, DataType::float32, task[widened_])
                      : elements;
    };
    const Block sums = task[sums_].block(sizeof(double), results.box);
    if (tiling_.is_chunked())
      folder_.total(task, read, sums, DataType::float64);
    else
      folder_.run(task, read, sums);
    for_lines(sums, results, task.call().kernels<DoubleSumKernels>(type_).root);
  }

  Tiling tiling_;
  Folder folder_;
  Slot sums_;
  Slot widened_;
};

}  // namespace

Status pool_norms(const Call& call, const PoolJob& job) {
  return plan_and_run<NormsPlan>(call, job);
}

}  // namespace poolpack::detail

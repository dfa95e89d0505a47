// Operators on real threads. These are the tests that ThreadSanitizer runs.
#ifndef __EMSCRIPTEN__

#include <gtest/gtest.h>

#include <thread>
#include <vector>

#include "harness/elements.hpp"
#include "harness/json.hpp"
#include "harness/trial.hpp"
#include "suite/assertions.hpp"

#ifdef _OPENMP
#include "poolpack/openmp.hpp"
#endif

namespace poolpack::test {
namespace {

/// Gives each task a thread of its own, up to the concurrency, so that no two are ordered by luck.
class ThreadExecutor final : public Executor {
 public:
  explicit ThreadExecutor(size_t threads) : threads_(threads) {}

  [[nodiscard]] size_t concurrency() const override { return threads_; }
  [[nodiscard]] size_t parallel_calls() const { return parallel_calls_; }

  void parallel_for(size_t count, Task task, void* argument) override {
    if (count > 1) ++parallel_calls_;
    std::vector<std::thread> threads;
    for (size_t first = 0; first < threads_ && first < count; ++first) {
      threads.emplace_back([=, this] {
        for (size_t i = first; i < count; i += threads_) task(argument, i);
      });
    }
    for (std::thread& thread : threads) thread.join();
  }

 private:
  size_t threads_;
  size_t parallel_calls_ = 0;
};

/// Tiny tiles give the executor many tasks.
void check_operators_with(Executor& executor, size_t cases_of_each) {
  const std::span<const Backend* const> all = backends();
  for (const uint64_t seed : seeds_from(0, cases_of_each)) {
    const Trial trial = trial_of_seed(seed);
    const Conditions conditions{.backend = all[seed / operator_count % all.size()],
                                .cache_divisor = 4096,
                                .executor = &executor,
                                .altered_float_mode = trial.conditions.altered_float_mode,
                                .in_place = trial.conditions.in_place};
    ASSERT_TRUE(passes(check(trial.call, trial.answer, conditions)));
  }
}

TEST(Threads, ResultsDoNotDependOnAnExecutor) {
  ThreadExecutor executor(3);
  check_operators_with(executor, 40);
  EXPECT_GT(executor.parallel_calls(), 100U);
}

TEST(Threads, LargeInputsAreSharedOutAtTheRealTileSize) {
  Choices choices(1);
  const Array input = random_array(choices, DataType::float32, {600, 700});
  for (const Case& call :
       {Case{.input = input, .pool = {{2, 2}, 2}},
        Case{.op = Operator::reduce_mean, .input = input, .axes = {1}},
        Case{.op = Operator::arg_max, .input = input, .axis = 1},
        Case{.op = Operator::arg_min, .input = input},
        Case{.op = Operator::reduce_std, .input = input, .pool = {.ddof = 1}, .axes = {1}},
        Case{.op = Operator::median_pool, .input = input, .pool = {{3, 3}, 2}},
        Case{.op = Operator::softmax, .input = input}}) {
    ThreadExecutor executor(4);
    EXPECT_TRUE(passes(check(call, reference(call), {.executor = &executor})));
    EXPECT_GT(executor.parallel_calls(), 0U) << describe(call);
  }
}

TEST(Threads, OneLongRowOfSoftmaxOrTopKIsSharedOut) {
  Choices choices(1);
  Array row(DataType::float32, {1'100'000});
  for (size_t i = 0; i < row.size(); ++i)
    row.set(i, static_cast<double>(choices.below(4096)) / 512);
  for (const Case& call : {Case{.op = Operator::softmax, .input = row},
                           Case{.op = Operator::top_k, .input = row, .k = 500}}) {
    ThreadExecutor executor(3);
    EXPECT_TRUE(passes(check(call, reference(call), {.executor = &executor})));
    EXPECT_GT(executor.parallel_calls(), 0U) << name_of(call.op);
  }
}

TEST(Threads, OpenMpExecutor) {
#ifdef _OPENMP
  OpenMpExecutor executor(2);
  EXPECT_EQ(executor.concurrency(), 2U);
  check_operators_with(executor, 10);
#else
  GTEST_SKIP() << "this build has no OpenMP";
#endif
}

}  // namespace
}  // namespace poolpack::test

#endif

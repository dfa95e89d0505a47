// Registers SET/JOB/ENTRANT/ROUND, in the order that makes the entrants of a job take turns.
// POOLPACK_BENCH_ROUNDS sets the number of rounds. run.js turns the output into tables.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <map>
#include <optional>
#include <string>

#ifdef _OPENMP
#include <poolpack/openmp.hpp>
#endif

#include "entrants.hpp"

namespace poolpack::bench {
namespace {

struct Entrant {
  std::string name;
  std::function<Attempts(const Job&, const Array&)> attempts;
};

std::vector<Job> list_jobs() {
  std::vector<Job> jobs{
#include "jobs.inc"
  };
  // Long and bound by arithmetic, so that a second thread can pay.
  const std::vector<Job> threaded{
      {.set = "threads",
       .name = "dilate-31",
       .op = Operator::max_pool,
       .type = DataType::float32,
       .shape = {1, 3, 1080, 1920},
       .window = {31, 31},
       .padding = 15,
       .layout = Layout::nchw},
      {.set = "threads",
       .name = "blur-15",
       .op = Operator::average_pool,
       .type = DataType::float32,
       .shape = {1, 3, 720, 1280},
       .window = {15, 15},
       .padding = 7,
       .layout = Layout::nchw},
      {.set = "threads",
       .name = "argmaxpool-7",
       .op = Operator::arg_max_pool,
       .type = DataType::float32,
       .shape = {1, 128, 128, 64},
       .window = {7, 7},
       .padding = 3,
       .layout = Layout::nhwc},
      {.set = "threads",
       .name = "label-map-1080p",
       .op = Operator::label_map,
       .type = DataType::float32,
       .shape = {1, 150, 128, 128},
       .layout = Layout::nchw,
       .size = {1080, 1920}},
  };
  jobs.insert(jobs.end(), threaded.begin(), threaded.end());
  return jobs;
}

Entrant ours(const std::string& name, const Context& context) {
  return {name, [context](const Job& job, const Array& input) {
            return Attempts{poolpack_attempt(job, input, context)};
          }};
}

Attempts copy_attempts(const Job& /*job*/, const Array& input) {
  const Array copy(input.type, input.shape);
  return {{.run = [=] { std::memcpy(copy.data, input.data, input.bytes()); }, .outputs = nullptr}};
}

std::vector<Entrant> list_entrants(const Job& job) {
  std::vector<Entrant> entrants{{"copy", copy_attempts}};
  if (job.set == "threads") {
    entrants.push_back(ours("1-thread", {}));
#ifdef _OPENMP
    static OpenMpExecutor two_threads(2);
    entrants.push_back(ours("2-threads", {.executor = &two_threads}));
#endif
    return entrants;
  }
  for (const Backend* backend : backends()) {
    entrants.push_back(ours(backend->name, {.backend = backend}));
  }
#ifdef POOLPACK_BENCH_XNNPACK
  entrants.push_back({"xnnpack", xnnpack_attempts});
#endif
#ifdef POOLPACK_BENCH_ONEDNN
  entrants.push_back({"onednn", onednn_attempts});
#endif
  return entrants;
}

/// The best of as many runs as fit in a short trial, which also warms the attempt up.
std::chrono::nanoseconds trial(const Attempt& attempt) {
  using Clock = std::chrono::steady_clock;
  auto best = Clock::duration::max();
  const auto deadline = Clock::now() + std::chrono::milliseconds(20);
  for (auto start = Clock::now(); start < deadline; start = Clock::now()) {
    attempt.run();
    best = std::min(best, Clock::now() - start);
  }
  return best;
}

/// A job's data, and each entrant's fastest attempt. The scalar backend gives the expected result,
/// so a peer that agrees also vouches for it.
class Race {
 public:
  explicit Race(const Job& job) : job_(&job), input_(random_input(job)) {
    const Attempt scalar = poolpack_attempt(job, input_, {.backend = backends().back()});
    scalar.run();
    expected_ = scalar.outputs();
  }

  [[nodiscard]] bool is_of(const Job& job) const { return job_ == &job; }

  /// Empty if the entrant cannot do the job. Throws if it answers wrongly.
  const std::optional<Attempt>& attempt_of(const Entrant& entrant) {
    if (!chosen_.contains(entrant.name)) chosen_.emplace(entrant.name, choose(entrant));
    return chosen_.at(entrant.name);
  }

 private:
  [[nodiscard]] std::optional<Attempt> choose(const Entrant& entrant) const {
    std::optional<Attempt> fastest;
    auto best = std::chrono::nanoseconds::max();
    for (const Attempt& attempt : entrant.attempts(*job_, input_)) {
      const auto time = trial(attempt);
      if (attempt.outputs) check(*job_, attempt.outputs(), expected_);
      if (time < best) fastest = attempt;
      best = std::min(best, time);
    }
    return fastest;
  }

  const Job* job_;
  Array input_;
  Outputs expected_;
  std::map<std::string, std::optional<Attempt>> chosen_;
};

void measure(benchmark::State& state, const Job& job, const Entrant& entrant,
             std::optional<Race>& race) {
  try {
    if (!race || !race->is_of(job)) race.emplace(job);
    const std::optional<Attempt>& attempt = race->attempt_of(entrant);
    if (!attempt) {
      state.SkipWithError("skipped: it has no operator for some jobs");
      return;
    }
    attempt->run();  // The last entrant has emptied the caches.
    while (state.KeepRunning()) attempt->run();
  } catch (const std::exception& error) {
    state.SkipWithError(error.what());
  }
}

void register_job(const Job& job, int64_t rounds, std::optional<Race>& race) {
  const std::vector<Entrant> entrants = list_entrants(job);
  const std::string prefix = std::string(job.set) + "/" + std::string(job.name) + "/";
  for (int64_t round = 0; round < rounds; ++round) {
    for (const Entrant& entrant : entrants) {
      const auto body = [&job, &race, entrant](auto& state) { measure(state, job, entrant, race); };
      benchmark::RegisterBenchmark((prefix + entrant.name).c_str(), body)
          ->Arg(round)
          ->UseRealTime()
          ->Unit(benchmark::kMillisecond);
    }
  }
}

}  // namespace
}  // namespace poolpack::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;

  const char* rounds = std::getenv("POOLPACK_BENCH_ROUNDS");
  const auto jobs = poolpack::bench::list_jobs();
  std::optional<poolpack::bench::Race> race;
  for (const auto& job : jobs) {
    poolpack::bench::register_job(job, rounds != nullptr ? std::strtol(rounds, nullptr, 10) : 1,
                                  race);
  }
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}

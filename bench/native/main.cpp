// Registers SET/JOB/ENTRANT/ROUND, in the order that makes the entrants of a job take turns.
// POOLPACK_BENCH_ROUNDS sets the number of rounds, and POOLPACK_BENCH_LAYER is a job of the random
// set. run.js turns the output into tables.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <fstream>
#include <iostream>
#include <map>
#include <optional>
#include <stdexcept>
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
  bool is_peer = false;
};

/// Past this many taps, a peer that visits each one takes many times as long as OpenCV.
constexpr size_t most_taps = 200;
/// A peer that is this many times slower than another decides no lead, and takes fewer turns.
constexpr int outclassed = 3;

/// Each line of a file in bench/jobs/, but for the outer brackets, is a job.
std::vector<Job> read_jobs(const std::string& set) {
  std::ifstream file(POOLPACK_BENCH_JOBS "/" + set + ".json");
  if (!file) throw std::runtime_error("cannot read " POOLPACK_BENCH_JOBS "/" + set + ".json");
  std::vector<Job> jobs;
  for (std::string line; std::getline(file, line);) {
    if (line.find('{') != std::string::npos) jobs.emplace_back(line);
  }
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

std::vector<Entrant> list_entrants(const std::string& set) {
  std::vector<Entrant> entrants{{"copy", copy_attempts}};
  if (set == "threads") {
    entrants.push_back(ours("1-thread", {}));
#ifdef _OPENMP
    static OpenMpExecutor two_threads(2);
    entrants.push_back(ours("2-threads", {.executor = &two_threads}));
#endif
    return entrants;
  }
#ifndef POOLPACK_BENCH_BASELINE
  if (set == "microkernels") {
    entrants = {{"c-kernels", microkernel_attempts}};
#ifdef POOLPACK_BENCH_XNNPACK
    entrants.push_back({"xnnpack", xnnpack_attempts, true});
#endif
    return entrants;
  }
#endif
  for (const Backend* backend : backends()) {
    entrants.push_back(ours(backend->name, {.backend = backend}));
  }
#ifdef POOLPACK_BENCH_OPENCV
  // First, since it decides whether the other peers enter.
  entrants.push_back({"opencv", opencv_attempts, true});
#endif
#ifdef POOLPACK_BENCH_XNNPACK
  entrants.push_back({"xnnpack", xnnpack_attempts, true});
#endif
#ifdef POOLPACK_BENCH_ONEDNN
  entrants.push_back({"onednn", onednn_attempts, true});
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

/// An entrant's fastest attempt at a job.
struct Lane {
  Attempt attempt;
  std::chrono::nanoseconds time = std::chrono::nanoseconds::max();
  bool is_peer = false;
  /// Why there is no attempt, if there is none.
  std::string skipped = "it has no operator for some jobs";
};

/// A job's data, and its lanes. The scalar backend gives the expected result, so a peer that agrees
/// also vouches for it. Two threads are checked against one.
class Race {
 public:
  Race(const Job& job, const std::string& set) : job_(&job), input_(random_input(job)) {
    const Backend* judge = set == "threads" ? nullptr : backends().back();
    const Attempt attempt = poolpack_attempt(job, input_, {.backend = judge});
    attempt.run();
    expected_ = attempt.outputs();
  }

  [[nodiscard]] bool is_of(const Job& job) const { return job_ == &job; }

  /// Throws if the entrant answers wrongly.
  const Lane& lane_of(const Entrant& entrant) {
    if (!lanes_.contains(entrant.name)) lanes_.emplace(entrant.name, choose(entrant));
    return lanes_.at(entrant.name);
  }

  [[nodiscard]] bool is_outclassed(const Lane& lane) const {
    return lane.is_peer && std::ranges::any_of(lanes_, [&](const auto& other) {
             return other.second.is_peer && other.second.time < lane.time / outclassed;
           });
  }

 private:
  [[nodiscard]] Lane choose(const Entrant& entrant) const {
    Lane lane{.attempt = {}, .is_peer = entrant.is_peer};
    const bool has_opencv = lanes_.contains("opencv") && lanes_.at("opencv").attempt.run;
    if (has_opencv && job_->strides == 1 && element_count(job_->window) > most_taps) {
      lane.skipped = "it visits every tap, so OpenCV races alone on windows of over " +
                     std::to_string(most_taps);
      return lane;
    }
    for (const Attempt& attempt : entrant.attempts(*job_, input_)) {
      const auto time = trial(attempt);
      if (attempt.outputs) check(*job_, attempt.outputs(), expected_, attempt.margin);
      if (time < lane.time) lane.attempt = attempt;
      lane.time = std::min(lane.time, time);
    }
    return lane;
  }

  const Job* job_;
  Array input_;
  Outputs expected_;
  std::map<std::string, Lane> lanes_;
};

void measure(benchmark::State& state, const std::string& set, const Job& job,
             const Entrant& entrant, std::optional<Race>& race) {
  try {
    if (!race || !race->is_of(job)) race.emplace(job, set);
    const Lane& lane = race->lane_of(entrant);
    if (!lane.attempt.run) return state.SkipWithError(("skipped: " + lane.skipped).c_str());
    if (state.range() % 4 > 0 && race->is_outclassed(lane)) return state.SkipWithError("resting");
    // The last entrant has emptied the caches, which a short call would notice.
    if (lane.time < std::chrono::milliseconds(10)) lane.attempt.run();
    while (state.KeepRunning()) lane.attempt.run();
  } catch (const std::exception& error) {
    state.SkipWithError(error.what());
  }
}

void register_job(const std::string& set, const Job& job, int64_t rounds,
                  std::optional<Race>& race) {
  const std::vector<Entrant> entrants = list_entrants(set);
  const std::string prefix = set + "/" + job.fields.word("name") + "/";
  for (int64_t round = 0; round < rounds; ++round) {
    for (const Entrant& entrant : entrants) {
      const auto body = [&set, &job, &race, entrant](auto& state) {
        measure(state, set, job, entrant, race);
      };
      benchmark::RegisterBenchmark((prefix + entrant.name).c_str(), body)
          ->Arg(round)
          ->UseRealTime()
          ->Unit(benchmark::kMillisecond);
    }
  }
}

void run_sets() {
#ifdef POOLPACK_BENCH_XNNPACK
  benchmark::AddCustomContext("xnnpack", prepare_xnnpack());
#endif
#ifdef POOLPACK_BENCH_ONEDNN
  benchmark::AddCustomContext("onednn", describe_onednn());
#endif
#ifdef POOLPACK_BENCH_OPENCV
  benchmark::AddCustomContext("opencv", describe_opencv());
#endif
  const char* asked = std::getenv("POOLPACK_BENCH_ROUNDS");
  const int64_t rounds = asked != nullptr ? std::strtol(asked, nullptr, 10) : 1;
  std::map<std::string, std::vector<Job>> sets;
  std::optional<Race> race;
  if (const char* layer = std::getenv("POOLPACK_BENCH_LAYER")) {
    const auto& [set, jobs] = *sets.emplace("random", std::vector{Job(layer)}).first;
    register_job(set, jobs[0], rounds, race);
  }
  for (const char* name : {"core", "image", "fused", "awkward", "ellipse", "threads"}) {
    const auto& [set, jobs] = *sets.emplace(name, read_jobs(name)).first;
    for (const Job& job : jobs) register_job(set, job, rounds, race);
  }
#ifndef POOLPACK_BENCH_BASELINE
  const std::string microkernels = "microkernels";
  for (const Job& job : sets.at("core")) {
    if (suits_microkernels(job)) register_job(microkernels, job, rounds, race);
  }
  register_row_kernels(rounds);
#endif
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}

}  // namespace
}  // namespace poolpack::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  try {
    poolpack::bench::run_sets();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}

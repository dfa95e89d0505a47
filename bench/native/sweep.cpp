// The native end of bench/sweep/runner.js, which describes the lines that it reads and writes.
#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>
#include <stdexcept>

#include "allocations.hpp"
#include "entrants.hpp"

#ifdef _OPENMP
#include <poolpack/openmp.hpp>
#endif

namespace poolpack::bench {
namespace {

using Milliseconds = std::chrono::duration<double, std::milli>;

Array read_input(const Job& job) {
  Array input(job.type, {job.fields.integer("extent").value()});
  std::ifstream file(job.fields.word("file"), std::ios::binary);
  if (!file.read(input.as<char>(), static_cast<std::streamsize>(input.bytes()))) {
    throw std::runtime_error("cannot read the input");
  }
  input.shape = job.shape;
  input.strides = job.fields.list("steps");
  input.data = input.as<char>() + (job.fields.integer("offset").value_or(0) * size_of(job.type));
  return input;
}

/// Without OpenMP, every call has one thread.
Context context_of([[maybe_unused]] const Job& job) {
#ifdef _OPENMP
  static OpenMpExecutor two_threads(2);
  if (job.fields.has("threads")) return {.executor = &two_threads};
#endif
  return {};
}

void answer(const Job& job) {
  const Array input = read_input(job);
  const Attempt attempt = poolpack_attempt(job, input, context_of(job));
  const Milliseconds patience(job.fields.number("patience").value());
  Milliseconds best = Milliseconds::max();
  Milliseconds spent{};
  const auto time = [&] {
    const auto start = std::chrono::steady_clock::now();
    attempt.run();
    const Milliseconds elapsed = std::chrono::steady_clock::now() - start;
    best = std::min(best, elapsed);
    spent += elapsed;
  };
  const int64_t bytes = peak_allocation(time);
  for (int calls = 1; calls < 3 ? best.count() < 100 : spent < patience; ++calls) time();

  size_t elements = input.count();
  for (const Array& output : attempt.outputs()) elements += output.count();
  std::cout << "ok " << best.count() << ' ' << elements << ' ' << bytes << '\n';
}

}  // namespace
}  // namespace poolpack::bench

int main() {
  std::cout << "ready\n";
  // Reading flushes the last answer.
  for (std::string line; std::getline(std::cin, line);) {
    try {
      poolpack::bench::answer(poolpack::bench::Job(line));
    } catch (const std::exception& error) {
      std::cout << "failed " << error.what() << '\n';
    }
  }
}

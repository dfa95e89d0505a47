// Many threads make the process's first calls at once. That needs a program of its own, since the
// suite lists the backends before any test runs.
//
// The argument is the backend that should be the default: a name, "fastest", or "none".
#include <array>
#include <atomic>
#include <cstdio>
#include <string_view>
#include <thread>

#include "poolpack/poolpack.hpp"

namespace {

constexpr size_t thread_count = 8;

bool first_calls_are_right(size_t thread, std::string_view expected) {
  using namespace poolpack;
  // Threads come in by different doors.
  if (thread % 4 == 1) static_cast<void>(hardware_config());
  if (thread % 4 == 2) static_cast<void>(backends());
  const Backend* backend = nullptr;
  if (thread % 4 == 3) static_cast<void>(default_backend(backend));

  const std::array<float, 3> values{3, 9, 4};
  float maximum = 0;
  const Status status = reduce_max({.data = values.data(), .shape = {3}}, {}, {.data = &maximum});
  const bool has_default = default_backend(backend).ok();
  if (expected == "none") {
    return !has_default && status.code() == StatusCode::invalid_value &&
           std::string_view(status.message()).find("POOLPACK_BACKEND") != std::string_view::npos;
  }
  return has_default && status.ok() && maximum == 9 &&
         (expected == "fastest" ? backend == backends().front() : expected == backend->name);
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view expected = argc > 1 ? argv[1] : "fastest";
  std::atomic<size_t> started = 0;
  std::atomic<int> failures = 0;
  std::array<std::thread, thread_count> threads;
  for (size_t i = 0; i < thread_count; ++i) {
    threads[i] = std::thread([&, i] {
      ++started;
      while (started < thread_count) std::this_thread::yield();
      if (!first_calls_are_right(i, expected)) ++failures;
    });
  }
  for (std::thread& thread : threads) thread.join();
  std::printf("%d threads got a wrong answer\n", failures.load());
  return failures > 0 ? 1 : 0;
}

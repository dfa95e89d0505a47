// The guest's end of count.js. Each argument is a job, which it runs between two markers.
#include <unistd.h>

#include <exception>
#include <iostream>
#include <span>

#include "count_marker.hpp"
#include "entrants.hpp"

int main(int argc, char** argv) {
  using namespace poolpack::bench;
  try {
    for (const char* line : std::span(argv + 1, argv + argc)) {
      const Job job(line);
      const Array input = random_input(job);
      const Attempt attempt = poolpack_attempt(job, input, {});
      attempt.run();
      close(count_marker);
      attempt.run();
      close(count_marker);
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}

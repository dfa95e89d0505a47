#include "harness/check.hpp"

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <utility>

#include "harness/invoke.hpp"
#include "harness/json.hpp"
#include "harness/run.hpp"
#include "reference/windows.hpp"

#ifdef __EMSCRIPTEN__
#include <emscripten.h>
#endif

namespace poolpack::test {
namespace {

Paths paths_reached;
const Case* running_case = nullptr;
const Conditions* running_conditions = nullptr;

std::string listed_elements(const Array& array) {
  constexpr size_t most = 200;
  std::string text = R"("data":[)";
  for (size_t i = 0; i < array.size() && i < most; ++i) text += (i > 0 ? "," : "") + array.show(i);
  return text + (array.size() > most ? ",...]" : "]");
}

bool is_allowed(const Array& actual, const Expected& expected, size_t i) {
  if (!expected.highest) return actual.bits(i) == expected.values.bits(i);
  const double value = actual[i];
  const double low = expected.values[i];
  const double high = (*expected.highest)[i];
  if (std::isnan(low)) {
    return expected.any_nan ? std::isnan(value) : actual.bits(i) == encode(actual.type(), low);
  }
  const auto at_most = [](double a, double b) {
    return a < b || (a == b && std::signbit(a) >= std::signbit(b));
  };
  return at_most(low, value) && at_most(value, high);
}

std::string difference(const Outcome& outcome, const Answer& answer) {
  if (!outcome.fault.empty()) return outcome.fault;
  if (answer.empty()) return outcome.status.ok() ? "accepted a call that must be refused" : "";
  if (!outcome.status.ok()) return std::string("refused a valid call: ") + outcome.status.message();
  for (size_t i = 0; i < answer.size(); ++i) {
    const std::string found = test::difference(outcome.outputs[i], answer[i]);
    if (!found.empty()) return "output " + std::to_string(i) + ": " + found;
    if (answer[i].shortest && outcome.outputs[i].size() != outcome.outputs[0].size()) {
      return "the outputs differ in length";
    }
  }
  return "";
}

/// Leaves what the call gave in `outcome`.
std::string run_and_compare(const Case& call, const Answer& answer, const Conditions& conditions,
                            Outcome& outcome) {
  running_case = &call;
  running_conditions = &conditions;
  outcome = run(call, conditions);
  running_case = nullptr;
  running_conditions = nullptr;
  paths_reached.insert(outcome.paths.begin(), outcome.paths.end());
  const std::string found = difference(outcome, answer);
  return found.empty() ? "" : found + context_of(call, conditions);
}

void report_running_case() {
  if (running_case != nullptr) {
    std::fprintf(stderr, "crashed%s", context_of(*running_case, *running_conditions).c_str());
  }
}

void report_crash(int signal) {
  report_running_case();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

std::string describe(const Case& call) {
  return '{' + to_json_members(call, listed_elements) + '}';
}

std::string context_of(const Case& call, const Conditions& conditions) {
  return "\n  conditions: " + describe(conditions, output_types(call).size()) +
         "\n  case: " + describe(call) + '\n';
}

std::string difference(const Array& actual, const Expected& expected) {
  const Array& values = expected.values;
  const bool ends_early = expected.shortest && actual.shape().size() == 1 &&
                          actual.size() >= *expected.shortest && actual.size() < values.size();
  if ((actual.shape() != values.shape() && !ends_early) || actual.type() != values.type()) {
    return name_of(actual.type()) + to_json(actual.shape()) + ", not " + name_of(values.type()) +
           to_json(values.shape());
  }
  if (actual.bytes() == values.bytes()) return "";
  // Comparing bytes is far quicker than comparing numbers, under an emulator above all.
  constexpr size_t stretch = 1024;
  const auto is_level_from = [&](size_t i) {
    const auto is_level = [i](const Array& array) {
      const size_t item = size_of(array.type());
      const uint8_t* from = &array.bytes()[i * item];
      return std::memcmp(from, from + item, (stretch - 1) * item) == 0;
    };
    return i % stretch == 0 && i + stretch <= actual.size() && expected.highest &&
           is_level(actual) && is_level(values) && is_level(*expected.highest);
  };
  for (size_t i = 0, end = actual.size(); i < end; i += is_level_from(i) ? stretch : 1) {
    if (is_allowed(actual, expected, i)) continue;
    return "element " + std::to_string(i) + " at " + to_json(coordinates_of(i, actual.shape())) +
           " of " + to_json(actual.shape()) + " is " + actual.show(i) + ", not " + values.show(i) +
           (expected.highest ? " to " + expected.highest->show(i) : "");
  }
  return "";
}

bool has_bounds(const Answer& answer) {
  return std::ranges::any_of(answer,
                             [](const Expected& output) { return output.highest.has_value(); });
}

std::string pin(const Case& call, Answer& answer, int64_t memory_divisor) {
  if (!has_bounds(answer)) return "";
  const Conditions plain{.backend = backends().back(), .memory_divisor = memory_divisor};
  Outcome outcome;
  std::string found = run_and_compare(call, answer, plain, outcome);
  for (size_t i = 0; i < answer.size() && found.empty(); ++i) {
    answer[i] = {std::move(outcome.outputs[i])};
  }
  return found;
}

std::string check_backends(const Case& call, const Answer& answer, Conditions conditions,
                           std::span<const Backend* const> list) {
  if (has_bounds(answer)) {
    Answer pinned = answer;
    if (std::string found = pin(call, pinned, conditions.memory_divisor); !found.empty())
      return found;
    const std::string found = check_backends(call, pinned, conditions, list);
    return found.empty() ? "" : "unlike a plain run on the scalar backend, " + found;
  }
  for (const Backend* backend : list) {
    conditions.backend = backend;
    Outcome outcome;
    std::string found = run_and_compare(call, answer, conditions, outcome);
    if (!found.empty()) return found;
  }
  return "";
}

std::string check(const Case& call, const Answer& answer, const Conditions& conditions) {
  return check_backends(call, answer, conditions, {&conditions.backend, 1});
}

std::string check_every_backend(const Case& call, const Answer& answer,
                                const Conditions& conditions) {
  return check_backends(call, answer, conditions, backends());
}

Paths take_paths_reached() { return std::exchange(paths_reached, {}); }

#ifdef __EMSCRIPTEN__
extern "C" EMSCRIPTEN_KEEPALIVE void poolpack_report_trap() { report_running_case(); }
#endif

void report_crashes() {
#ifdef __EMSCRIPTEN__
  emscripten_run_script("process.on('uncaughtExceptionMonitor', () => _poolpack_report_trap())");
#endif
  for (const int signal : {SIGSEGV, SIGILL, SIGFPE, SIGABRT}) std::signal(signal, report_crash);
}

}  // namespace poolpack::test

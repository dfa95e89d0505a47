// The conformance corpus, which every target runs. It needs no test framework.
//
//   poolpack_corpus write FOLDER   writes it for JavaScript, as corpus.json and corpus.bin, and the
//                                  bits of its float sums for other builds, as sums.bin
//   poolpack_corpus check FOLDER   checks it on every backend; prints a line of JSON for each
//
// Each build makes the cases and their answers anew. Both forms print a digest of them, so the
// matrix can tell that all targets were held to the same bits.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <span>
#include <string>
#include <vector>

#include "harness/check.hpp"
#include "harness/json.hpp"
#include "harness/trial.hpp"

namespace poolpack::test {
namespace {

/// Far from the seeds of the property tests.
std::vector<uint64_t> corpus_seeds() { return seeds_from(1'000'000'000, 100); }

Trial corpus_trial(uint64_t seed) {
  Trial trial = trial_of_seed(seed);
  trial.conditions.memory_divisor = 1;
  return trial;
}

void write_bytes(std::ofstream& file, const Array& array) {
  file.write(reinterpret_cast<const char*>(array.bytes().data()), std::ssize(array.bytes()));
}

void write_pinned(std::ofstream& file, const Answer& answer) {
  for (const Expected& output : answer) {
    write_bytes(file, Array(DataType::int32, {}, static_cast<double>(output.values.size())));
    write_bytes(file, output.values);
  }
}

void read_bytes(std::ifstream& file, Array& array) {
  file.read(reinterpret_cast<char*>(array.data()), std::ssize(array.bytes()));
}

/// Narrows an answer to the bits that the writer of the corpus got.
void read_pinned(std::ifstream& file, Answer& answer) {
  for (Expected& output : answer) {
    Array size(DataType::uint32, {});
    read_bytes(file, size);
    const Shape shape =
        output.shortest ? Shape{static_cast<int64_t>(size.bits(0))} : output.values.shape();
    output = {Array(output.values.type(), shape)};
    read_bytes(file, output.values);
  }
}

class Digest {
 public:
  void add(const Trial& trial) {
    const auto elements = [this](const Array& array) {
      add_bytes(array.bytes());
      return std::string();
    };
    add_bytes(to_json_members(trial.call, elements));
    // The bounds of sums come from the platform's exp and log, whose last bits may differ.
    for (const Expected& output : trial.answer) {
      if (!output.highest) add_bytes(to_json(output.values, elements));
    }
  }

  [[nodiscard]] unsigned value() const { return hash_; }

 private:
  /// FNV-1a.
  void add_bytes(const auto& bytes) {
    for (const auto byte : bytes) hash_ = (hash_ ^ static_cast<uint8_t>(byte)) * 16777619;
  }

  uint32_t hash_ = 2166136261;
};

int check_corpus(const std::string& folder) {
  std::ifstream sums(folder + "/sums.bin", std::ios::binary);
  report_crashes();
  const std::span<const Backend* const> all = backends();
  std::vector<unsigned> failures(all.size());
  Digest digest;
  const std::vector<uint64_t> seeds = corpus_seeds();
  for (unsigned i = 0; i < seeds.size(); ++i) {
    Trial trial = corpus_trial(seeds[i]);
    digest.add(trial);
    if (has_bounds(trial.answer)) read_pinned(sums, trial.answer);
    if (!sums) {
      std::fprintf(stderr, "Cannot read the corpus in %s.\n", folder.c_str());
      return 1;
    }
    for (size_t b = 0; b < all.size(); ++b) {
      trial.conditions.backend = all[b];
      const std::string report = check(trial.call, trial.answer, trial.conditions);
      if (!report.empty() && ++failures[b] <= 3) {
        std::fprintf(stderr, "case %u on %s: %s", i, all[b]->name, report.c_str());
      }
    }
  }
  for (size_t b = 0; b < all.size(); ++b) {
    std::printf(R"({"variant":"%s","cases":%u,"failures":%u,"digest":"%08x"})"
                "\n",
                all[b]->name, static_cast<unsigned>(seeds.size()), failures[b], digest.value());
  }
  return std::ranges::max(failures) > 0 ? 1 : 0;
}

int write_corpus(const std::string& folder) {
  std::ofstream index(folder + "/corpus.json");
  std::ofstream data(folder + "/corpus.bin", std::ios::binary);
  std::ofstream sums(folder + "/sums.bin", std::ios::binary);
  const auto elements = [&data](const Array& array) {
    const auto offset = static_cast<int64_t>(data.tellp());
    write_bytes(data, array);
    return R"("offset":)" + std::to_string(offset);
  };

  Digest digest;
  const std::vector<uint64_t> seeds = corpus_seeds();
  for (size_t i = 0; i < seeds.size(); ++i) {
    Trial trial = corpus_trial(seeds[i]);
    digest.add(trial);
    if (has_bounds(trial.answer)) {
      if (const std::string report = pin(trial.call, trial.answer); !report.empty()) {
        std::fprintf(stderr, "case %u: %s", static_cast<unsigned>(i), report.c_str());
        return 1;
      }
      write_pinned(sums, trial.answer);
    }
    index << (i == 0 ? "[{" : ",\n{") << to_json_members(trial.call, elements) << R"(,"answer":[)";
    for (const Expected& output : trial.answer) {
      index << (&output == trial.answer.data() ? "" : ",") << to_json(output.values, elements);
    }
    index << "]}";
  }
  index << "]\n";
  if (!index.flush() || !data.flush() || !sums.flush()) {
    std::fprintf(stderr, "Cannot write the corpus to %s.\n", folder.c_str());
    return 1;
  }
  std::printf(R"({"cases":%u,"digest":"%08x"})"
              "\n",
              static_cast<unsigned>(seeds.size()), digest.value());
  return 0;
}

}  // namespace
}  // namespace poolpack::test

int main(int argc, char** argv) {
  const std::string mode = argc == 3 ? argv[1] : "";
  if (mode == "write") return poolpack::test::write_corpus(argv[2]);
  if (mode == "check") return poolpack::test::check_corpus(argv[2]);
  std::fputs("Usage: poolpack_corpus write|check FOLDER\n", stderr);
  return 2;
}

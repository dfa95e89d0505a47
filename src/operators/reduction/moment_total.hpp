// The moments of a long bucket, from those of its chunks.
#pragma once

#include <cmath>

namespace poolpack::detail {

/// A sum that keeps what its additions round away (Knuth's two-sum). So its error does not grow
/// with the number of terms, and one of integers is exact.
class CompensatedSum {
 public:
  void add(double term) {
    const double sum = sum_ + term;
    const double taken = sum - sum_;
    lost_ += (sum_ - (sum - taken)) + (term - taken);
    sum_ = sum;
  }
  void scale(double power_of_two) {
    sum_ *= power_of_two;
    lost_ *= power_of_two;
  }
  [[nodiscard]] double value() const {
    return std::isfinite(sum_) && lost_ != 0 ? sum_ + lost_ : sum_;
  }

 private:
  double sum_ = -0.0;
  double lost_ = 0;
};

/// In the largest unit so far.
class MomentTotal {
 public:
  /// The planes of `BucketMoments`.
  struct Values {
    double sum;
    double squares;
    double count;
    double unit;
  };

  void add(const Values& chunk) {
    // The unit of a chunk without elements means nothing.
    if (chunk.count == 0) return;
    if (chunk.unit > unit_) {
      const double ratio = unit_ / chunk.unit;
      sum_.scale(ratio);
      squares_.scale(ratio * ratio);
      unit_ = chunk.unit;
    }
    const double ratio = chunk.unit / unit_;
    sum_.add(chunk.sum * ratio);
    squares_.add(chunk.squares * (ratio * ratio));
    count_ += chunk.count;
  }
  [[nodiscard]] Values values() const { return {sum_.value(), squares_.value(), count_, unit_}; }

 private:
  CompensatedSum sum_;
  CompensatedSum squares_;
  double count_ = 0;
  double unit_ = 0;
};

}  // namespace poolpack::detail

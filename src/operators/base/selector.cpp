#include "operators/base/selector.hpp"

#include <utility>

namespace poolpack::detail {
namespace {

/// Fills the hole at `at` with `candidate`, or with a worse child and so on down.
void sift_down(Candidate* heap, size_t count, size_t at, const Candidate candidate) {
  for (size_t child = 2 * at + 1; child < count; child = 2 * at + 1) {
    if (child + 1 < count) child += heap[child + 1].rank < heap[child].rank ? 1 : 0;
    if (candidate.rank < heap[child].rank) break;
    heap[at] = heap[child];
    at = child;
  }
  heap[at] = candidate;
}

void make_heap(Candidate* heap, size_t count) {
  for (size_t at = count / 2; at-- > 0;) sift_down(heap, count, at, heap[at]);
}

}  // namespace

void Selector::add(const Candidate& candidate) {
  if (full()) return sift_down(best, count, 0, candidate);
  best[count++] = candidate;
  if (full()) make_heap(best, count);
}

void Selector::sort() const {
  if (!full()) make_heap(best, count);
  for (size_t left = count; left-- > 1;)
    sift_down(best, left, 0, std::exchange(best[left], best[0]));
}

}  // namespace poolpack::detail

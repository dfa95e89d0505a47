// A transposing load, which all vector sets make from their `load_quads` and `zip`.
#pragma once

namespace poolpack::POOLPACK_ISA {

inline void load_columns(const float* from, size_t step, Vec (&columns)[4]) {
  const auto* row = reinterpret_cast<const std::byte*>(from);
  const Vec a = load_quads(row, 4 * step);
  const Vec b = load_quads(row + step, 4 * step);
  const Vec c = load_quads(row + 2 * step, 4 * step);
  const Vec d = load_quads(row + 3 * step, 4 * step);
  columns[0] = zip<0>(zip<0>(a, c), zip<0>(b, d));
  columns[1] = zip<1>(zip<0>(a, c), zip<0>(b, d));
  columns[2] = zip<0>(zip<1>(a, c), zip<1>(b, d));
  columns[3] = zip<1>(zip<1>(a, c), zip<1>(b, d));
}

}  // namespace poolpack::POOLPACK_ISA

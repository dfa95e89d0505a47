// Rows with the identity on either side, so that the windows at their ends are like all others.
#pragma once

#include "operators/base/call.hpp"
#include "operators/memory/box.hpp"

namespace poolpack::detail {

/// The scratch that `with_margins` needs for a box that includes them.
int64_t bytes_with_margins(const Box& padded, size_t item);

/// Lays out a dense block that is yet to be written anew, with its row axis grown to `padded`. The
/// margins are filled with `bits`, and what lies between them starts on whole vectors.
Block with_margins(const Call& call, Block block, const Range& padded, uint64_t bits);

}  // namespace poolpack::detail

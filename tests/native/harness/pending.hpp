// What the reference knows and the library does not have yet. Such cases are neither generated nor
// checked. POOLPACK_TRY=ignore,types (or all) takes features off the list for one run.
#pragma once

#include <string_view>

#include "reference/case.hpp"

namespace poolpack::test {

bool is_pending(std::string_view feature, Operator op);
bool is_pending(const Case& call);

/// The operator itself, unless it is pending as a whole.
Operator stand_in_for(Operator op);

}  // namespace poolpack::test

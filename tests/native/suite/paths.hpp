// Every name that the library gives to `note_path`. The property test must reach these and no
// other.
#pragma once

#include <string_view>

namespace poolpack::test {

struct Path {
  std::string_view name;
  /// The scalar backend never goes this way.
  bool needs_lanes = false;
};

inline constexpr Path listed_paths[] = {
    // Windows
    {"alpha opaque"},
    {"alpha totals"},
    {"alpha weighted"},
    {"peaks dense"},
    {"peaks sparse"},

    // Reductions
    {"softmax chunks"},
    {"top insertion"},
    {"top selection"},

    // Moves, filling and label maps
    {"staged with gaps"},
};

}  // namespace poolpack::test

#pragma once

namespace poolpack::bench {

/// The guest signals to count_plugin.cpp by closing this file descriptor, which no program has.
inline constexpr int count_marker = 0x706F6F6C;

}  // namespace poolpack::bench

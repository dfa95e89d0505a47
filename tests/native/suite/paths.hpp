// Every name that the library gives to `note_path`. The property test must reach these and no
// other.
#pragma once

#include <cstdint>
#include <string_view>

namespace poolpack::test {

/// The scalar backend has no lanes.
enum class Needs : uint8_t { nothing, lanes };

struct Path {
  std::string_view name;
  Needs needs = Needs::nothing;
};

inline constexpr Path listed_paths[] = {
    // Windows
    {"alpha halves", Needs::lanes},
    {"alpha opaque"},
    {"alpha totals"},
    {"alpha weighted"},
    {"border"},
    {"census"},
    {"chunks"},
    {"depth"},
    {"doubling", Needs::lanes},
    {"entries"},
    {"footprint"},
    {"footprint parts"},
    {"halo kept"},
    {"kept sums"},
    {"keys"},
    {"links"},
    {"long rows"},
    {"morphology off centre"},
    {"passes"},
    {"peaks dense"},
    {"peaks sparse"},
    {"phases"},
    {"pixels"},
    {"prefix sums"},
    {"rescaled"},
    {"runs"},
    {"squares", Needs::lanes},
    {"strided"},
    {"transposed", Needs::lanes},
    {"wide entries"},
    {"winners by phases", Needs::lanes},
    {"winners by taps"},

    // Reductions
    {"buckets as runs"},
    {"buckets in one batch"},
    {"buckets of pixels", Needs::lanes},
    {"buckets of turned columns"},
    {"extremes look twice"},
    {"means repaired"},
    {"reduction in chunks"},
    {"reduction in stages"},
    {"reduction of shifted rows"},
    {"reduction of turned rows"},
    {"softmax in chunks"},
    {"softmax turned"},
    {"threads share a reduction"},
    {"top insertion"},
    {"top of segments"},
    {"top of the best pieces"},
    {"top selection"},
    {"top_p by a sample"},
    {"top_p by digits"},
    {"top_p in chunks"},
    {"top_p with more room"},
    {"winner of a view"},
    {"winners look twice"},
    {"winners of turned columns", Needs::lanes},

    // Spread
    {"spread in chunks"},
    {"spread in lanes"},
    {"spread in segments", Needs::lanes},
    {"spread of long series"},
    {"spread of turned lines", Needs::lanes},
    {"spread rescaled"},

    // Ranks
    {"compiled network", Needs::lanes},
    {"folded series", Needs::lanes},
    {"interpreted network", Needs::lanes},
    {"modes by counts"},
    {"modes by sorting"},
    {"modes of blocks", Needs::lanes},
    {"modes of gathered taps", Needs::lanes},
    {"modes of taps", Needs::lanes},
    {"network on elements", Needs::lanes},
    {"network with gaps", Needs::lanes},
    {"selection of lines"},
    {"selection of windows"},
    {"sliding histogram"},
    {"sliding ranks"},
    {"streamed selection"},

    // Moves, filling and label maps
    {"staged with gaps"},
};

}  // namespace poolpack::test

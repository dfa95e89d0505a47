#include "poolpack/export.hpp"
#include "poolpack/poolpack.h"

const char* poolpack_version() { return POOLPACK_VERSION; }

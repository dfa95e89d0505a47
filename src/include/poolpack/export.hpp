#pragma once

// Marks what a shared build exports. Users of a Windows DLL need no import declaration, since the
// API is all functions.
#if defined(POOLPACK_BUILDING_SHARED) && defined(_WIN32)
#define POOLPACK_API __declspec(dllexport)
#elif defined(POOLPACK_BUILDING_SHARED)
#define POOLPACK_API __attribute__((visibility("default")))
#else
#define POOLPACK_API
#endif

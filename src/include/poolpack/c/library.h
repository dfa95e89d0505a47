// Errors, the version and the backends.
#ifndef POOLPACK_C_LIBRARY_H
#define POOLPACK_C_LIBRARY_H

#include <stddef.h>

// Only the library's own build gives this a meaning.
#ifndef POOLPACK_API
#define POOLPACK_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using)

/// A failed call has leaked nothing, and has written nothing outside its outputs.
typedef enum poolpack_status {
  POOLPACK_OK = 0,
  /// An argument is missing or of the wrong kind, such as an element type that an operator lacks.
  POOLPACK_INVALID_TYPE = 1,
  /// An argument has a wrong value, or is past a limit.
  POOLPACK_INVALID_VALUE = 2,
  POOLPACK_OUT_OF_MEMORY = 3
} poolpack_status;

/// Why this thread's last failed call failed: "function: what was wrong, and what is needed". The
/// text lasts until the thread's next failure, and is empty before its first.
POOLPACK_API const char* poolpack_error_message(void);

/// "major.minor.patch".
POOLPACK_API const char* poolpack_version(void);

/// The backends that this processor can run, fastest first. Null past the last one.
POOLPACK_API const char* poolpack_backend_name(size_t index);

/// The fastest backend, or the one that the environment variable POOLPACK_BACKEND named at first
/// use. Null, with an error message, if that one cannot run.
POOLPACK_API const char* poolpack_default_backend(void);

// NOLINTEND(modernize-use-using)

#ifdef __cplusplus
}
#endif

#endif

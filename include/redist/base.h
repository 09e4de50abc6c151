/* Memory and errors, shared by the whole C API. */
#ifndef REDIST_BASE_H
#define REDIST_BASE_H

#include <stdint.h>

#include "redist/export.h"

/* Later releases may add failures. */
typedef enum {
  REDIST_OK,
  REDIST_INVALID,     /* The input contradicts itself. */
  REDIST_UNSUPPORTED, /* The input is meaningful, but redist cannot do it. */
  REDIST_LIMIT,       /* The input is past a stated limit. */
  REDIST_NO_MEMORY,
  REDIST_INTERNAL, /* A bug in redist. */
  REDIST_MPI_FAILURE,
  REDIST_FILE_FAILURE
} redist_status;

/* Filled in by a failing call. Every function accepts NULL in its place. */
typedef struct {
  redist_status status;
  int64_t offset; /* The byte at fault in parsed text, or -1. */
  char message[512];
} redist_error;

/* Owns everything that a call returns, until it is destroyed. One thread uses it at a time. */
typedef struct redist_arena redist_arena;

/* NULL when out of memory. */
REDIST_API redist_arena *redist_arena_create(void);
REDIST_API void redist_arena_destroy(redist_arena *arena);

/* Such as "0.1.0". */
REDIST_API const char *redist_version(void);

#endif

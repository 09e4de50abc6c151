/* What every part of the runtime shares: its linkage and its error codes. */
#ifndef RT_API_H
#define RT_API_H

#include <stddef.h>

/* Generated programs define this as `static` first. */
#ifndef RT_API
#define RT_API
#endif

/* Of all that generated code and lowered IR use of the libraries. A release that changes any of it
 * raises this, so that older files no longer compile and older programs no longer load. */
#define RT_LINK_VERSION 1

/* Users see these numbers, so they never change. */
enum {
  RT_OK,
  RT_ERROR_ARGUMENT,
  RT_ERROR_TOO_FEW_RANKS,
  RT_ERROR_NO_MEMORY,
  RT_ERROR_MPI,
  RT_ERROR_SIZES_DIFFER,
  RT_ERROR_BAD_SIZE,
  RT_ERROR_ENVIRONMENT,
  RT_ERROR_SIGNATURE,
  RT_ERROR_MEMORY_LIMIT,
  RT_ERROR_ASSERTION,
  RT_ERROR_CALLBACK
};

/* Returns from the caller unless the call gives RT_OK. */
#define RT_TRY(call)                                                                               \
  do {                                                                                             \
    int rt_outcome = (call);                                                                       \
    if (rt_outcome != RT_OK)                                                                       \
      return rt_outcome;                                                                           \
  } while (0)

/* The status that an MPI call's result stands for. */
#define RT_MPI(call) ((call) == MPI_SUCCESS ? RT_OK : RT_ERROR_MPI)

#endif

/* Watches the runtime's MPI calls through the profiling interface. */
#ifndef RD_TEST_TRAFFIC_H
#define RD_TEST_TRAFFIC_H

#include <stdbool.h>
#include <stdint.h>

/* What this rank has done since it was last zeroed. */
typedef struct {
  const char *collective; /* The last one called. */
  int64_t sent, received; /* Bytes of point-to-point messages. */
  int64_t messages;       /* Those that it has sent. */
  int64_t largest;        /* The most bytes to or from one peer in one call. */
  bool untyped;           /* Whether any data went as MPI_BYTE or MPI_PACKED. */
} traffic_log;

extern traffic_log traffic;

#endif

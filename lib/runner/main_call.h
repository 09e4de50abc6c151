/* One call of a generated function, from input files to result files. */
#ifndef RT_MAIN_CALL_H
#define RT_MAIN_CALL_H

#include "runner/main.h"
#include "runner/npy_header.h"

typedef struct {
  const rt_entry *entry;
  int input_count, size_count, feed_count;
  const char **inputs, **feeds;
  int64_t *sizes; /* For the size parameters that no input fixes, in order. */
  const char *directory;
  const char *relay;         /* The folder for host callbacks, or NULL. */
  int64_t steps, timed_runs; /* Results are fed back between steps. */
  bool check;
} rt_call;

/* Collective. On failure, `why` is not empty on at least one rank. */
RT_API bool rt_call_execute(const rt_call *call, rt_npy_text *why);

#endif

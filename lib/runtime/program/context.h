/* The inside of a plan: what the runtime's own files share. */
#ifndef RT_CONTEXT_H
#define RT_CONTEXT_H

#include "runtime/engine/request.h"
#include "runtime/program/runtime.h"

typedef struct rt_call_state rt_call_state;

typedef struct rt_flight {
  rt_request request;
  const void *from;
  void *to;
} rt_flight;

/* A row of the step table as one rank runs it. Equal rows share one task. */
typedef struct {
  const rt_task *task;
  rt_flight *flight; /* If it may be started. */
} rt_step_state;

struct rt_context {
  rt_engine engine;
  int rank, size;
  bool idle;
  MPI_Comm busy_ranks; /* Those that are not idle, if there is a late task. */
  const rt_program *program;
  rt_pool pool, argument_pool;
  rt_pool common_pool; /* Holds only `common`. */
  void *common;
  int64_t common_bytes;
  rt_pool scratch; /* Emptied after each task is routed. */
  redist_layout *layouts;
  void **slots, **arguments;
  rt_call_state *call;
  struct rt_trace *trace; /* NULL unless it is on. */
  rt_pause pause;
  double next_progress;
  rt_step_state *steps;
  rt_task *tasks; /* In the order of their first steps. */
};

#endif

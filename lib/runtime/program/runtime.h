/* What a generated function describes and calls. A header here brings the source file of the
 * same name into the generated file, so a program holds only the parts that it uses. */
#ifndef RT_RUNTIME_H
#define RT_RUNTIME_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>

#include "redist/element.h"
#include "redist/layout.h"
#include "redist/step.h"
#include "runtime/base/pause.h"

#ifdef REDIST_CHECK
#pragma message("REDIST_CHECK has no effect: pass --check to redist-translate")
#endif

typedef struct rt_context rt_context;

/* How steps of one kind find their links. runtime/steps/<kind>.h declares rt_<kind>_method for each
 * redist_step_kind, such as rt_all_to_all_method. */
typedef struct rt_routing rt_routing;
typedef int rt_method(rt_routing *routing);

/* An array as one rank stores it. */
typedef struct {
  int layout; /* An index into rt_program.layouts. */
  const redist_element *element;
} rt_array;

typedef struct {
  rt_method *method;
  int from, to; /* Indices into rt_program.layouts. */
  const redist_element *element;
  /* If not NULL, the result is stored transposed: its dimension i is dimension order[i] of
   * `to`. Not for reductions or update_halo. A slice with an order is a local transpose. */
  const int *order;
  /* Steps on one channel run in turn, and those on different channels at once, each with a share of
   * the staging. A step on channel 0 has finished when it has been started, as has any if
   * the ranks are one node and the program says so. The last is 3. */
  int channel;
  /* How a kernel makes or reads its cells while it runs: see bands.h and boxes.h. */
  enum { RT_WHOLE, RT_IN_BANDS, RT_IN_BOXES } pieces;
} rt_step;

/* An intermediate array. A slot is as large as the largest buffer that it takes. */
typedef struct {
  rt_array array;
  int slot;
} rt_buffer;

/* A step or a kernel, as a trace names it. */
typedef struct {
  const char *name, *source;
  int64_t bytes; /* That the busiest rank receives, or -1 if that depends on run-time sizes. */
  float seconds; /* Predicted. */
} rt_site;

/* Static data. Extents may be REDIST_SIZE(k), and one axis of a mesh REDIST_DYNAMIC. */
typedef struct {
  int size_count, computed_count; /* The last sizes are computed from the others. */
  int layout_count;
  const redist_layout *layouts;
  int argument_count, result_count;
  const rt_array *ports; /* The arguments, then the results. */
  /* For each port, when an argument is last read or a result's memory is first written. A result
   * may overlap an argument of an earlier time, and start at one of the same time. Any other
   * overlap is staged, as all are if this is NULL. */
  const int *port_times;
  int step_count;
  const rt_step *steps;
  int buffer_count, slot_count;
  const rt_buffer *buffers;
  int64_t staging_bytes;            /* The most to use, or 0 for REDIST_MAX_STAGING_BYTES. */
  int64_t memory_limit;             /* On the workspace, or 0 for none. */
  int64_t scratch_bytes;            /* What rt_allocate will be asked for after rt_create. */
  bool overlaps_only_between_nodes; /* Within one, moving cells is work for the processor too. */
  int site_count;
  const rt_site *sites;
  bool may_fail; /* By an assertion or a callback. The ranks then agree as a call ends. */
} rt_program;

/* Collective. Every rank gets the same result, and on failure nothing is left to destroy.
 * `status` is the caller's own outcome so far, which is agreed on with the rest. */
RT_API int rt_create(MPI_Comm comm, const rt_program *program, const int64_t *sizes, int status,
                     rt_context **context);
/* Collective. Accepts NULL. */
RT_API void rt_destroy(rt_context *context);
/* Collective over the whole communicator: the highest of the ranks' statuses. */
RT_API int rt_agree(rt_context *context, int status);
/* Zeroed, 64-byte aligned, counted as workspace and freed with the context. NULL on failure. */
RT_API void *rt_allocate(rt_context *context, int64_t count, int64_t size);

/* Scratch space that all ops share, as each needs it only while it runs. Set-up may move it. */
RT_API int rt_reserve_common(rt_context *context, int64_t bytes);
RT_API void *rt_common_slot(const rt_context *context);
/* Whether the program has a memory limit. */
RT_API bool rt_is_limited(const rt_context *context);

/* Each is for a row of the step table. Only update_halo allows from == to. The ranks that exchange
 * cells start their steps in one order, and may wait in any. They all run a step, or all start it.
 */
RT_API int rt_run_step(rt_context *context, int step, const void *from, void *to);
RT_API int rt_start_step(rt_context *context, int step, const void *from, void *to);
RT_API int rt_test_step(rt_context *context, int step, bool *finished);
RT_API int rt_wait_step(rt_context *context, int step);
/* Moves the started steps as far as they go without waiting. They move only within these calls. */
RT_API int rt_progress(rt_context *context);
/* For kernels. It lives in the context, and may be NULL. */
RT_API const rt_pause *rt_pause_of(const rt_context *context);

/* The plan's private duplicate of the communicator, and this rank in it. */
RT_API MPI_Comm rt_comm(const rt_context *context);
RT_API int rt_rank(const rt_context *context);
/* Whether this rank is in no mesh. It then skips all steps. */
RT_API bool rt_is_idle(const rt_context *context);
/* A layout with its sizes filled in. */
RT_API const redist_layout *rt_layout(const rt_context *context, int layout);
RT_API void *rt_slot(const rt_context *context, int slot);
/* Collective. The context owns the buffer. NULL on every rank if it fails on one. */
RT_API void *rt_shared_argument(rt_context *context, int index);
/* What this rank holds beyond its arguments and results: slots, staging and tables. */
RT_API int64_t rt_workspace_bytes(const rt_context *context);
/* Collective, after the last rt_allocate. Fails unless every rank is within the limit. */
RT_API int rt_check_memory_limit(rt_context *context);
RT_API const char *rt_error_string(int status);

#endif

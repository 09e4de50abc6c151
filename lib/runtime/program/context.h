/* The inside of a plan: what the runtime's own files share. */
#ifndef RT_CONTEXT_H
#define RT_CONTEXT_H

#include "runtime/base/settings.h"
#include "runtime/copy/edges.h"
#include "runtime/program/runtime.h"
#include "runtime/route/placement.h"
#include "runtime/transport/link.h"
#include "runtime/transport/shm/node.h"

enum { RT_MOST_PHASES = 2 };

typedef struct rt_call_state rt_call_state;
typedef struct rt_group rt_group;
typedef struct rt_lane rt_lane;

/* A step as one rank runs it. Equal steps share one task. */
typedef struct rt_task {
  const rt_step *step;
  const redist_layout *from, *to;
  rt_placement *sides; /* Only while it is being routed. */
  int64_t bytes;       /* Of the result tile. */
  rt_edges edges;      /* The result's cells that belong to no index. */
  int phase_count;     /* Transfers run in turn; the second works within the result. */
  rt_transfer *phases[RT_MOST_PHASES];
  rt_group *group; /* If not NULL, an MPI collective does the work of the transfers. */
  rt_wire_type wire;
  bool has_wire;
  struct rt_task *next;        /* In the order of their first steps. */
  struct rt_task *same_source; /* The previous task with the same source layout. */
} rt_task;

struct rt_method {
  /* Local: finds the task's transfers and proposes a group on every rank or on none. */
  int (*route)(rt_context *context, rt_task *task);
  /* Collective over the plan, and allocates nothing: keeps or drops a proposed group. */
  int (*connect)(rt_context *context, rt_task *task);
};

/* MPICH has about 2,000 communicators for the whole process. */
enum { RT_MOST_SUBCOMMS = 64 };

struct rt_context {
  MPI_Comm comm;
  int rank, size;
  bool idle;
  rt_transport transport;
  const rt_program *program;
  rt_pool pool, argument_pool;
  rt_pool scratch; /* Emptied after each task is routed. */
  redist_layout *layouts;
  void **slots, **arguments;
  rt_call_state *call;
  rt_task **tasks; /* By step. */
  rt_task *first_task;
  rt_node node;

  /* Every step packs into the same two buffers, one for each rt_side. */
  int64_t staging_limit; /* Of one of them. The same on every rank. */
  int64_t staging_bytes[2];
  char *staging[2];
  int lane_count;
  rt_lane *lanes;
  MPI_Request *requests;

  int subcomm_count;
  struct {
    uint64_t fingerprint; /* Of the partition into groups. */
    MPI_Comm comm;
  } subcomms[RT_MOST_SUBCOMMS];
};

#endif

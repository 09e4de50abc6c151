/* One change of layout as one rank runs it. */
#ifndef RT_TASK_H
#define RT_TASK_H

#include "runtime/copy/edges.h"
#include "runtime/transport/mpi/signature.h"
#include "runtime/transport/transfer.h"

enum { RT_MOST_PHASES = 4 };

/* Links that are found only when they are needed, and again when they have changed. */
typedef struct {
  rt_pool pool;
  struct rt_task *task; /* NULL until then. */
} rt_late_task;

/* Collective, with one result for all ranks: gives a task that has been routed a better way between
 * nodes, if there is one. */
struct rt_routing;
typedef int rt_detour(struct rt_routing *routing);

typedef struct rt_task {
  const redist_element *element; /* A cell of all its arrays together. */
  int channel;
  bool in_bands;
  int phase_count; /* Transfers run in turn. */
  rt_transfer *phases[RT_MOST_PHASES];
  rt_detour *detour; /* The same on every rank. May be NULL. */
  bool has_tree;  /* Whether its proposal fits, and takes far fewer messages than it has links. */
  int64_t rounds; /* If more than 1, all its links are legs, and the phases run so many times. */
  int64_t relay_bytes; /* What it needs of its channel's relay. */
  int64_t kept_bytes;  /* Copied from the source to the result first, unless the two are one. */
  rt_links own;   /* Of a step around which a stencil runs: the local links, for rt_start_halo. */
  rt_edges edges; /* The result's cells that belong to no index. They are cleared last. */
  rt_wire_type wire;
  rt_late_task *late; /* If not NULL, this task only keeps room for that one. */
  struct rt_task *next;
} rt_task;

/* A task with no phase yet. It borrows the element. NULL if out of memory. */
RT_API rt_task *rt_task_create(rt_pool *pool, const redist_element *element, int channel);
/* Frees the datatypes of a list of tasks, connected or not. Their pool has the rest. */
RT_API void rt_tasks_free(rt_task *tasks);
/* Frees its task and its pool, which may then be used again. */
RT_API void rt_late_task_clear(rt_late_task *late);

#endif

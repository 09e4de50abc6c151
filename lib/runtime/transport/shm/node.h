/* The ranks that share memory with this one: its rings to them, and the buffers that they read. */
#ifndef RT_NODE_H
#define RT_NODE_H

#include <mpi.h>

#include "runtime/transport/shm/ring.h"
#include "runtime/transport/shm/segment.h"

/* Without shared memory, a node has no communicator and a size of 0. */
typedef struct {
  MPI_Comm comm;
  int size, place;   /* A place is a rank in `comm`. */
  bool crowded;      /* Whether the machine has more of the ranks than processors. */
  int *ranks;        /* By place, ascending. */
  rt_ring *rings[2]; /* To each place and from it. */
  int buffer_count;
  rt_segment *segments; /* For the rings and then each buffer, a row with one for each place. */
  rt_segment_offer *offers;
  int64_t *directory;
} rt_node;

/* Collective. A positive `most_ranks` cuts each machine into nodes of that many ranks. */
RT_API int rt_node_join(rt_node *node, MPI_Comm comm, int most_ranks);
/* Local: makes the tables. */
RT_API int rt_node_prepare(rt_node *node, MPI_Comm comm, rt_pool *pool, int buffer_count);
/* Collective over the node. */
RT_API void rt_node_leave(rt_node *node);

/* Asks for a ring to a rank, if it is on this node, that carries `bytes` in a step. */
RT_API void rt_node_request_ring(rt_node *node, int rank, int64_t bytes);
/* Collective over `comm`: makes the rings within `budget` bytes a rank. If any rank cannot, all
 * leave their nodes. */
RT_API int rt_node_open_rings(rt_node *node, MPI_Comm comm, int64_t budget);
/* The ring to (side 0) or from (side 1) a rank, or NULL. */
RT_API rt_ring *rt_node_ring(const rt_node *node, int side, int rank);
RT_API int64_t rt_node_ring_bytes(const rt_node *node);

/* Collective over `comm`: a buffer that the receivers of this rank's rings can read. NULL on
 * every rank if one cannot have it. */
RT_API void *rt_node_share_buffer(rt_node *node, MPI_Comm comm, int buffer, int64_t bytes);
/* This rank's buffer that holds an address, and the offset in it; or RT_RING_INLINE. */
RT_API int rt_node_find_buffer(const rt_node *node, const void *address, int64_t *offset);
RT_API const char *rt_node_buffer(const rt_node *node, int64_t buffer, int place);

#endif

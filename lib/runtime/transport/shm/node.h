/* The ranks that share memory with this one: its rings to them, and the buffers that they read. */
#ifndef RT_NODE_H
#define RT_NODE_H

#include "runtime/transport/network.h"
#include "runtime/transport/shm/ring.h"
#include "runtime/transport/shm/segment.h"

/* Where a sender has put one ring and its spill in its segment. */
typedef struct {
  int64_t capacity, offset, spill_bytes, spill_offset;
} rt_ring_entry;

/* Without shared memory, a node has a size of 0. It keeps no communicator, as those are scarce. */
typedef struct rt_node {
  int size, place; /* A place is an index into `ranks`. */
  int *ranks;      /* Ascending. */
  bool crowded;    /* Whether ranks must share a processor that this one may run on. */
  int channel_count;
  rt_ring *rings[2]; /* To each place and from it, one for each channel. */
  int buffer_count;
  rt_segment *segments; /* For the rings and then each buffer, a row with one for each place. */
  int64_t ring_bytes;   /* Of this rank's rings, without their spills. */

  /* For set-up, which must not allocate between collective calls. */
  rt_ring_entry *entries[2];
  rt_segment_offer *offers;
  MPI_Request *requests;
} rt_node;

/* Collective, but its status is this rank's own. The tables live in the pool. */
RT_API int rt_node_join(rt_node *node, const rt_network *network, rt_pool *pool, int buffer_count);
/* Local. */
RT_API void rt_node_leave(rt_node *node);

/* The ring to (side 0) or from (side 1) a rank, or NULL if that is on another node. Before the
 * rings are opened, a sender asks for one by raising its `capacity` and `spill_bytes`. */
RT_API rt_ring *rt_node_ring(const rt_node *node, int side, int channel, int rank);
/* Asks for the largest rings to every other rank of the node. */
RT_API void rt_node_request_all_rings(const rt_node *node);
/* Collective: makes the rings within `budget` bytes a rank. If any rank cannot, all leave their
 * nodes. */
RT_API int rt_node_open_rings(rt_node *node, MPI_Comm comm, int64_t budget);

/* Collective: a buffer that the receivers of this rank's rings can read. NULL on every rank if one
 * cannot have it. */
RT_API void *rt_node_share_buffer(rt_node *node, MPI_Comm comm, int buffer, int64_t bytes);
/* This rank's buffer that holds an address, and the offset in it; or RT_RING_INLINE. */
RT_API int rt_node_find_buffer(const rt_node *node, const void *address, int64_t *offset);
RT_API const char *rt_node_buffer(const rt_node *node, int64_t buffer, int place);

#endif

/* What one rank sends, receives and keeps in a step, and how arriving cells reach the result. */
#ifndef RT_LINK_H
#define RT_LINK_H

#include "runtime/copy/copy.h"
#include "runtime/transport/contest.h"
#include "runtime/transport/mpi/signature.h"
#include "runtime/transport/shm/ring.h"

#ifndef REDIST_MAX_MESSAGE_BYTES
#define REDIST_MAX_MESSAGE_BYTES (1 << 30)
#endif

/* The cells that go to one peer, come from one, or stay on this rank. */
typedef struct rt_link {
  int peer;
  unsigned turn; /* Orders the links of one term; both ends have the same. */
  rt_region region;
  rt_copy *copy;

  /* In a reduction, the terms of each cell are combined in order. */
  int64_t term;
  const struct rt_link *previous; /* Brings the term before; NULL for the first. */
  const rt_copy *reread;          /* Packs the result so far, if it is not dense. */

  rt_ring *ring;                    /* NULL for messages. */
  bool lends_shared, lends_private; /* Of a send: tiles that the receiver had better read itself. */
  uint64_t sample;                  /* A hash of a few bytes that the last run sent. */
  rt_contest contest;               /* Of a send by ring. A turn fills one slot. */
  int64_t chunk;                    /* The cells in a slot of the ring, or in a message. */
  MPI_Datatype *types;              /* One for each message, if they need not be packed. */
  int64_t type_count;

  int64_t done; /* Cells moved so far in this run. */
  bool lent;    /* Of a send: the receiver is reading the tile itself. */
} rt_link;

typedef struct {
  rt_link **items;
  int count;
} rt_links;

typedef struct rt_transfer rt_transfer;
typedef struct rt_combiner rt_combiner;

/* Combines the link's next cells into the result. They are in `packed` or else in `tile`. */
typedef void rt_fold(const rt_transfer *transfer, const rt_link *link, const void *packed,
                     const void *tile, int64_t count);

struct rt_transfer {
  /* Sends are on the RT_FROM side and receives on the RT_TO side. One order of all the ranks'
   * links agrees with every list, so working through each from its start cannot deadlock. */
  rt_links remote[2];
  rt_links local;
  const rt_wire_type *wire;
  rt_fold *fold;
  const rt_combiner *combiner;

  int ring_count; /* Of the remote links; the others use messages. */
  int lane_count[2];
  int64_t slot_bytes[2];
  rt_contest contest; /* For all that MPI carries. A turn is a run, since MPI's work counts too. */

  /* This run. */
  const char *from;
  char *to;
  int status;
  rt_way way;
  double pace; /* How far the most advanced remote link has come, from 0 to 1. */
};

/* Keeps pointers into the region. `hints` are for its copy. NULL if out of memory. */
RT_API rt_link *rt_link_create(rt_pool *pool, const rt_region *region, unsigned hints);
/* Whether one side's cells are one stretch of its tile; `offset` gets its first byte. */
RT_API bool rt_link_is_dense(const rt_link *link, rt_side side, int64_t *offset);
/* About the mean bytes in a stretch of adjacent cells on the side; never more. */
RT_API int64_t rt_link_mean_run(const rt_link *link, rt_side side);
/* The most cells in a message of at most `bytes`. At least 1. */
RT_API int64_t rt_message_cells(int64_t element_size, int64_t bytes);

/* Room for `most` links in each list. NULL if out of memory. */
RT_API rt_transfer *rt_transfer_create(rt_pool *pool, const int64_t most[2], int64_t most_local);
RT_API void rt_transfer_add(rt_transfer *transfer, rt_link *link, int rank, int sender,
                            int receiver);
/* Puts the remote links in their order. */
RT_API void rt_transfer_sort(rt_transfer *transfer);
RT_API void rt_transfer_begin(rt_transfer *transfer, const void *from, void *to);
RT_API void rt_transfer_end(rt_transfer *transfer);
/* Notes that a remote link has reached a cell. */
RT_API void rt_transfer_reach(rt_transfer *transfer, const rt_link *link, int64_t cell);
/* Brings the local links up to the pace, so that they meet the tiles while those are in the
 * cache. Gives whether any moved. */
RT_API bool rt_transfer_keep_pace(rt_transfer *transfer);

/* Whether packing so many of the link's cells at a time could gain from streaming. */
RT_API bool rt_link_may_stream(const rt_link *link, int64_t count);
/* Packs cells for the peer to read. */
RT_API void rt_link_pack(const rt_link *link, rt_way way, const void *from, void *packed,
                         int64_t first, int64_t count);
/* Whether the terms before have arrived for the link's next cells. */
RT_API bool rt_link_is_ready(const rt_link *link, int64_t count);
/* Puts the link's next cells in the result, from `packed` or else from the sender's `tile`. */
RT_API void rt_link_deliver(const rt_transfer *transfer, rt_link *link, const void *packed,
                            const void *tile, int64_t count);

#endif

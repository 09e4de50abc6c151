/* All that one rank sends, receives and keeps in one phase of a step, and the table of functions by
 * which a transport moves its share of that. */
#ifndef RT_TRANSFER_H
#define RT_TRANSFER_H

#include "runtime/transport/link.h"
#include "runtime/transport/network.h"

typedef enum {
  RT_BLOCKING, /* The rank waits for the run at once. */
  RT_STARTED,  /* It moves, within the staging, while the ranks test or wait on the same engine. */
  /* Its start does all that peers need from this rank, in memory that has room for every cell. So
   * they can finish while this rank is in any call of MPI, or waits on another engine. */
  RT_DETACHED,
  RT_HELD /* As RT_STARTED, but it reads only those bytes of its source that have been released. */
} rt_mode;

/* `count` bytes from `first` on, which go round at `end`. A zeroed one has all. */
typedef struct {
  int64_t first, count, end;
} rt_released;

typedef enum { RT_SOURCE, RT_RESULT, RT_RELAY } rt_memory;

typedef struct rt_transfer rt_transfer;
typedef struct rt_carrier rt_carrier;

typedef struct {
  /* Collective over the network, and allocates nothing: decides whether a proposal stands. Only a
   * transport that steps propose has it. */
  int (*agree)(rt_transfer *transfer);
  /* Local: gives a chunk to each link that it can carry and that has none, as the other end does,
   * and adds a carrier if there was any. */
  int (*take)(rt_pool *pool, rt_transfer *transfer);
  /* Starts a run, and sets the carrier's `open`. */
  int (*begin)(rt_carrier *carrier);
  /* Moves about a chunk of each link on one side, without waiting. Sets `moved` if any did. */
  int (*advance)(rt_carrier *carrier, rt_side side, bool *moved);
  /* Lets MPI work, until something completes if `waits`. NULL if the transport does not use it. */
  int (*poll)(rt_carrier *carrier, bool waits, bool *moved);
  bool sends_in_part; /* Whether it heeds rt_released_cells. Others send once all is released. */
} rt_transport;

/* One transport's share of a transfer. It is the first member of that transport's own state. */
struct rt_carrier {
  const rt_transport *transport;
  rt_transfer *transfer;
  int open; /* 0 once it has done its part of this run. */
  rt_carrier *next;
};

struct rt_transfer {
  /* Sends are on the RT_FROM side and receives on the RT_TO side. One order of all the ranks'
   * links agrees with every list, so working through each from its start cannot deadlock. */
  rt_links remote[2];
  rt_links local;
  rt_memory memories[2]; /* What it reads and writes: at first, the source and the result. */
  int64_t window;        /* If its links are legs: the most cells that one moves in a round. */
  const rt_combiner *combiners; /* Of a reduction, on every rank: one for each array. */
  bool trickles;                /* Whether it goes in small messages, while the rank works. */
  bool is_rerouted;     /* Whether links have been dropped, so that no collective fits the rest. */
  rt_carrier *proposal; /* One that would take every link, if the ranks agree. */

  /* Set when its task is connected. */
  rt_network *network;
  rt_channel *channel;
  const struct rt_wire_type *wire;
  rt_carrier *carriers;
  rt_contest contest; /* For all that MPI carries. A turn is a run, since MPI's work counts too. */

  /* This run. */
  const void *const *from; /* A tile for each array. */
  void *const *to;
  rt_mode mode;
  rt_way way;
  rt_released released;
  double pace;        /* How far the most advanced remote link has come, from 0 to 1. */
  bool has_pacemaker; /* Whether the local links had better wait for the pace to rise. */
  bool is_held_back;  /* Whether a detached send has yet to find room. */
};

/* The local links move by so many bytes at a time while MPI needs calls to make progress. */
enum { RT_LOCAL_PIECE_BYTES = 256 << 10 };

/* Room for `most` links in each list. NULL if out of memory. */
RT_API rt_transfer *rt_transfer_create(rt_pool *pool, const int64_t most[2], int64_t most_local);
RT_API void rt_transfer_add(rt_transfer *transfer, rt_link *link, int rank, int sender,
                            int receiver);
/* Removes the remote links whose peer has been set to -1. */
RT_API void rt_transfer_drop_links(rt_transfer *transfer);
/* Puts the remote links in their order. Two that have the same peer must differ in their terms. */
RT_API void rt_transfer_sort(rt_transfer *transfer);
RT_API void rt_transfer_add_carrier(rt_transfer *transfer, const rt_transport *transport,
                                    rt_carrier *carrier);
/* The most cells in a message of at most `bytes`. At least 1. */
RT_API int64_t rt_message_cells(int64_t cell_bytes, int64_t bytes);
/* Lets a way take part in one of the transfer's contests, unless timing is turned off. */
RT_API void rt_transfer_admit(const rt_transfer *transfer, rt_contest *contest, rt_way way);
/* How many of the link's cells may be read from the source so far. */
RT_API int64_t rt_released_cells(const rt_transfer *transfer, const rt_link *link);
/* Notes that a remote link has reached a cell. */
RT_API void rt_transfer_reach(rt_transfer *transfer, const rt_link *link, int64_t cell);

RT_API int rt_transfer_begin(rt_transfer *transfer, const void *const *from, void *const *to,
                             rt_mode mode, int64_t round);
/* Moves a chunk of every link, and sets `moved` if anything did. It waits only if `may_wait`, and
 * nothing but MPI could move. */
RT_API int rt_transfer_advance(rt_transfer *transfer, bool may_wait, bool *moved);
/* Finishes the run if no remote link is left, and gives whether it has. */
RT_API bool rt_transfer_end(rt_transfer *transfer);

#endif

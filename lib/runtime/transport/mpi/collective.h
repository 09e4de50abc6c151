/* A transfer as a series of MPI collectives on a group's own communicator, each on a chunk of every
 * link. The proposal falls if the group is within a node, or its links have another shape. */
#ifndef RT_COLLECTIVE_H
#define RT_COLLECTIVE_H

#include "runtime/transport/transfer.h"

typedef struct rt_group rt_group;

/* Makes one MPI call on the group's buffers and gives its result. It blocks if `request` is NULL.
 */
typedef int rt_collective(const rt_group *group, MPI_Request *request);

struct rt_group {
  rt_carrier carrier;

  /* Proposed by each rank. The leader is member 0, and the others follow by rank. */
  rt_collective *call;
  void (*finish_call)(const rt_group *group); /* May be NULL. */
  int leader;                                 /* -1 on a rank that takes no part. */
  int size;                                   /* 0 if only the leader knows it. */
  bool misfit;
  bool carries_local; /* Whether the call moves the cells that stay on this rank, too. */
  bool bounded;       /* Whether calls are to be small even if nothing is staged. */
  bool gapless;       /* Whether the call needs what it receives to lie member after member. */
  bool typed; /* Whether the call can take datatypes, and they suit all links; then agreed. */
  rt_links links[2]; /* What each buffer of the call holds: by member, with NULLs, or one link. */
  bool staged[2];
  int64_t cell_bytes;
  int64_t
      scratch_bytes; /* What the call itself needs of the channel's staging on the RT_TO side. */
  MPI_Op operation;

  /* Agreed in the group. */
  MPI_Comm comm;
  int member;
  int64_t largest, chunk; /* Cells of the largest link, and of each link in one call. */
  bool has_local_work;    /* Whether some member has enough of it to overlap a call. */

  /* One call. Its arguments are by side, in units of the wire type. */
  int64_t first;
  bool is_posted;
  MPI_Request request;
  char *buffers[2];
  int *counts[2], *offsets[2];
  MPI_Datatype type;
  MPI_Datatype *types[2]; /* By member, if typed. Offsets are then in bytes. */
};

RT_API const rt_transport *rt_collective_transport(void);

#endif

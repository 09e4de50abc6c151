/* The ranks that could run a step as one MPI collective, on a communicator of their own. */
#ifndef RT_GROUP_H
#define RT_GROUP_H

#include "runtime/program/context.h"

struct rt_group {
  /* Proposed by each rank. The leader is member 0, and the others follow by rank. */
  int leader; /* -1 on a rank that takes no part. */
  int size;   /* 0 if only the leader knows it. */
  bool misfit;
  bool carries_local; /* Whether the call moves the cells that stay on this rank, too. */
  bool bounded;       /* Whether calls are to be small even if nothing is staged. */
  bool gapless;       /* Whether the call needs what it receives to lie member after member. */
  bool typed; /* Whether the call can take datatypes, and they suit all links; then agreed. */
  rt_links links[2]; /* What each buffer of the call holds: by member, with NULLs, or one link. */
  bool staged[2];

  /* Agreed in the group. */
  MPI_Comm comm;
  int member;
  int64_t largest, chunk; /* Cells of the largest link, and of each link in one call. */

  /* The arguments of one call, by side, in units of the wire type. */
  char *buffers[2];
  int *counts[2], *offsets[2];
  MPI_Datatype type;
  MPI_Datatype *types[2]; /* By member, if typed. Offsets are then in bytes. */
  MPI_Op operation;
};

/* Proposes that the task takes no part, with room for the given numbers of links. */
RT_API int rt_group_create(rt_context *context, rt_task *task, int sends, int receives);
/* Proposes the group of this rank and all its peers, with a link for each member on each side. */
RT_API int rt_group_of_peers(rt_context *context, rt_task *task);
/* Proposes a group led by a root, whose links are on one side; the others have one link each. */
RT_API int rt_group_with_root(rt_context *context, rt_task *task, rt_side root_side);
/* Proposes a group of known ranks, in any order, with a link for each member on each side. */
RT_API int rt_group_of_ranks(rt_context *context, rt_task *task, int *ranks, int count);
/* Whether all links in a list that are not NULL take the same cells in the same order. */
RT_API bool rt_links_are_alike(const rt_links *links, const rt_link *model);

#endif

/* Where each member must cut its sorted part of a line, so that the pieces make up exactly the
 * members' blocks. Equal cells are in the order of their members, so they are cut like any others.
 */
#ifndef RT_CUTS_H
#define RT_CUTS_H

#include "kernels/sort/lines.h"
#include "runtime/routed/owners.h"
#include "runtime/routed/rounds.h"

typedef struct {
  rt_post post;
  rt_owners owners;
  rt_parcel *parcels[2];
  int64_t *cursors, *seen, *sure; /* For each member. */
} rt_cutter;

/* Local. The tables live in the context. */
RT_API int rt_cutter_open(rt_context *context, int step, const redist_layout *layout, int dim,
                          rt_cutter *cutter);
/* Collective over the group. For each member and then each line of the sorted batch, gives the
 * cells that go to it in counts[RT_HOME], and those that come from it in counts[RT_AWAY]. */
RT_API int rt_find_cuts(const rt_cutter *cutter, const rt_sorted_lines *lines, void *const *sorted,
                        int64_t line_count, int64_t *const counts[2]);
/* Sends each column of a set by the cutter's parcels. */
RT_API int rt_swap_set(const rt_cutter *cutter, const rt_order *order, void *const *from,
                       void *const *to);

#endif

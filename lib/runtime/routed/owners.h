/* Which block of a dimension owns an index, for many indices at a time. */
#ifndef RT_OWNERS_H
#define RT_OWNERS_H

#include "runtime/program/runtime.h"

/* For a dimension with contiguous or cyclic blocks, and no halo. */
typedef struct {
  const redist_layout *layout;
  int dim;
  int64_t count;
  int64_t *starts; /* The sum of the extents of the blocks before each, and of all. */
} rt_owners;

/* Local. The table lives in the context. */
RT_API int rt_owners_open(rt_context *context, const redist_layout *layout, int dim,
                          rt_owners *owners);
/* The index must be in range. */
RT_API int64_t rt_owner_of(const rt_owners *owners, int64_t index);
/* Appends a digit to two numbers for each index: its block to `blocks`, and its cell in that block
 * to `places`. An index out of range sets the place to -1, which then stays. */
RT_API void rt_owners_append(const rt_owners *owners, const int64_t *indices, int64_t count,
                             int64_t *blocks, int64_t *places);

#endif

/* Fills in the extents and the axis sizes that are known only at run time. */
#ifndef RT_SIZES_H
#define RT_SIZES_H

#include "runtime/program/context.h"

/* Collective: RT_ERROR_SIZES_DIFFER on every rank unless all pass the same values. */
RT_API int rt_compare_sizes(MPI_Comm comm, const int64_t *sizes, int count);
/* Local: sets the context's layouts and whether it is idle. Every rank refuses sizes at which
 * any rank's tile would overflow. */
RT_API int rt_resolve_layouts(rt_context *context, const int64_t *sizes);
/* Of this rank's tile. */
RT_API int64_t rt_array_bytes(const rt_context *context, rt_array array);

#endif

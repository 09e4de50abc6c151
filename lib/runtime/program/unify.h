/* Making replicas equal, which libraries that round differently on each machine leave unequal. */
#ifndef RT_UNIFY_H
#define RT_UNIFY_H

#include "runtime/program/runtime.h"

/* Gives the tile the bits that it has on the first of the ranks that hold the same tile of the
 * layout. Collective over those. Replicas that are equal exchange only a checksum. */
RT_API int rt_unify(rt_context *context, int layout, int64_t element_size, void *data);

#endif

/* Derived datatypes that describe a region where it lies in a tile. */
#ifndef RT_DATATYPE_H
#define RT_DATATYPE_H

#include "runtime/copy/region.h"
#include "runtime/transport/mpi/signature.h"

/* Cells [first, first + count) in the region's row-major order, relative to the start of one
 * side's tile; count * wire->repeats fits an int. The type is committed and never predefined, and
 * the caller frees it. On failure there is nothing to free. */
RT_API int rt_datatype_create(const rt_region *region, rt_side side, const rt_wire_type *wire,
                              int64_t first, int64_t count, MPI_Datatype *type);

#endif

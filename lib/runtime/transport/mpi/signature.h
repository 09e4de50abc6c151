/* The datatype in which an element travels: the shortest repeating sequence of basic types. */
#ifndef RT_SIGNATURE_H
#define RT_SIGNATURE_H

#include <mpi.h>
#include <stdint.h>

#include "redist/element.h"
#include "runtime/base/api.h"

/* One element, as it lies in a tile, is `repeats` of `type`. */
typedef struct rt_wire_type {
  MPI_Datatype type; /* Committed. Predefined where it can be. */
  int64_t repeats;
} rt_wire_type;

/* On failure there is nothing to free. */
RT_API int rt_wire_type_create(const redist_element *element, rt_wire_type *wire);
RT_API void rt_wire_type_free(rt_wire_type *wire);

#endif

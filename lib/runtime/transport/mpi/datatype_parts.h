/* Composing derived datatypes, with no constructor that is not needed. */
#ifndef RT_DATATYPE_PARTS_H
#define RT_DATATYPE_PARTS_H

#include <mpi.h>

#include "runtime/base/pool.h"

/* `count` adjacent items of a type, from a byte offset. A count of 0 is nothing. */
typedef struct {
  MPI_Datatype type;
  int count;
  MPI_Aint offset;
} rt_part;

/* Owns the types made so far. After a failure, which stays in `status`, every call gives an empty
 * part. */
typedef struct {
  rt_pool pool;
  struct rt_made_type *made;
  int status;
  MPI_Errhandler world_handler, self_handler;
} rt_composer;

/* From here to rt_composer_finish, an error of a constructor does not end the job. */
RT_API rt_composer rt_composer_start(void);
/* Room for `count` parts, or NULL after a failure. */
RT_API rt_part *rt_parts_allocate(rt_composer *composer, int64_t count);
/* The parts in order. */
RT_API rt_part rt_parts_join(rt_composer *composer, const rt_part *parts, int64_t count);
RT_API rt_part rt_part_repeat(rt_composer *composer, rt_part part, int64_t count, int64_t step);
/* Gives the part as a committed type of its own, with that extent unless it is 0, and frees the
 * rest. On failure there is nothing to free. */
RT_API int rt_composer_finish(rt_composer *composer, rt_part part, int64_t extent,
                              MPI_Datatype *type);

#endif

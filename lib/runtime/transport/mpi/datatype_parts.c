/* Chooses the simplest MPI constructor for each composition. */
#include "runtime/transport/mpi/datatype_parts.h"

#include <stdbool.h>

#include "runtime/transport/mpi/errors.h"

struct rt_made_type {
  MPI_Datatype type;
  struct rt_made_type *before;
};

RT_API rt_composer rt_composer_start(void) {
  return (rt_composer){.world_handler = rt_errors_return(MPI_COMM_WORLD),
                       .self_handler = rt_errors_return(MPI_COMM_SELF)};
}

static void *rt_composer_allocate(rt_composer *composer, int64_t count, int64_t size) {
  void *items = composer->status == RT_OK ? rt_pool_allocate(&composer->pool, count, size) : NULL;
  if (!items && composer->status == RT_OK)
    composer->status = RT_ERROR_NO_MEMORY;
  return items;
}

/* Takes over the type that an MPI constructor has just made. */
static rt_part rt_composer_keep(rt_composer *composer, int result, MPI_Datatype *type,
                                MPI_Aint offset) {
  if (result != MPI_SUCCESS)
    composer->status = RT_ERROR_MPI;
  struct rt_made_type *made = rt_composer_allocate(composer, 1, sizeof *made);
  if (!made) {
    if (result == MPI_SUCCESS)
      MPI_Type_free(type);
    return (rt_part){.count = 0};
  }
  *made = (struct rt_made_type){*type, composer->made};
  composer->made = made;
  return (rt_part){*type, 1, offset};
}

RT_API rt_part *rt_parts_allocate(rt_composer *composer, int64_t count) {
  return rt_composer_allocate(composer, count, sizeof(rt_part));
}

RT_API rt_part rt_parts_join(rt_composer *composer, const rt_part *parts, int64_t count) {
  int *counts = rt_composer_allocate(composer, count, sizeof *counts);
  MPI_Aint *offsets = rt_composer_allocate(composer, count, sizeof *offsets);
  MPI_Datatype *types = rt_composer_allocate(composer, count, sizeof *types), type;
  if (!types)
    return (rt_part){.count = 0};
  int kept = 0;
  bool alike = true;
  for (const rt_part *part = parts; part < parts + count; part++) {
    if (part->count == 0)
      continue;
    counts[kept] = part->count;
    offsets[kept] = part->offset;
    types[kept++] = part->type;
    alike &= part->type == types[0];
  }
  if (kept <= 1)
    return (rt_part){types[0], counts[0], offsets[0]};
  int result = alike ? MPI_Type_create_hindexed(kept, counts, offsets, types[0], &type)
                     : MPI_Type_create_struct(kept, counts, offsets, types, &type);
  return rt_composer_keep(composer, result, &type, 0);
}

RT_API rt_part rt_part_repeat(rt_composer *composer, rt_part part, int64_t count, int64_t step) {
  MPI_Datatype type;
  if (count == 0 || part.count == 0)
    return (rt_part){.count = 0};
  if (count == 1)
    return part;
  /* Open MPI 4.1 takes a vector's stride of -1 to mean its item's extent. */
  if (step == -1) {
    rt_part *parts = rt_parts_allocate(composer, count);
    for (int64_t i = 0; parts && i < count; i++)
      parts[i] = (rt_part){part.type, part.count, part.offset - i};
    return rt_parts_join(composer, parts, count);
  }
  int result = MPI_Type_create_hvector((int)count, part.count, step, part.type, &type);
  return rt_composer_keep(composer, result, &type, part.offset);
}

static int rt_part_place(rt_part part, MPI_Datatype *type) {
  if (part.offset != 0)
    return MPI_Type_create_hindexed(1, &part.count, &part.offset, part.type, type);
  return MPI_Type_contiguous(part.count, part.type, type);
}

RT_API int rt_composer_finish(rt_composer *composer, rt_part part, int64_t extent,
                              MPI_Datatype *type) {
  MPI_Datatype made;
  struct rt_made_type *last = composer->made;
  bool is_last = last && part.type == last->type && part.count == 1 && part.offset == 0;
  if (composer->status == RT_OK && !is_last)
    part = rt_composer_keep(composer, rt_part_place(part, &made), &made, 0);
  if (composer->status == RT_OK && extent != 0)
    part =
        rt_composer_keep(composer, MPI_Type_create_resized(part.type, 0, extent, &made), &made, 0);
  int status = composer->status == RT_OK ? RT_MPI(MPI_Type_commit(&part.type)) : composer->status;
  if (status == RT_OK) {
    *type = part.type;
    composer->made = composer->made->before;
  }
  for (; composer->made; composer->made = composer->made->before)
    MPI_Type_free(&composer->made->type);
  rt_pool_release(&composer->pool);
  rt_errors_restore(MPI_COMM_SELF, composer->self_handler);
  rt_errors_restore(MPI_COMM_WORLD, composer->world_handler);
  return status;
}

/* What a caller asks of a side in order to make and fill its tile. */
#include <string.h>

#include "move/describe/side.h"

static redist_status list_indices(mv_setup *setup, const mv_side *side, int dim, int64_t *indices) {
  if (dim < 0 || dim >= side->dim_count)
    return MV_INVALID(setup, "the side has %d dimensions, so none has the number %d",
                      side->dim_count, dim);
  if (!indices && side->extents[dim] > 0)
    return MV_INVALID(setup, "there is no room for the indices");
  for (int64_t cell = 0; cell < side->extents[dim]; cell++)
    indices[cell] = side->base - 1;
  for (int i = 0; i < side->runs[dim].count; i++) {
    redist_run run = side->runs[dim].items[i];
    for (int64_t k = 0; k < run.count; k++)
      for (int64_t cell = 0; cell < run.length; cell++)
        indices[run.local++] = side->base + run.first + k * run.stride + cell;
  }
  return REDIST_OK;
}

redist_status redist_side_extents(MPI_Comm comm, const redist_side *side, int *dim_count,
                                  int64_t *extents, redist_error *error) {
  RD_TRY(mv_check_comm(comm, error));
  mv_setup setup;
  mv_side own = {0};
  mv_setup_begin(&setup, comm);
  MV_LOCALLY(&setup, mv_side_read(&setup, side, "side", REDIST_HELD, &own));
  if (setup.status == REDIST_OK && dim_count)
    *dim_count = own.dim_count;
  if (setup.status == REDIST_OK && extents)
    memcpy(extents, own.extents, (size_t)own.dim_count * sizeof *extents);
  return mv_setup_end(&setup, error);
}

redist_status redist_side_indices(MPI_Comm comm, const redist_side *side, int dim, int64_t *indices,
                                  redist_error *error) {
  RD_TRY(mv_check_comm(comm, error));
  mv_setup setup;
  mv_side own = {0};
  mv_setup_begin(&setup, comm);
  MV_LOCALLY(&setup, mv_side_read(&setup, side, "side", REDIST_HELD, &own));
  MV_LOCALLY(&setup, list_indices(&setup, &own, dim, indices));
  return mv_setup_end(&setup, error);
}

/* What shard.update_halo means for a whole array. */
#ifndef RD_IMPORT_SHARD_HALO_H
#define RD_IMPORT_SHARD_HALO_H

#include "import/shard/read.h"

/* The layout whose halos the op refreshes, or NULL after an error. If the op is written on one
 * rank's tile, this gives it, and its function, the whole array's type. */
const redist_layout *rd_shard_halo_layout(rd_shard_reader *reader, MlirOperation op);
/* The layout in which `tile` is a tile, halos included. NULL after an error. */
const redist_layout *rd_shard_tile_layout(rd_shard_reader *reader, MlirOperation op,
                                          MlirValue tile);
/* Whether the op can be taken to mean a whole array, as rd_shard_halo_layout needs. */
bool rd_shard_updates_array(rd_ir *ir, MlirOperation op);

#endif

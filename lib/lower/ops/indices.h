/* Between a tile's cells and global indices. */
#ifndef RD_LOWER_INDICES_H
#define RD_LOWER_INDICES_H

#include "lower/function/lowering.h"

/* Whether cell i of a tile is the index origin + i, for every cell. */
bool rd_is_plain_block(const redist_dim *dim);
MlirValue rd_build_origin(rd_lowering *self, rd_builder *builder, const redist_layout *layout,
                          int dim);
/* As redist.global_index and redist.local_index. */
MlirValue rd_build_global(rd_lowering *self, rd_builder *builder, const redist_layout *layout,
                          int dim, MlirValue local);
MlirValue rd_build_local(rd_lowering *self, rd_builder *builder, const redist_layout *layout,
                         int dim, MlirValue global);

#endif

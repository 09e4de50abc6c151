/* Building per-rank regions, for every front end that has them. */
#ifndef RD_IMPORT_PER_RANK_REGION_H
#define RD_IMPORT_PER_RANK_REGION_H

#include "ir/manual.h"

/* These take the element type from a scalar or a tensor type. */
MlirType rd_array_type(const redist_layout *layout, MlirType element);
MlirType rd_block_type(const redist_layout *layout, MlirType element);

/* The layout uses only manual axes, and has equal blocks. */
MlirValue rd_build_to_local(rd_builder *at, rd_manual manual, const redist_layout *layout,
                            MlirValue array);
MlirValue rd_build_to_global(rd_builder *at, rd_manual manual, const redist_layout *layout,
                             MlirValue block);

/* An instance's coordinate on each axis of the mesh; 0 on those that are not manual. */
rd_values rd_build_digits(rd_builder *at, rd_manual manual, MlirValue instance);
/* The row-major number of the coordinates along `axes`, major to minor. */
MlirValue rd_build_linear_index(rd_builder *at, const redist_mesh *mesh, rd_values coordinates,
                                rd_integers axes);
/* The position in the mesh of the first rank of this rank's instance. */
MlirValue rd_build_position(rd_builder *at, rd_manual manual);
/* table[index], as an `index`. */
MlirValue rd_build_table_entry(rd_builder *at, rd_integers table, MlirValue index);

/* Makes a function that is written for one rank of the mesh into one on whole arrays, which stack
 * the ranks' arguments, and their results, along a new first dimension. False after an error. */
bool rd_stack_ports(rd_ir *ir, MlirOperation function, const redist_mesh *mesh);

#endif

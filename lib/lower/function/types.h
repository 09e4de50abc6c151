/* The upstream type of each value. Tiles lie in memory as they do in C:
 *
 *   tensor<2x3xf32, "layout">   tensor<2x3xf32>, with a `?` for each extent that ranks differ in
 *   tensor<3xi4, "layout">      tensor<3xi8>: the cells are sign-extended, and a scalar stays i4
 *   tensor<3xtf32, "layout">    tensor<3xi32>, as is a scalar an i32
 *   tensor<3x!record, "...">    tensor<3x28xi8>, and a scalar is a tensor<28xi8>
 */
#ifndef RD_LOWER_TYPES_H
#define RD_LOWER_TYPES_H

#include "lower/function/lowering.h"

/* Whether a scalar, or each cell of a tensor, becomes a row of bytes. */
bool rd_is_row_of_bytes(rd_lowering *self, MlirType type);
/* Any other type is its own. */
MlirType rd_lowered_type(rd_lowering *self, MlirType type);
/* The memref that holds a tile, or one scalar. */
MlirType rd_buffer_type(rd_lowering *self, MlirType type);
/* That memref for the scalar at an index of a C array. */
MlirValue rd_build_cell_view(rd_lowering *self, rd_builder *builder, MlirType scalar,
                             MlirValue array, MlirValue index);
/* The tensor as a tile, for ops that are yet to be lowered. The cast goes with the tile types. */
MlirValue rd_build_as_tile(rd_builder *builder, MlirValue tensor, MlirType tile);
MlirValue rd_build_unset_tile(rd_lowering *self, rd_builder *builder, MlirValue like);
/* Gives every value of the function its lowered type. The ops that reach into cells are mended
 * afterwards. */
void rd_lower_types(rd_lowering *self, MlirOperation function);

#endif

/* Operations on whole lowered values, which several ops are built from. Their arguments have been
 * checked. */
#ifndef RD_IMPORT_STABLEHLO_ARRAYS_H
#define RD_IMPORT_STABLEHLO_ARRAYS_H

#include "import/stablehlo/scalars/scalar.h"

#define RD_HLO_VALUES(...) RD_LIST(rd_hlo_values, rd_hlo_value, __VA_ARGS__)

/* elementwise.c */
typedef rd_hlo_scalar rd_hlo_cell_function(rd_hlo *hlo, const rd_hlo_scalar *cells, int count,
                                           const void *data);
/* Of operands that have the result's shape, or rank 0. */
rd_hlo_value rd_hlo_map(rd_hlo *hlo, rd_hlo_values operands, rd_integers shape, MlirType element,
                        rd_hlo_cell_function *function, const void *data);
rd_hlo_value rd_hlo_convert_all(rd_hlo *hlo, rd_hlo_value value, MlirType element);
rd_hlo_value rd_hlo_map_rule(rd_hlo *hlo, rd_hlo_values operands, rd_integers shape,
                             MlirType element, const rd_hlo_rule *rule);
/* As a formula of scalar.h, whose operands have the first one's shape, or rank 0. */
rd_hlo_value rd_hlo_map_formula(rd_hlo *hlo, rd_hlo_values operands, MlirType element,
                                const char *formula);
/* Rounds floats of 16 bits or more as a type with these fields would, and keeps their type. */
rd_hlo_value rd_hlo_reduce_precision(rd_hlo *hlo, rd_hlo_value value, int64_t exponent_bits,
                                     int64_t mantissa_bits);

/* shapes.c */
rd_hlo_scalar rd_hlo_constant(rd_hlo *hlo, MlirAttribute cell, MlirType element);
/* Each cell holds the sum of its coordinates times the strides. */
rd_hlo_value rd_hlo_iota(rd_hlo *hlo, rd_integers shape, MlirType element, rd_integers strides);
/* The operand's dimension d becomes dims[d], or is dropped if that is negative. */
rd_hlo_value rd_hlo_broadcast(rd_hlo *hlo, rd_hlo_value value, rd_integers shape, rd_integers dims);
/* The same, where an extent of 1 may grow. Checks the extents, and changes `dims`. */
rd_hlo_value rd_hlo_stretch(rd_hlo *hlo, rd_hlo_value value, rd_integers shape, rd_integers dims);
rd_hlo_value rd_hlo_transpose(rd_hlo *hlo, rd_hlo_value value, rd_integers permutation);
rd_hlo_value rd_hlo_reshape(rd_hlo *hlo, rd_hlo_value value, rd_integers shape);
/* Makes two dimensions of one, with `major` as the first one's extent. */
rd_hlo_value rd_hlo_split_dim(rd_hlo *hlo, rd_hlo_value value, int dim, int64_t major);
/* Makes one dimension of this one and the next. */
rd_hlo_value rd_hlo_merge_dims(rd_hlo *hlo, rd_hlo_value value, int dim);
rd_hlo_value rd_hlo_reverse(rd_hlo *hlo, rd_hlo_value value, rd_integers dims);

/* slices.c */
typedef struct {
  rd_integers starts, sizes, steps;
} rd_hlo_grid;
rd_hlo_value rd_hlo_slice(rd_hlo *hlo, rd_hlo_value value, rd_hlo_grid grid);
/* The same with steps of 1. */
rd_hlo_value rd_hlo_box(rd_hlo *hlo, rd_hlo_value value, rd_integers starts, rd_integers sizes);
/* A box at the `index` offsets, where null stands for 0. */
rd_hlo_value rd_hlo_box_at(rd_hlo *hlo, rd_hlo_value value, rd_values offsets, rd_integers sizes);
/* Writes `update` at the `index` offsets, where null stands for 0. */
rd_hlo_value rd_hlo_insert(rd_hlo *hlo, rd_hlo_value into, rd_hlo_value update, rd_values offsets);
/* Of tensors that together have this shape. */
rd_hlo_value rd_hlo_concatenate(rd_hlo *hlo, rd_values pieces, int dim, rd_integers shape,
                                MlirType element);
/* Keeps `size` cells of one dimension, from `start`. */
rd_hlo_value rd_hlo_slice_dim(rd_hlo *hlo, rd_hlo_value value, int dim, int64_t start,
                              int64_t size);
typedef struct {
  rd_integers low, high, interior; /* A negative edge removes cells. */
} rd_hlo_padding;
rd_hlo_padding rd_hlo_no_padding(rd_ir *ir, int rank);
/* These two fail if an extent would be negative or too large. */
rd_integers rd_hlo_padded_shape(rd_hlo *hlo, rd_integers shape, rd_hlo_padding padding);
rd_hlo_value rd_hlo_pad(rd_hlo *hlo, rd_hlo_value value, rd_hlo_scalar filler,
                        rd_hlo_padding padding);

#endif

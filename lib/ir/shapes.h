/* How the shapes on the two sides of a reshape meet. */
#ifndef RD_IR_SHAPES_H
#define RD_IR_SHAPES_H

#include "ir/ir.h"

/* The products of a static shape's leading extents: 2x3x4 gives 2, 6, 24. */
rd_integers rd_boundaries_of(rd_ir *ir, rd_integers shape);

/* A shape whose dimensions are cut into factors, major to minor. */
typedef struct {
  int dim_count;
  rd_integers *factors; /* For each dimension; never empty. */
} rd_factoring;

/* Cuts each dimension of `shape` where one of `other` ends: 24x5 by 4x6x5 gives (4x6)x5. Both are
 * static and have the same cells, more than none. False if they do not nest, as 4x6 and 6x4. */
bool rd_factor_shape(rd_ir *ir, rd_integers shape, rd_integers other, rd_factoring *factoring);
/* All the factors in a row. */
rd_integers rd_factored_shape(rd_ir *ir, rd_factoring factoring);

bool rd_is_listed(rd_integers dims, int64_t dim);

#endif

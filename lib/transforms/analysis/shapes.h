/* How the shapes on the two sides of a reshape meet. */
#ifndef RD_TRANSFORMS_ANALYSIS_SHAPES_H
#define RD_TRANSFORMS_ANALYSIS_SHAPES_H

#include "ir/ir.h"

/* The products of a static shape's leading extents: 2x3x4 gives 2, 6, 24. */
rd_integers rd_boundaries_of(rd_ir *ir, rd_integers shape);

#endif

/* A linalg.generic with some of its loops cut into factors. */
#ifndef RD_TRANSFORMS_REWRITE_FACTORED_LOOPS_H
#define RD_TRANSFORMS_REWRITE_FACTORED_LOOPS_H

#include "ir/generic.h"
#include "ir/shapes.h"

/* The factors of the access's dimensions, which are those of the loops that they follow. `loops`
 * has a list for each loop, which is empty if that stays as it is. */
rd_factoring rd_factors_of_access(rd_ir *ir, const rd_access *access, const rd_integers *loops);
/* Builds the same computation, in the same order, on `operands`, which have the factored shapes.
 * Each subscript must be linear, and be just the loop if it has one that is cut. */
MlirOperation rd_build_factored(rd_builder *builder, MlirOperation op, const rd_integers *loops,
                                const MlirValue *operands);

#endif

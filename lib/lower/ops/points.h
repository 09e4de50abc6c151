/* One point of a linalg.generic as plain ops, for loops that linalg cannot express. */
#ifndef RD_LOWER_POINTS_H
#define RD_LOWER_POINTS_H

#include "ir/generic.h"
#include "lower/function/lowering.h"

MlirValue rd_build_loop_extent(rd_lowering *self, rd_builder *builder, const rd_generic *generic,
                               int loop);
rd_values rd_build_subscripts(rd_builder *builder, const rd_access *access, rd_values loops);
/* Moves the op's body here, and gives what it yields. It reads `outputs` in place of the op's own,
 * and none if that is empty. */
rd_values rd_take_point(rd_builder *builder, MlirOperation op, const rd_generic *generic,
                        rd_values loops, rd_values outputs);

#endif

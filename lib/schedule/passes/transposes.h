/* Transpositions of tiles. Dimension i of the result is dimension order[i] of the source. */
#ifndef RD_SCHEDULE_TRANSPOSES_H
#define RD_SCHEDULE_TRANSPOSES_H

#include "dialect/transposed.h"
#include "ir/generic.h"

/* The order if the op does nothing but transpose its one input; otherwise empty. */
rd_integers rd_transposition_of(rd_ir *ir, MlirOperation op);
/* A new tile of the transposed type, with that element type and no values. */
MlirValue rd_build_transposed_empty(rd_builder *builder, MlirValue like, rd_integers order,
                                    MlirType element);
/* A generic that writes `into` from the transposed source; its body is left to fill in. */
MlirOperation rd_build_transposing(rd_builder *builder, MlirValue source, rd_integers order,
                                   MlirValue into);

#endif

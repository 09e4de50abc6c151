/* Loops as upstream's tiling leaves them. Each function gives false after errors. */
#ifndef RD_IMPORT_LOOPS_LOOPS_H
#define RD_IMPORT_LOOPS_LOOPS_H

#include "ir/ir.h"

/* scf.forall becomes a nest of scf.for. */
bool rd_lower_foralls(rd_ir *ir, MlirOperation module);
/* Replaces loops over tiles by ops on whole tensors, and cuts those that must stay into loops in
 * which no extent changes. Takes generics, `tensor` ops, and indices computed by `arith`. */
bool rd_untile_loops(rd_ir *ir, MlirOperation module);
/* Makes one map of the rounds of a random generator. */
bool rd_join_rounds(rd_ir *ir, MlirOperation module);

#endif

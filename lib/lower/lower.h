/* redist-lower: from the per-rank form to upstream dialects alone.
 *
 *   build/      ops of upstream dialects, and the module's new symbols
 *   function/   one function's layouts, types and calls of the run time
 *   ops/        the ops on tiles; table.c says which function lowers which op
 *   scalars/    the results that MLIR leaves open, or that stock passes would get wrong
 *   interface/  the functions that the header declares
 *
 * The IR calls lib/lowered, which is part of libredist-mpi and libredist-kernels. */
#ifndef RD_LOWER_LOWER_H
#define RD_LOWER_LOWER_H

#include "ir/ir.h"

typedef struct {
  const char *prefix; /* As for redist-translate. */
  bool main;
  bool c_kernels; /* The user's kernels are the C functions of the header. */
} rd_lower_options;

/* On a verified module in the per-rank form. False after located errors. */
bool rd_lower(rd_ir *ir, MlirOperation module, const rd_lower_options *options);

#endif

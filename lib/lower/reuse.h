/* redist-reuse-memory: in the llvm dialect, has a lowered function allocate from its plan. */
#ifndef RD_LOWER_REUSE_H
#define RD_LOWER_REUSE_H

#include "ir/ir.h"

/* For a function whose first argument is the plan. It is not inlined, as that would lose the mark.
 */
void rd_mark_as_planned(rd_ir *ir, MlirOperation function);
/* Changes the marked functions. False after a located error. */
bool rd_reuse_memory(rd_ir *ir, MlirOperation module);

#endif

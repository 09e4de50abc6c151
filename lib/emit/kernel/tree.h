/* A linalg.generic with `redist.tree`, as a kernel that feeds leaves to kernels/tree.h. */
#ifndef RD_EMIT_TREE_H
#define RD_EMIT_TREE_H

#include "emit/kernel/scope.h"

void rd_emit_tree(rd_scope *run, MlirOperation op);

#endif

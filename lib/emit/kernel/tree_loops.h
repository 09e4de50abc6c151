/* The loops of a tree reduction's kernel. */
#ifndef RD_EMIT_TREE_LOOPS_H
#define RD_EMIT_TREE_LOOPS_H

#include "emit/kernel/tree_nodes.h"

/* Unless the walk is unrolled, the kernel must have a parameter `tree`, and returns a status. */
void rd_tree_write_loops(rd_tree *tree);

#endif

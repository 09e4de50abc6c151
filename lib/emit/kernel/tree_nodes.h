/* What the emitter knows of a tree reduction, and the statements for its nodes and results. */
#ifndef RD_EMIT_TREE_NODES_H
#define RD_EMIT_TREE_NODES_H

#include "emit/kernel/kernel.h"
#include "schedule/form/trees.h"

typedef struct {
  rd_function *function;
  rd_tree_form form;

  const char *type;   /* Of a node. */
  const char *pair;   /* The function that combines two. */
  const char *symbol; /* The C operator that does, or NULL. */

  rd_kernel *kernel;
  rd_strings streams; /* Across, from rd_tree_streams. */
  rd_index *loops;    /* The index of each loop where statements are now written. */
} rd_tree;

/* Writes the op that combines two values, and gives its result. */
const char *rd_tree_combine(const rd_tree *tree, rd_scope *scope, const char *left,
                            const char *right);

/* Each of the next three declares `index`, the place along the reduction, so needs a C block. */

/* Assigns the element of an input to `cell`. */
void rd_tree_write_input(const rd_tree *tree, const char *cell, const char *index,
                         const rd_access *input);
/* Assigns the leaf to `cell`. Unless it is NULL, `in_panel` stands for the panel's input. */
void rd_tree_write_leaf(const rd_tree *tree, const char *cell, const char *index,
                        const char *in_panel);
/* Assigns the node over `count` leaves from `first`. */
void rd_tree_write_node(const rd_tree *tree, const char *cell, const char *first, int count,
                        const char *in_panel);

/* "tile, offset" for each of the form's streams. */
rd_strings rd_tree_streams(const rd_tree *tree);

/* Stores the result whose leaves come to `root`. */
void rd_tree_write_result(const rd_tree *tree, const char *root);

#endif

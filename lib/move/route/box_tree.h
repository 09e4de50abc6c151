/* Finds, among many boxes that may overlap, those that meet another. */
#ifndef MV_BOX_TREE_H
#define MV_BOX_TREE_H

#include "move/setup.h"

typedef struct {
  int64_t begin, end;
} mv_interval;

/* A box is `dim_count` intervals. */
typedef struct {
  int dim_count;
  int64_t count;
  const mv_interval *boxes;
  struct mv_box_node *nodes;
  mv_interval *bounds;
} mv_box_tree;

/* Borrows the boxes. */
mv_box_tree mv_box_tree_of(redist_arena *arena, int dim_count, int64_t count,
                           const mv_interval *boxes);
/* Replaces the contents of `found` by the numbers of the boxes that meet `box`. */
void mv_box_tree_find(const mv_box_tree *tree, const mv_interval *box, redist_arena *arena,
                      mv_words *found);

#endif

/* A linalg.generic with redist.tree, and the way in which its kernel walks the leaves. */
#ifndef RD_SCHEDULE_TREES_H
#define RD_SCHEDULE_TREES_H

#include "schedule/form/loads.h"

/* All give the same bits. */
typedef enum {
  RD_TREE_IN_LANES, /* Vectors run along the leaves, of eight results or subtrees at once. */
  RD_TREE_ACROSS,   /* Vectors run along lines of results. */
  RD_TREE_UNROLLED  /* A few leaves that are all on this rank, in one expression. */
} rd_tree_walk;

typedef struct {
  MlirOperation op, combine;
  rd_generic generic;
  const rd_access *output;
  const rd_tile *result, *input;
  int loop, input_dim; /* The reduction, and its dimension in `input`. */
  bool custom;         /* `outs` counts only if there are no leaves. */
  rd_loads streams;    /* The elements that a leaf reads and no other leaf does. */

  rd_tree_walk walk;
  int line_dim;           /* As in rt_tree_spec. */
  bool splits_nodes;      /* Likewise. */
  int group_dim;          /* Lines go side by side if they differ only from this dimension on. */
  const rd_access *panel; /* If not NULL, an input that is copied once for all of those lines. */
} rd_tree_form;

/* Reports an error if the op is no tree, or cannot be walked as its redist.walk says. */
bool rd_read_tree(const rd_schedule *schedule, MlirOperation op, rd_tree_form *tree);
/* Sets redist.walk to the fastest. */
void rd_choose_tree_walk(const rd_schedule *schedule, MlirOperation op);

#endif

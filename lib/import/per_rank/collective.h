/* Every collective as one op: the ranks of a group hold an array in one way, and want it in
 * another. */
#ifndef RD_IMPORT_PER_RANK_COLLECTIVE_H
#define RD_IMPORT_PER_RANK_COLLECTIVE_H

#include "ir/manual.h"

typedef struct {
  int size;
  rd_integers ranks; /* One group after another. */
} rd_groups;

/* The ranks that differ only along those parts, which number the members major to minor. */
rd_groups rd_groups_along(redist_arena *arena, const redist_mesh *mesh, const redist_part *parts,
                          int part_count);

/* How a group holds its array. A zeroed one gives each member a copy. */
typedef struct {
  enum { RD_COPIED, RD_SPLIT, RD_PENDING, RD_ROOTED } kind;
  int dim; /* That is split. If both sides split the same one, members swap equal pieces. */
  redist_reduction reduction;
  int root; /* The member that alone holds it. */
} rd_holding;

/* A rank that `to` gives nothing gets zeros. Null after an error at `cause`. */
MlirValue rd_build_collective(rd_builder *at, MlirOperation cause, rd_manual manual,
                              rd_groups groups, rd_holding from, rd_holding to, MlirValue tensor);
/* The same op from layouts. With equal ones, it refreshes their halos. */
MlirValue rd_build_collective_between(rd_builder *at, rd_manual manual, const redist_layout *from,
                                      const redist_layout *to, MlirValue tensor);

#endif

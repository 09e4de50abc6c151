/* The steps whose routes depend on data: redist.routed_sort, routed_lookup, routed_update and
 * routed_search. All but the first three functions take an op that has been verified. */
#ifndef RD_DIALECT_ROUTED_H
#define RD_DIALECT_ROUTED_H

#include "ir/layouts.h"

/* On an update whose combiner may take its terms in any order. */
#define RD_ANY_ORDER_MARK "any_order"

bool rd_is_routed(MlirOperation op);
bool rd_is_routable_index(MlirType type);

/* A lookup or an update, routed or not. */
typedef struct {
  MlirValue table, values;
  rd_values indices;
  rd_integers dimensions, index_dimensions;
} rd_indexing;

rd_indexing rd_indexing_of(rd_ir *ir, MlirOperation op);
/* How many last dimensions of both arrays follow each other, so that one index brings them all. */
int rd_row_dims(rd_ir *ir, const rd_indexing *indexing);
/* The dimension of the values whose blocks give an ordered update its turns: the first that is
 * longer than 1 and that the table does not follow. -1 if there is none. */
int rd_turn_dim(const rd_indexing *indexing, const int64_t *extents, int dim_count);

/* In the per-rank form. The ranks that exchange cells differ only in their block of this layout,
 * which has one dimension. */
const redist_layout *rd_routed_group(rd_ir *ir, MlirOperation op);
/* The elements that a rank receives at an even load, or -1 if that depends on run-time sizes. */
int64_t rd_routed_cost(rd_ir *ir, MlirOperation op);
/* Of those, the one that bounds their bytes. */
const redist_element *rd_widest_element(rd_ir *ir, MlirOperation op);

#endif

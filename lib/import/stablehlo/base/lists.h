/* Lists of dimensions and extents. New lists live in the run's arena. */
#ifndef RD_IMPORT_STABLEHLO_LISTS_H
#define RD_IMPORT_STABLEHLO_LISTS_H

#include "ir/ir.h"
#include "redist/notation.h"

rd_integers rd_list_filled(rd_ir *ir, int count, int64_t item);
/* first, first + 1, ... */
rd_integers rd_list_range(rd_ir *ir, int64_t first, int count);
rd_integers rd_list_copy(rd_ir *ir, rd_integers list);
rd_integers rd_list_join(rd_ir *ir, rd_integers a, rd_integers b);
/* `list` with the item at `place` replaced by those of `items`. */
rd_integers rd_list_splice(rd_ir *ir, rd_integers list, int place, rd_integers items);
/* The items at the given places. */
rd_integers rd_list_pick(rd_ir *ir, rd_integers list, rd_integers places);
/* The numbers below `count` that are not in `list`. */
rd_integers rd_list_others(rd_ir *ir, int count, rd_integers list);
/* For each number below `count`, its place in `list`, or -1. */
rd_integers rd_list_places(rd_ir *ir, int count, rd_integers list);

bool rd_list_equal(rd_integers a, rd_integers b);
/* The item's place, or -1. */
int rd_list_find(rd_integers list, int64_t item);
/* Whether the items are distinct dimensions of a tensor of this rank. */
bool rd_list_is_dims(rd_integers list, int rank);
/* The number of cells in a shape; -1 if an extent is negative or it is too large for an array. */
int64_t rd_list_product(rd_integers shape);

#endif

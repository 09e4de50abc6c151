/* Where the items of a lookup or an update are in the table: with which member, and in which row
 * of its tile. An item is a row of the values, and items are numbered in row-major order. */
#ifndef RT_PLACES_H
#define RT_PLACES_H

#include "runtime/program/tile.h"
#include "runtime/routed/owners.h"
#include "runtime/routed/post.h"

typedef struct {
  const rt_tile *table, *values;
  /* As the op's attributes of these names. */
  const int64_t *dimensions;
  int64_t index_dim_count;
  const int64_t *index_dimensions;
  int64_t row_dims; /* The last dimensions of both arrays, which no index spans. */
  int64_t element_size, index_size;
} rt_indexing;

/* One of the table's dimensions, before those of a row. */
typedef struct {
  int operand;      /* Its tile of indices, or -1 if it follows a dimension of the values. */
  rt_owners owners; /* If it has one. */
  int64_t extent;
  int64_t strides[REDIST_MAX_DIMS]; /* Of the index or the coordinate, along each loop. */
} rt_table_axis;

typedef struct {
  int64_t item_count, row_cells, index_size;
  int loop_count, axis_count;
  int64_t loops[REDIST_MAX_DIMS]; /* Over the items, merged where they can be. */
  rt_table_axis *axes;
  int nobody;
  int *members; /* By the blocks of the indexed dimensions, in row-major order. */
} rt_places;

/* Local, on a member of the group. Borrows nothing of `indexing` but its tiles. */
RT_API int rt_places_open(const rt_post *post, const rt_indexing *indexing, rt_places *places);
/* For at most RT_PIECE items. One that is out of range has the group's size as its owner. */
RT_API void rt_places_find(const rt_places *places, void *const *indices, int64_t first,
                           int64_t count, int64_t *owners, int64_t *rows);

#endif

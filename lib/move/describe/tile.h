/* One array's tile in the caller's memory. */
#ifndef MV_TILE_H
#define MV_TILE_H

#include "move/describe/side.h"
#include "redist/element.h"
#include "runtime/copy/copy.h"

typedef struct {
  int dim_count;
  int64_t element_size, cells;
  int64_t extents[REDIST_MAX_DIMS];
  int64_t pitches[REDIST_MAX_DIMS]; /* 0 where the extent is at most 1. */
  int64_t low, high;                /* It lies within these bytes from its first cell. */
} mv_tile;

/* A stage. An array with only a size gets a record of that many bytes. It lives in `kept`. */
redist_status mv_element_read(mv_setup *setup, const redist_array *given,
                              const redist_element **element);
const redist_element *mv_element_of_bytes(redist_arena *arena, int64_t size);

/* Stages. The second fails if two cells are plainly in one place. */
redist_status mv_tile_read(mv_setup *setup, const mv_side *side, const redist_storage *given,
                           int64_t element_size, mv_tile *tile);
redist_status mv_tile_check_written(mv_setup *setup, const mv_tile *tile, const char *name,
                                    int64_t base);
/* The same cells, as generated code stores them. */
mv_tile mv_tile_row_major(const mv_tile *tile);
bool mv_tile_is_row_major(const mv_tile *tile);
/* Whether its cells fill their bytes from the first on, in some order of the dimensions. */
bool mv_tile_is_dense(const mv_tile *tile);
/* Fills in a piece and a span for each dimension, which take every cell to its own place. */
void mv_tile_spans(const mv_tile *tile, rt_piece *pieces, rt_span *spans);
/* Lists the dimensions by falling size of the first pitches, then of the second. */
void mv_order_dims(int dim_count, const int64_t *first, const int64_t *second, int *order);

/* The cells of one span for each dimension, between tiles with these pitches. Its spans go in
 * `room`, in the order that suits a copy. */
rt_region mv_region(int dim_count, const rt_span *spans, const int64_t *const pitches[2],
                    int64_t element_size, rt_span *room);

typedef struct {
  const rt_copy *copy;
  int64_t cells;
} mv_copy;

/* Copies within one rank, from one tile to another. */
typedef RD_VECTOR(mv_copy) mv_copies;

/* Within a stage. Adds the cells of one span for each dimension, if there are any. Of `from` it
 * reads only the pitches. */
void mv_copies_add(mv_setup *setup, rt_pool *pool, const rt_span *spans, const mv_tile *from,
                   const mv_tile *to, mv_copies *copies);
/* The same for every cell of two tiles of equal extents. */
void mv_copies_add_tile(mv_setup *setup, rt_pool *pool, const mv_tile *from, const mv_tile *to,
                        mv_copies *copies);
void mv_copies_run(const mv_copies *copies, const void *from, void *to);

#endif

/* Layouts in their plainest spelling, each stored once, so that equal ones are the same pointer. */
#ifndef RD_TRANSFORMS_TILING_H
#define RD_TRANSFORMS_TILING_H

#include "redist/layout.h"
#include "support/map.h"

#include <stdbool.h>

typedef struct {
  redist_arena *arena;
  rd_map meshes, cuts, tilings;
  redist_split rule; /* For uneven splits that no annotation spells out. */
} rd_store;

/* Parts of one mesh that do not clash. */
typedef struct {
  int count;
  redist_part items[REDIST_MAX_AXES];
} rd_parts;

/* Iteration i of a loop reads the indices from i * stride + first to i * stride + last. */
typedef struct {
  int64_t stride, first, last;
  redist_edge edge;
} rd_reach;

/* How one dimension, or one loop, is split. */
typedef struct rd_cut {
  redist_dim dim;
  const redist_mesh *mesh;
  double tile, blocks;          /* The longest block and their number, at nominal sizes. */
  const struct rd_cut *readers; /* For the result of rd_cut_window: the split of the loop. */
  rd_reach reach;
} rd_cut;

typedef struct {
  redist_layout layout;
  const rd_cut *const *cuts;
  double tile;
  bool overlaps; /* It has a halo or a window. */
  bool serves;   /* One of its cuts is from rd_cut_window. */
} rd_tiling;

/* A tiling in the making. */
typedef struct {
  const redist_mesh *mesh;
  int dim_count, partial_count;
  const rd_cut *cuts[REDIST_MAX_DIMS];
  redist_partial partials[REDIST_MAX_AXES];
} rd_draft;

rd_store rd_store_create(redist_arena *arena);
const redist_mesh *rd_store_mesh(rd_store *store, const redist_mesh *mesh);

bool rd_parts_admit(const rd_parts *parts, const redist_mesh *mesh, redist_part part);
/* False, and no change, if the part clashes. */
bool rd_parts_add(rd_parts *parts, const redist_mesh *mesh, redist_part part);
void rd_parts_add_cut(rd_parts *parts, const rd_cut *cut);

/* Meshes are from rd_store_mesh. */
const rd_cut *rd_cut_of(rd_store *store, const redist_mesh *mesh, const redist_dim *dim);
const rd_cut *rd_cut_whole(rd_store *store, const redist_mesh *mesh, int64_t extent);
const rd_cut *rd_cut_blocks(rd_store *store, const redist_mesh *mesh, int64_t extent,
                            const redist_part *parts, int part_count);
/* On the parts of `like`, with block b from offsets[b] to offsets[b + 1]. */
const rd_cut *rd_cut_sized(rd_store *store, const rd_cut *like, const int64_t *offsets);
/* The cells of a dimension that each block of `readers` reaches. */
const rd_cut *rd_cut_window(rd_store *store, int64_t extent, const rd_cut *readers, rd_reach reach);
/* The nearest cut with no halo or window. */
const rd_cut *rd_cut_plain(rd_store *store, const rd_cut *cut);
/* REDIST_DYNAMIC if it is known only at run time. */
int64_t rd_cut_block_count(const rd_cut *cut);
bool rd_cut_is_even(const rd_cut *cut);
bool rd_cut_may_be_empty(const rd_cut *cut);
/* Whether `fine` starts with the parts of `coarse`. */
bool rd_cut_refines(const rd_cut *fine, const rd_cut *coarse);
/* Whether the loop reads only inside a dimension of this extent. */
bool rd_reach_is_inside(rd_reach reach, int64_t loop_extent, int64_t extent);

rd_draft rd_draft_of(const rd_tiling *tiling);
const rd_tiling *rd_tiling_of_draft(rd_store *store, const rd_draft *draft);
/* With `extents` in place of the layout's own. */
const rd_tiling *rd_tiling_of_layout(rd_store *store, const redist_layout *layout,
                                     const int64_t *extents);
const rd_tiling *rd_tiling_whole(rd_store *store, const redist_mesh *mesh, int dim_count,
                                 const int64_t *extents);
/* With plain cuts and the same pending reductions. */
const rd_tiling *rd_tiling_plain(rd_store *store, const rd_tiling *tiling);
bool rd_tiling_has_partial(const rd_tiling *tiling, redist_partial partial);

#endif

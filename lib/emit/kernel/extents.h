/* The extents of tiles and loops, and the offsets of cells, as C. */
#ifndef RD_EMIT_EXTENTS_H
#define RD_EMIT_EXTENTS_H

#include "emit/kernel/scope.h"

/* The trips of one of the op's loops, in one strip if it is cut. */
const char *rd_loop_extent(rd_scope *scope, MlirOperation op, const rd_generic *generic, int loop);
const char *rd_tile_extent(rd_scope *scope, const rd_tile *tile, int dim);
/* The same, also where the tile's memory holds only a strip. */
const char *rd_whole_extent(rd_scope *scope, const rd_tile *tile, int dim);
/* The distance between neighbouring cells along the dimension: a product, without parentheses. */
const char *rd_tile_stride(rd_scope *scope, const rd_tile *tile, int dim);
/* This rank's "extent" or "origin" along a dimension of a layout. */
const char *rd_tile_number(rd_scope *scope, int layout_index, const char *kind, int dim);
/* `tiles[index]`, the rt_tile of a layout on this rank. */
const char *rd_tile_state(rd_scope *scope, int layout_index);
const char *rd_tile_offset(rd_scope *scope, const rd_tile *tile, const rd_index *subscripts);
/* A pointer to that cell, in f_run. */
const char *rd_tile_address(rd_scope *run, const rd_tile *tile, const rd_index *subscripts);

#endif

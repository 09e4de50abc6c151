/* Who holds what. A layout is plain data that borrows its arrays; nothing here allocates.
 * Generated programs embed this same code. The queries need a valid layout with known sizes. */
#ifndef REDIST_LAYOUT_H
#define REDIST_LAYOUT_H

#include <stdbool.h>
#include <stdint.h>

#include "redist/export.h"

enum { REDIST_MAX_DIMS = 32, REDIST_MAX_AXES = 32, REDIST_MAX_DEVICES = 1 << 20 };

/* An extent or an axis size known only at run time: `?`. */
#define REDIST_DYNAMIC INT64_MIN
/* The extent given as a function's size parameter k: `?k`. It is its own inverse. */
#define REDIST_SIZE(k) (-1 - (int64_t)(k))

typedef struct {
  const char *name;
  int64_t size; /* One axis may be REDIST_DYNAMIC: as large as the communicator allows. */
} redist_axis;

/* A position is a device's row-major number in the mesh; a rank is its number in MPI. */
typedef struct {
  int axis_count;
  const redist_axis *axes;
  const int32_t *devices; /* The rank at each position; NULL when they are equal. */
} redist_mesh;

/* A mesh axis, or the part of it of `size` that follows a more major part of size `before`. */
typedef struct {
  int axis;
  int64_t before, size; /* Both 0 for the whole axis. */
} redist_part;

typedef enum {
  REDIST_SPLIT_CEIL,        /* 10 on 4: 3,3,3,1 */
  REDIST_SPLIT_TRAILING,    /* 10 on 4: 2,2,3,3 */
  REDIST_SPLIT_NESTED_CEIL, /* ceil for each part in turn; 10 on 2x2: 3,2,3,2 */
  REDIST_SPLIT_SIZES,       /* Block b is [offsets[b], offsets[b + 1]). */
  REDIST_SPLIT_CYCLIC,      /* Stretches of `cycle` are dealt in turn, from `first_block`. */
  REDIST_SPLIT_INDICES,     /* Block b is indices[offsets[b] .. offsets[b + 1]), ascending. */
  REDIST_SPLIT_LEADING      /* 10 on 4: 3,3,2,2 */
} redist_split;

/* What a halo or a window holds beyond the ends of the array. */
typedef enum {
  REDIST_EDGE_ZERO,     /* Cells that belong to no index; a layout change sets them to zero. */
  REDIST_EDGE_PERIODIC, /* The cells from the other end. */
  REDIST_EDGE_CLIP      /* Nothing: the tile is shorter. */
} redist_edge;

/* Splits `extent` consumers in place of the dimension itself; consumer i reads index
 * i * stride + offset. A tile spans what its consumers read, so tiles may overlap or leave
 * gaps, and such a layout can only be a destination. */
typedef struct {
  int64_t extent, stride, offset; /* A stride of 0 means no window. */
} redist_window;

/* A zeroed dimension with only its extent set is whole on every device. */
typedef struct {
  int64_t extent;
  int part_count;
  const redist_part *parts; /* Major to minor; their coordinates give the block number. */
  redist_split split;
  int64_t cycle, first_block;
  const int64_t *offsets, *indices;
  /* Only for contiguous blocks. An empty block has no halo. */
  int64_t halo_low, halo_high;
  redist_window window;
  redist_edge edge;
} redist_dim;

/* MIN and MAX follow the element's sign and propagate NaN; the _NUMBER forms ignore NaN. */
typedef enum {
  REDIST_SUM,
  REDIST_PROD,
  REDIST_MIN,
  REDIST_MAX,
  REDIST_AND,
  REDIST_OR,
  REDIST_XOR,
  REDIST_MIN_UNSIGNED,
  REDIST_MAX_UNSIGNED,
  REDIST_MIN_NUMBER,
  REDIST_MAX_NUMBER
} redist_reduction;

/* The array's value is the reduction of the tiles along this part. */
typedef struct {
  redist_part part;
  redist_reduction reduction;
} redist_partial;

typedef struct {
  const redist_mesh *mesh;
  int dim_count;
  const redist_dim *dims;
  int partial_count;
  const redist_partial *partials; /* Applied first to last. */
  const void
      *reserved; /* NULL. Later releases will say more through it, so no struct here grows. */
} redist_layout;

/* `count` stretches of `length` global indices, `stride` apart, from `first`. The tile keeps
 * them one after another from its index `local`. */
typedef struct {
  int64_t first, length, stride, count, local;
} redist_run;

/* A block owns its indices; it holds its halo as well. A window owns nothing. */
typedef enum { REDIST_OWNED, REDIST_HELD } redist_cover;

REDIST_API int64_t redist_mesh_size(const redist_mesh *mesh);
REDIST_API int redist_mesh_rank(const redist_mesh *mesh, int64_t position);
/* -1 for a rank outside the mesh. Searches the device list, if there is one. */
REDIST_API int64_t redist_mesh_position(const redist_mesh *mesh, int rank);
/* The highest rank plus one: the least size of a communicator. */
REDIST_API int redist_mesh_span(const redist_mesh *mesh);

REDIST_API int64_t redist_part_size(const redist_mesh *mesh, redist_part part);
/* The distance between the positions of two neighbours along the part. */
REDIST_API int64_t redist_part_stride(const redist_mesh *mesh, redist_part part);
REDIST_API int64_t redist_part_coordinate(const redist_mesh *mesh, redist_part part,
                                          int64_t position);

/* Whether each block of the dimension is one interval. */
REDIST_API bool redist_dim_is_contiguous(const redist_dim *dim);
REDIST_API int64_t redist_block_count(const redist_layout *layout, int dim);
REDIST_API int64_t redist_block_at(const redist_layout *layout, int dim, int64_t position);
/* The tile's extent along the dimension, halo included. */
REDIST_API int64_t redist_block_extent(const redist_layout *layout, int dim, int64_t block);
/* The global index of the tile's first cell: negative if a halo starts before the array. */
REDIST_API int64_t redist_block_origin(const redist_layout *layout, int dim, int64_t block);
/* Visits a block's indices in the tile's order. Start with *cursor 0; false ends the visit.
 * Cells beyond a REDIST_EDGE_ZERO end are in no run. */
REDIST_API bool redist_block_next_run(const redist_layout *layout, int dim, int64_t block,
                                      redist_cover cover, int64_t *cursor, redist_run *run);
/* The global index of a cell of the tile, or -1 for a cell that belongs to none. */
REDIST_API int64_t redist_block_global(const redist_layout *layout, int dim, int64_t block,
                                       int64_t local);
/* The cell of the tile that owns a global index, or -1. */
REDIST_API int64_t redist_block_local(const redist_layout *layout, int dim, int64_t block,
                                      int64_t global);

/* Stores the rank's dim_count extents, unless `extents` is NULL, and returns the number of
 * elements: 0 for a rank outside the mesh, -1 if it overflows. */
REDIST_API int64_t redist_tile_extents(const redist_layout *layout, int rank, int64_t *extents);

#endif

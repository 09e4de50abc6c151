/* Moves a distributed array, in the caller's own memory, from one side to another.
 *
 *   redist_side rows = {.notation = "[512{x}, 512] mesh(x=?)"};
 *   redist_side columns = {.notation = "[512, 512{x}] mesh(x=?)"};
 *   redist_move *move;
 *   redist_error error;
 *   if (redist_move_create(MPI_COMM_WORLD, &rows, &columns, "f64", &move, &error) != REDIST_OK)
 *     puts(error.message);
 *   redist_move_run(move, a, b, &error);
 *   redist_move_destroy(move);
 *
 * In every struct here, a member that is left zero has its default. No call keeps a pointer into
 * a description that it is given. A call that is marked "agreed" is collective, gives every rank
 * the same status and message, and leaves nothing to free if it fails. One thread uses a move, or
 * the moves of one network, at a time. Link with -lredist-mpi. */
#ifndef REDIST_MOVE_H
#define REDIST_MOVE_H

#include <mpi.h>

#include "redist/base.h"
#include "redist/layout.h"

/* ---- Who holds what ---- */

/* The global indices of a tile's cells along one dimension, in the tile's order. */
typedef struct {
  int64_t count;       /* Of the cells; or of the runs, if there are runs. */
  int64_t first, step; /* A range, unless there is a list or runs. A step of 0 means 1. */
  const int64_t *list; /* In any order, with any repeats. */
  /* Strided runs, such as a part of a block-cyclic matrix. Their `local` is not read. */
  const redist_run *runs;
  bool periodic; /* An index beyond an end of the array wraps round. Otherwise it is an error. */
} redist_indices;

/* A side is one of three: a layout in the notation, a layout, or this rank's own indices. The mesh
 * of a layout may have an axis `?`, as large as the communicator allows. With own indices, the
 * tile is the product of one redist_indices for each dimension. */
typedef struct {
  const char *notation;
  const redist_layout *layout;

  int dim_count;
  const int64_t *shape;          /* Of the whole array. */
  const redist_indices *indices; /* NULL if this rank holds nothing. */
  int64_t base;                  /* The array's first index: 1 in Fortran. */

  bool column_major; /* In a tile without strides, the first dimension is the fastest. */
} redist_side;

/* Local. Stores the number of dimensions, and this rank's tile's extents, halo included, in room
 * for that many or for REDIST_MAX_DIMS. Either may be NULL. */
REDIST_API redist_status redist_side_extents(MPI_Comm comm, const redist_side *side, int *dim_count,
                                             int64_t *extents, redist_error *error);
/* Local. Stores the global index of each cell of this rank's tile along a dimension, or base - 1
 * for a cell beyond a zero edge. */
REDIST_API redist_status redist_side_indices(MPI_Comm comm, const redist_side *side, int dim,
                                             int64_t *indices, redist_error *error);

/* ---- The caller's memory ---- */

/* How this rank stores a tile. A pointer to a tile is the address of its first cell. */
typedef struct {
  const int64_t *strides; /* In bytes, of either sign, for each dimension. NULL for a dense tile. */
  /* If not NULL, the extents of the caller's array, which are checked against the side's. */
  const int64_t *extents;
  int dim_count; /* Of `extents`. */
} redist_storage;

typedef struct {
  /* In the notation: "f64", "complex<f32>", "particle{position: f64[3], id: i32}". */
  const char *element;
  int64_t element_size; /* In its place, for bytes that are only moved. */
  redist_storage source, target;
} redist_array;

/* ---- Making a move ---- */

typedef struct redist_move redist_move;

/* A communicator and shared memory that many moves use, which makes each far cheaper to create.
 * All ranks start its moves in the same order. They advance only within calls on that network. */
typedef struct redist_network redist_network;

/* Agreed. */
REDIST_API redist_status redist_network_create(MPI_Comm comm, redist_network **network,
                                               redist_error *error);
/* Collective, once its moves are destroyed. Accepts NULL. */
REDIST_API void redist_network_destroy(redist_network *network);

typedef struct {
  redist_network *network; /* Then the communicator argument is not read. */
  /* If not NULL, what has already gone wrong on this rank. The call fails with it everywhere. */
  const char *failure;
  int64_t reserved[4]; /* For later releases; 0. */
} redist_move_options;

/* Agreed. Plans to fill every cell of the target from a rank whose source has it: from the same
 * rank if possible. Sources that overlap must have equal values. Both tiles are dense. */
REDIST_API redist_status redist_move_create(MPI_Comm comm, const redist_side *source,
                                            const redist_side *target, const char *element,
                                            redist_move **move, redist_error *error);
/* Agreed. The same for arrays with any strides, which travel together, in one message for each
 * peer. `options` may be NULL. */
REDIST_API redist_status redist_move_create_arrays(MPI_Comm comm, const redist_side *source,
                                                   const redist_side *target, int array_count,
                                                   const redist_array *arrays,
                                                   const redist_move_options *options,
                                                   redist_move **move, redist_error *error);

/* Which cells of a target the reverse of its move takes. */
typedef enum {
  REDIST_ALL_CELLS,
  /* All but the target's own copy of this rank's whole source tile: the halo, or the ghosts. */
  REDIST_HALO_CELLS
} redist_cells;

/* Agreed. Makes a move from the target of `move` to its source, which combines each cell into the
 * cell that it came from. The terms of a cell are taken in the order of the ranks, the owner's
 * first, so every run gives the same bits. It is run and destroyed as any move, and may outlive
 * `move`. */
REDIST_API redist_status redist_move_reverse(const redist_move *move, redist_reduction reduction,
                                             redist_cells cells, redist_move **reverse,
                                             redist_error *error);

/* Collective. Waits for a run in flight. Accepts NULL. */
REDIST_API void redist_move_destroy(redist_move *move);

/* ---- Running it ---- */

/* These are collective, and all ranks call the same one. They are not agreed: a rank that passes
 * NULL for a tile that is not empty, or starts a move that is in flight, fails alone and takes no
 * part. Sources and targets may overlap in any way, which gives the values of separate buffers.
 * Only the cells of the targets are written, and those must all be different. */

REDIST_API redist_status redist_move_run(redist_move *move, const void *source, void *target,
                                         redist_error *error);
/* With one pointer for each array. */
REDIST_API redist_status redist_move_run_arrays(redist_move *move, const void *const *sources,
                                                void *const *targets, redist_error *error);

/* Until the move is finished, leave the sources unchanged and the targets alone. A rank can finish
 * once its peers have started, so moves may be waited for in any order, between any other MPI
 * calls. Pending reductions are resolved within the start, which then waits for other ranks. */
REDIST_API redist_status redist_move_start(redist_move *move, const void *source, void *target,
                                           redist_error *error);
REDIST_API redist_status redist_move_start_arrays(redist_move *move, const void *const *sources,
                                                  void *const *targets, redist_error *error);
/* Local. Does what can be done now. A move that is not in flight is finished. */
REDIST_API redist_status redist_move_test(redist_move *move, bool *finished, redist_error *error);
REDIST_API redist_status redist_move_wait(redist_move *move, redist_error *error);

typedef enum { REDIST_SOURCE, REDIST_TARGET } redist_end;

/* Agreed. Gives a zeroed tile for one end of an array, with its strides, which the move owns. Ranks
 * on one node read a source that lies in such a tile directly, with one copy in place of two. */
REDIST_API redist_status redist_move_shared_tile(redist_move *move, int array, redist_end end,
                                                 void **tile, redist_error *error);

/* ---- NumPy's .npy files, which hold the whole array ---- */

/* Agreed. Stores the number of dimensions, and the shape in room for REDIST_MAX_DIMS. */
REDIST_API redist_status redist_npy_shape(MPI_Comm comm, const char *path, int *dim_count,
                                          int64_t *shape, redist_error *error);
/* Agreed. The file must have the side's shape and the array's element; `array->target` describes
 * the tile. Cells beyond a zero edge keep their values. */
REDIST_API redist_status redist_npy_read(MPI_Comm comm, const char *path, const redist_side *side,
                                         const redist_array *array, void *tile,
                                         redist_error *error);
/* Agreed. `array->source` describes the tile. Some rank must hold each cell. A file of that name
 * is replaced only when the new one is whole. */
REDIST_API redist_status redist_npy_write(MPI_Comm comm, const char *path, const redist_side *side,
                                          const redist_array *array, const void *tile,
                                          redist_error *error);

#endif

/* What the headers of all generated programs share. */
#ifndef REDIST_GENERATED_H
#define REDIST_GENERATED_H

#include <mpi.h>
#include <stdint.h>

/* What the functions return. f_error_string gives a message for each. */
enum {
  REDIST_SUCCESS,
  REDIST_ERROR_ARGUMENT,
  REDIST_ERROR_TOO_FEW_RANKS,
  REDIST_ERROR_NO_MEMORY,
  REDIST_ERROR_MPI,
  REDIST_ERROR_SIZES_DIFFER,
  REDIST_ERROR_BAD_SIZE,
  REDIST_ERROR_ENVIRONMENT,
  REDIST_ERROR_SIGNATURE,
  REDIST_ERROR_MEMORY_LIMIT
};

enum { REDIST_TILE_MAX_DIMS = 32 };

/* One rank's part of an array: dense and row-major, halo included. */
typedef struct {
  int dim_count;
  int64_t count, bytes;                  /* Both 0 on a rank that holds nothing. */
  int64_t shape[REDIST_TILE_MAX_DIMS];   /* Of the whole array. */
  int64_t extents[REDIST_TILE_MAX_DIMS]; /* Of the tile. */
  int64_t offsets[REDIST_TILE_MAX_DIMS]; /* The global index of its first cell. */
} redist_tile;

#endif

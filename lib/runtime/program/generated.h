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
  REDIST_ERROR_MEMORY_LIMIT,
  REDIST_ERROR_ASSERTION,
  REDIST_ERROR_CALLBACK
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

/* An argument or a result. The element and the layout are in redist's notation. */
typedef struct {
  const char *name, *element, *layout;
  int64_t element_bytes;
  int64_t donated_to; /* The result that is meant to get this argument's pointer, or -1. */
} redist_port;

/* A function, for callers that find out at run time what it takes and gives. */
typedef struct {
  const char *name;
  int64_t size_count, argument_count, result_count;
  const redist_port *arguments, *results;
} redist_signature;

/* An argument or a result of a host callback: dense and row-major, and valid during the call. */
typedef struct {
  void *data;
  const char *element;
  int64_t bytes;
  int dim_count;
  const int64_t *shape;
} redist_host_array;

/* `index` tells a program's callbacks apart. It writes only the results, and returns 0 if it has.
 */
typedef int redist_callback(void *user, int64_t index, int argument_count,
                            const redist_host_array *arguments, int result_count,
                            const redist_host_array *results);

#endif

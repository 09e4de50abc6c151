/* p?gemr2d: ScaLAPACK's, and the drop-in. Its tiles are column-major, so it is given the transposed
 * matrix. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "method.h"
#include "support/checked.h"

typedef void get_function(int context, int what, int *value);
typedef void gridmap_function(int *context, int *ranks, int leading, int rows, int columns);
typedef void gridexit_function(int context);
typedef void gemr2d_function(int rows, int columns, void *a, int a_row, int a_column, int *a_layout,
                             void *b, int b_row, int b_column, int *b_layout, int context);

typedef struct {
  int type, context, rows, columns, row_block, column_block, first_row, first_column, leading;
} descriptor;

/* More leading dimensions than the drop-in keeps plans. */
enum { PADDINGS = 65, MOST_PADDED_BYTES = 1 << 20 };

typedef struct {
  const bench_trial *trial;
  void *library;
  gemr2d_function *gemr2d;
  descriptor layouts[2];
  char *padded[PADDINGS]; /* If it is to miss the cache: the source, with so many more rows. */
  int turn;
} redistribution;

/* 0 if the dimension is not block-cyclic. */
static int block_size(const redist_layout *layout, int d) {
  const redist_dim *dim = &layout->dims[d];
  if (dim->split == REDIST_SPLIT_CEIL)
    return (int)rd_ceil_divide(dim->extent, redist_block_count(layout, d));
  return dim->split == REDIST_SPLIT_CYCLIC ? (int)dim->cycle : 0;
}

static bool has_descriptor(const redist_layout *layout, int ranks) {
  return layout->dim_count == 2 && block_size(layout, 0) && block_size(layout, 1) &&
         redist_block_count(layout, 0) * redist_block_count(layout, 1) == ranks;
}

static descriptor describe(const redistribution *r, const redist_layout *layout) {
  int rows = (int)redist_block_count(layout, 1), columns = (int)redist_block_count(layout, 0);
  int *grid = RD_NEW(r->trial->arena, int, rows *columns), context;
  for (int at = 0; at < rows * columns; at++)
    grid[redist_block_at(layout, 1, at) + rows * redist_block_at(layout, 0, at)] =
        redist_mesh_rank(layout->mesh, at);
  ((get_function *)bench_symbol(r->library, "Cblacs_get"))(0, 0, &context);
  ((gridmap_function *)bench_symbol(r->library, "Cblacs_gridmap"))(&context, grid, rows, rows,
                                                                   columns);
  int64_t extents[2];
  redist_tile_extents(layout, r->trial->rank, extents);
  return (descriptor){1,
                      context,
                      (int)layout->dims[1].extent,
                      (int)layout->dims[0].extent,
                      block_size(layout, 1),
                      block_size(layout, 0),
                      (int)layout->dims[1].first_block,
                      (int)layout->dims[0].first_block,
                      (int)rd_max(extents[1], 1)};
}

static void run(void *state) {
  redistribution *r = state;
  descriptor from = r->layouts[0];
  char *source = r->trial->tiles[0];
  if (*r->padded) {
    r->turn = (r->turn + 1) % PADDINGS;
    from.leading += r->turn;
    source = r->padded[r->turn];
  }
  r->gemr2d(from.rows, from.columns, source, 1, 1, &from.type, r->trial->tiles[1], 1, 1,
            &r->layouts[1].type, from.context);
}

static void finish(void *state) {
  const redistribution *r = state;
  for (int side = 0; side < 2; side++)
    ((gridexit_function *)bench_symbol(r->library, "Cblacs_gridexit"))(r->layouts[side].context);
}

static bench_contender prepare(bench_trial *trial, const char *provider) {
  const bench_problem *problem = trial->problem;
  int64_t size = problem->element->size;
  const char *name = size == 4    ? "Cpsgemr2d"
                     : size == 8  ? "Cpdgemr2d"
                     : size == 16 ? "Cpzgemr2d"
                                  : NULL;
  if (!name || problem->text.transposed || !has_descriptor(problem->from, problem->ranks) ||
      !has_descriptor(problem->to, problem->ranks))
    return (bench_contender){0};
  redistribution *r = RD_NEW(trial->arena, redistribution, 1);
  r->trial = trial;
  /* The drop-in finds BLACS among the global symbols. */
  r->library = dlopen(BENCH_SCALAPACK, RTLD_LAZY | RTLD_GLOBAL);
  void *entries = dlopen(provider, RTLD_LAZY);
  bench_require(entries != NULL, "cannot load %s", provider);
  r->gemr2d = (gemr2d_function *)bench_symbol(entries, name);
  r->layouts[0] = describe(r, problem->from);
  r->layouts[1] = describe(r, problem->to);
  return (bench_contender){.state = r, .run = run, .finish = finish};
}

bench_contender bench_prepare_gemr2d(bench_trial *trial) {
  return prepare(trial, BENCH_SCALAPACK);
}

bench_contender bench_prepare_drop_in(bench_trial *trial) {
  setenv("REDIST_TRANSPORT", "auto", 1);
  return prepare(trial, BENCH_DROP_IN);
}

/* Only for small matrices, where set-up counts the most. */
bench_contender bench_prepare_missed(bench_trial *trial) {
  bench_contender contender = trial->problem->bytes <= MOST_PADDED_BYTES
                                  ? bench_prepare_drop_in(trial)
                                  : (bench_contender){0};
  redistribution *r = contender.state;
  for (int padding = 0; r && padding < PADDINGS; padding++) {
    int64_t size = trial->problem->element->size, column = r->layouts[0].leading * size;
    int64_t columns = trial->tile_bytes[0] / column, pitch = column + padding * size;
    r->padded[padding] = bench_buffer(trial->arena, columns * pitch);
    for (int64_t i = 0; i < columns; i++)
      memcpy(r->padded[padding] + i * pitch, trial->tiles[0] + i * column, (size_t)column);
  }
  return contender;
}

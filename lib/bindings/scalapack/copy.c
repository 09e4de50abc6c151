/* A move is of a rectangle. A trapezoid is cut into strips, each a rectangle that moves straight to
 * its place and a square on the diagonal, which moves to a buffer from which half is taken. */
#include "bindings/scalapack/copy.h"

#include <stdlib.h>
#include <string.h>

#include "support/checked.h"

/* More strips send fewer cells in vain, but each takes two plans. */
enum { MOST_STRIPS = 8, LEAST_STRIP_WIDTH = 256 };

static int64_t local_count(const sl_matrix *matrix, int d, int64_t first, int64_t count) {
  const sl_axis *axis = &matrix->axes[d];
  return matrix->is_held ? sl_local_index(axis, first + count) - sl_local_index(axis, first) : 0;
}

/* Into `buffer`, dense, or else into the target. */
static redist_status move_rectangle(const sl_copy *copy, sl_rectangle rectangle, char *buffer,
                                    redist_error *error) {
  if (rectangle.counts[0] == 0 || rectangle.counts[1] == 0)
    return REDIST_OK;
  sl_problem problem = {.element_size = copy->matrices->element_size,
                        .counts = {rectangle.counts[0], rectangle.counts[1]}};
  char *tiles[2] = {NULL, NULL};
  for (redist_end end = REDIST_SOURCE; end <= REDIST_TARGET; end++) {
    problem.parts[end] = sl_part_of(&copy->matrices[end], &rectangle);
    if (problem.parts[end].run_counts[0] > 0)
      tiles[end] = sl_cell(&copy->matrices[end], rectangle.first[0], rectangle.first[1]);
  }
  if (buffer && tiles[REDIST_TARGET]) {
    tiles[REDIST_TARGET] = buffer;
    problem.parts[REDIST_TARGET].leading =
        local_count(&copy->matrices[REDIST_TARGET], 0, rectangle.first[0], rectangle.counts[0]);
  }
  redist_move *move;
  redist_status status = sl_find_move(copy->comm, &problem, &move, error);
  return status == REDIST_OK
             ? redist_move_run(move, tiles[REDIST_SOURCE], tiles[REDIST_TARGET], error)
             : status;
}

redist_status sl_copy_whole(const sl_copy *copy, redist_error *error) {
  return move_rectangle(copy, (sl_rectangle){{0, 0}, {copy->counts[0], copy->counts[1]}}, NULL,
                        error);
}

static void take_triangle(const sl_matrix *target, sl_rectangle square, const char *buffer,
                          bool is_upper, bool has_diagonal) {
  int64_t top = square.first[0], width = square.counts[0], size = target->element_size;
  for (int64_t column = 0; column < width; column++) {
    if (local_count(target, 1, square.first[1] + column, 1) == 0)
      continue;
    int64_t first = is_upper ? 0 : column + !has_diagonal;
    int64_t end = is_upper ? column + has_diagonal : width;
    int64_t count = local_count(target, 0, top + first, end - first);
    if (count > 0)
      memcpy(sl_cell(target, top + first, square.first[1] + column),
             buffer + local_count(target, 0, top, first) * size, (size_t)(count * size));
    buffer += local_count(target, 0, top, width) * size;
  }
}

static redist_status move_triangle(const sl_copy *copy, sl_rectangle square, bool is_upper,
                                   bool has_diagonal, redist_error *error) {
  const sl_matrix *target = &copy->matrices[REDIST_TARGET];
  int64_t cells = local_count(target, 0, square.first[0], square.counts[0]) *
                  local_count(target, 1, square.first[1], square.counts[1]);
  char *buffer = malloc((size_t)(cells * target->element_size) + 1);
  if (!buffer) {
    *error = (redist_error){REDIST_NO_MEMORY, -1, "out of memory"};
    return error->status;
  }
  redist_status status = move_rectangle(copy, square, buffer, error);
  if (status == REDIST_OK)
    take_triangle(target, square, buffer, is_upper, has_diagonal);
  free(buffer);
  return status;
}

redist_status sl_copy_trapezoid(const sl_copy *copy, bool is_upper, bool has_diagonal,
                                redist_error *error) {
  int64_t rows = copy->counts[0], columns = copy->counts[1], order = rd_min(rows, columns);
  int64_t top = is_upper ? rows - order : 0, left = is_upper ? 0 : columns - order;
  int64_t width = rd_max(LEAST_STRIP_WIDTH, rd_ceil_divide(order, MOST_STRIPS));
  sl_rectangle whole_columns = {{0, is_upper ? order : 0}, {rows, columns - order}};
  redist_status status = move_rectangle(copy, whole_columns, NULL, error);
  for (int64_t at = 0; at < order && status == REDIST_OK; at += width) {
    width = rd_min(width, order - at);
    sl_rectangle above = {{0, left + at}, {top + at, width}};
    sl_rectangle below = {{at + width, left + at}, {rows - at - width, width}};
    status = move_rectangle(copy, is_upper ? above : below, NULL, error);
    if (status == REDIST_OK)
      status = move_triangle(copy, (sl_rectangle){{top + at, left + at}, {width, width}}, is_upper,
                             has_diagonal, error);
  }
  return status;
}

/* Chooses a kernel by the kind of grid, and holds the portable ones. */
#include "runtime/copy/copy_grid.h"

#include <stdbool.h>
#include <string.h>

#include "runtime/copy/copy_x86.h"
#include "support/checked.h"

enum { RT_MOST_SPARSE_STEP = 4096, RT_SPARSE_LEAD = 64 };

/* A short run is one move of a fixed width, or two that overlap. */
RT_KERNEL void rt_grid_moves(rt_grid grid, const char *from, char *to, size_t width, bool twice) {
  int64_t last = grid.run - (int64_t)width;
  for (int64_t i = 0; i < grid.outer.count; i++) {
    int64_t source = i * grid.outer.from, target = i * grid.outer.to;
#pragma GCC unroll 4
    for (int64_t j = grid.inner.count; j > 0; j--) {
      memcpy(to + target, from + source, width);
      if (twice)
        memcpy(to + target + last, from + source + last, width);
      source += grid.inner.from;
      target += grid.inner.to;
    }
  }
}

static void rt_grid_copy_portably(const rt_grid *grid, const char *from, char *to) {
  int64_t run = grid->run;
  if (run > 64)
    rt_grid_moves(*grid, from, to, (size_t)run, false);
  else if (run > 32)
    rt_grid_moves(*grid, from, to, 32, true);
  else if (run > 16)
    rt_grid_moves(*grid, from, to, 16, true);
  else if (run == 16)
    rt_grid_moves(*grid, from, to, 16, false);
  else if (run > 8)
    rt_grid_moves(*grid, from, to, 8, true);
  else if (run == 8)
    rt_grid_moves(*grid, from, to, 8, false);
  else if (run > 4)
    rt_grid_moves(*grid, from, to, 4, true);
  else if (run == 4)
    rt_grid_moves(*grid, from, to, 4, false);
  else if (run > 1)
    rt_grid_moves(*grid, from, to, 2, true);
  else
    rt_grid_moves(*grid, from, to, 1, false);
}

/* The kernel does a corner of the grid; the two strips beside that are left to portable code. */
static void rt_grid_copy_with(rt_corner_kernel *kernel, const rt_grid *grid, const char *from,
                              char *to, unsigned hints) {
  rt_corner done = kernel ? kernel(grid, from, to, hints) : (rt_corner){0, 0};
  rt_grid right = *grid, below = *grid;
  right.outer.count = done.outer;
  right.inner.count -= done.inner;
  below.outer.count -= done.outer;
  if (right.outer.count > 0 && right.inner.count > 0)
    rt_grid_copy_portably(&right, from + done.inner * grid->inner.from,
                          to + done.inner * grid->inner.to);
  if (below.outer.count > 0)
    rt_grid_copy_portably(&below, from + done.outer * grid->outer.from,
                          to + done.outer * grid->outer.to);
}

/* Reads a few rows of the source at a time, so that each of its cache lines is fetched once. */
static void rt_grid_transpose(const rt_grid *grid, const char *from, char *to, unsigned hints) {
  int64_t rows = rd_max(8, 16 / grid->run);
  rt_corner_kernel *kernel = hints & RT_COPY_PORTABLE ? NULL : rt_x86_transposer(grid);
  for (int64_t row = 0; row < grid->inner.count; row += rows) {
    rt_grid band = *grid;
    band.inner.count = rd_min(rows, grid->inner.count - row);
    rt_grid_copy_with(kernel, &band, from + row * grid->inner.from, to + row * grid->inner.to,
                      hints);
  }
}

/* Words that each have a cache line to themselves, as on the face of a halo. The processor does
 * not fetch ahead across pages, and there are few of them in one. */
RT_KERNEL void rt_sparse_moves(rt_grid grid, const char *from, char *to, size_t width) {
  rt_loop along = grid.inner.count < RT_FEW_TURNS ? grid.outer : grid.inner;
  for (int64_t i = 0; i < grid.outer.count; i++) {
    int64_t source = i * grid.outer.from, target = i * grid.outer.to;
    for (int64_t j = grid.inner.count; j > 0; j--) {
      rt_prefetch(from, source + RT_SPARSE_LEAD * along.from);
      rt_prefetch(to, target + RT_SPARSE_LEAD * along.to);
      memcpy(to + target, from + source, width);
      source += grid.inner.from;
      target += grid.inner.to;
    }
  }
}

static bool rt_grid_is_sparse(const rt_grid *grid) {
  const rt_loop *along = grid->inner.count < RT_FEW_TURNS ? &grid->outer : &grid->inner;
  int64_t step = rd_max(along->from, along->to);
  return step >= RT_LEAST_SPARSE_STEP && step <= RT_MOST_SPARSE_STEP;
}

RT_API void rt_grid_copy(const rt_grid *grid, const char *from, char *to, unsigned hints) {
  if (grid->outer.from == grid->run && grid->inner.to == grid->run && grid->run <= RT_SHORT_RUN &&
      grid->inner.count >= RT_FEW_TURNS && grid->outer.count >= RT_FEW_TURNS)
    rt_grid_transpose(grid, from, to, hints);
  else if (grid->run == 8 && rt_grid_is_sparse(grid))
    rt_sparse_moves(*grid, from, to, 8);
  else if (grid->run == 4 && rt_grid_is_sparse(grid))
    rt_sparse_moves(*grid, from, to, 4);
  else
    rt_grid_copy_with(rt_x86_kernel(grid, hints), grid, from, to, hints);
}

RT_API void rt_list_copy(const rt_run_list *list, const char *from, char *to, unsigned hints) {
  if (rt_x86_copy_list(list, from, to, hints))
    return;
  int64_t size = list->cell_bytes;
  for (int64_t i = 0; i < list->count; i++)
    memcpy(to + list->to[i] * size, from + list->from[i] * size,
           (size_t)((list->before[i + 1] - list->before[i]) * size));
}

RT_KERNEL void rt_picked_moves(rt_picked_runs runs, const char *from, char *to, size_t width,
                               bool twice) {
  int64_t last = runs.run - (int64_t)width;
  for (int64_t i = 0; i < runs.count; i++) {
    const char *source = from + runs.step[0] * (runs.picks[0] ? runs.picks[0][i] : i);
    char *target = to + runs.step[1] * (runs.picks[1] ? runs.picks[1][i] : i);
    memcpy(target, source, width);
    if (twice)
      memcpy(target + last, source + last, width);
  }
}

RT_KERNEL void rt_gather_words(const int32_t *picks, int64_t count, const char *from, char *to,
                               int64_t width) {
#pragma GCC unroll 4
  for (int64_t i = 0; i < count; i++)
    memcpy(to + i * width, from + picks[i] * width, (size_t)width);
}

RT_KERNEL void rt_scatter_words(const int32_t *picks, int64_t count, const char *from, char *to,
                                int64_t width) {
#pragma GCC unroll 4
  for (int64_t i = 0; i < count; i++)
    memcpy(to + picks[i] * width, from + i * width, (size_t)width);
}

RT_API void rt_picked_copy(const rt_picked_runs *runs, const char *from, char *to) {
  int64_t run = runs->run;
  bool is_dense = runs->step[0] == run && runs->step[1] == run;
  bool gathers = is_dense && !runs->picks[1], scatters = is_dense && !runs->picks[0];
  if (gathers && run == 8)
    rt_gather_words(runs->picks[0], runs->count, from, to, 8);
  else if (gathers && run == 4)
    rt_gather_words(runs->picks[0], runs->count, from, to, 4);
  else if (scatters && run == 8)
    rt_scatter_words(runs->picks[1], runs->count, from, to, 8);
  else if (scatters && run == 4)
    rt_scatter_words(runs->picks[1], runs->count, from, to, 4);
  else if (run > 64)
    rt_picked_moves(*runs, from, to, (size_t)run, false);
  else if (run > 32)
    rt_picked_moves(*runs, from, to, 32, true);
  else if (run > 16)
    rt_picked_moves(*runs, from, to, 16, true);
  else if (run > 8)
    rt_picked_moves(*runs, from, to, 8, true);
  else if (run == 8)
    rt_picked_moves(*runs, from, to, 8, false);
  else if (run >= 4)
    rt_picked_moves(*runs, from, to, 4, true);
  else if (run >= 2)
    rt_picked_moves(*runs, from, to, 2, true);
  else
    rt_picked_moves(*runs, from, to, 1, false);
}

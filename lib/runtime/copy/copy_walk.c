/* Splits a range into whole turns and partial ones, down to the two loops that a kernel takes. */
#include "runtime/copy/copy_walk.h"

#include <stdlib.h>

#include "runtime/copy/copy_grid.h"
#include "support/checked.h"

enum { RT_STRIP_BYTES = 8 << 10, RT_LEAST_STRIP_TURNS = 16, RT_SMALL_BODY = 256 };

/* Rows of a few runs, such as those of a halo, are copied a run at a time, in bands of rows. */
enum { RT_FEW_RUNS = 4, RT_BAND_ROWS = 64, RT_BAND_BYTES = 16 << 10 };

static int64_t rt_widest_step(const rt_nest *nest) {
  return rd_max(llabs(nest->step[0]), llabs(nest->step[1]));
}

static void rt_walk_grid(const rt_walk *walk, const rt_grid *grid, rt_origin origin) {
  rt_grid turned;
  if (walk->backwards) {
    rt_loop outer = grid->outer, inner = grid->inner;
    turned = (rt_grid){
        {outer.count, outer.to, outer.from}, {inner.count, inner.to, inner.from}, grid->run};
  }
  rt_grid_copy(walk->backwards ? &turned : grid, walk->from + origin.at[walk->backwards],
               walk->to + origin.at[!walk->backwards], walk->hints);
}

static void rt_walk_prefetch(const rt_walk *walk, const rt_nest *nest, rt_origin origin,
                             int64_t first_turn, int64_t turns) {
  origin = rt_nest_advance(nest, origin, first_turn);
  for (int i = 0; i < 2; i++)
    for (int64_t at = 0; at < turns * nest->step[i]; at += RT_CACHE_LINE)
      rt_prefetch(i != walk->backwards ? walk->to : walk->from, origin.at[i] + at);
}

/* Many turns of a small, intricate body. Within a strip that fits the first-level cache, the loop
 * becomes the innermost, and is run for each of the body's runs. Each also fetches its share of
 * the next strip. */
static void rt_walk_strips(const rt_walk *walk, const rt_nest *nest, rt_origin origin,
                           int64_t count) {
  int64_t length = RT_STRIP_BYTES / rt_widest_step(nest);
  for (int64_t turn = 0; turn < count; turn += length) {
    rt_grid grid = {{1, 0, 0}, {rd_min(length, count - turn), nest->step[0], nest->step[1]}, 0};
    for (int64_t byte = 0; byte < nest->body->bytes; byte += grid.run) {
      rt_origin start = rt_nest_advance(nest, origin, turn);
      grid.run = rt_nest_locate(nest->body, byte, &start);
      rt_walk_prefetch(walk, nest, origin, turn + length + length * byte / nest->body->bytes,
                       length * grid.run / nest->body->bytes);
      rt_walk_grid(walk, &grid, start);
    }
  }
}

static void rt_walk_bands(const rt_walk *walk, const rt_nest *nest, rt_origin origin,
                          int64_t count) {
  const rt_nest_table *table = nest->body->table;
  int64_t size = nest->body->body->bytes;
  int64_t rows = rd_min(RT_BAND_ROWS, RT_BAND_BYTES / nest->body->bytes + 1);
  for (int64_t row = 0; row < count; row += rows) {
    rt_origin band = rt_nest_advance(nest, origin, row);
    rt_grid grid = {{1, 0, 0}, {rd_min(rows, count - row), nest->step[0], nest->step[1]}, 0};
    for (int64_t i = 0; i < table->count; i++) {
      grid.run = (table->before[i + 1] - table->before[i]) * size;
      rt_walk_grid(walk, &grid,
                   (rt_origin){{band.at[0] + table->starts[0][i] * size,
                                band.at[1] + table->starts[1][i] * size}});
    }
  }
}

/* The first `count` turns of a loop. */
static void rt_walk_loop(const rt_walk *walk, const rt_nest *nest, rt_origin origin,
                         int64_t count) {
  const rt_nest *body = nest->body;
  rt_loop loop = {count, nest->step[0], nest->step[1]};
  bool is_grid = rt_nest_is_loop(body) && !body->body->body;
  bool is_compact = count >= RT_LEAST_STRIP_TURNS && rt_widest_step(nest) > 0 &&
                    rt_widest_step(nest) <= RT_STRIP_BYTES / RT_LEAST_STRIP_TURNS;
  bool has_few_runs = body->table && body->table->starts[0] && body->table->count <= RT_FEW_RUNS;
  bool is_sparse = (is_grid || has_few_runs) && body->bytes <= RT_SHORT_RUN &&
                   rt_widest_step(nest) >= RT_LEAST_SPARSE_STEP;
  if (!body->body) {
    rt_walk_grid(walk, &(rt_grid){{1, 0, 0}, loop, body->bytes}, origin);
  } else if (is_compact && !is_sparse &&
             (is_grid ? body->count < RT_FEW_TURNS && body->body->bytes <= RT_SHORT_RUN
                      : body->bytes <= RT_SMALL_BODY)) {
    rt_walk_strips(walk, nest, origin, count);
  } else if (has_few_runs) {
    rt_walk_bands(walk, nest, origin, count);
  } else if (is_grid) {
    rt_loop inner = {body->count, body->step[0], body->step[1]};
    rt_walk_grid(walk, &(rt_grid){loop, inner, body->body->bytes}, origin);
  } else {
    for (int64_t i = 0; i < count; i++)
      rt_walk_range(walk, body, rt_nest_advance(nest, origin, i), 0, body->bytes);
  }
}

/* Whole turns of a nest with no table. */
static void rt_walk_turns(const rt_walk *walk, const rt_nest *nest, rt_origin origin, int64_t first,
                          int64_t count) {
  const rt_nest *body = nest->body;
  if (rt_nest_is_loop(nest)) {
    rt_walk_loop(walk, nest, rt_nest_advance(nest, origin, first), count);
  } else if (body->body) {
    for (int64_t turn = first; turn < first + count; turn++)
      rt_walk_range(walk, body, rt_nest_advance(nest, origin, turn), 0, body->bytes);
  } else {
    int from = walk->backwards, to = !from;
    const int32_t *picks[2] = {NULL, NULL};
    for (int i = 0; i < 2; i++)
      if (nest->picks[i])
        picks[i] = nest->picks[i] + first;
      else
        origin.at[i] += first * nest->step[i];
    rt_picked_runs runs = {
        count, body->bytes, {nest->step[from], nest->step[to]}, {picks[from], picks[to]}};
    rt_picked_copy(&runs, walk->from + origin.at[from], walk->to + origin.at[to]);
  }
}

/* The whole pieces within `bytes` from the one at `index`, which it advances. Gives their bytes. */
static int64_t rt_walk_list(const rt_walk *walk, const rt_nest *nest, rt_origin origin,
                            int64_t *index, int64_t bytes) {
  const rt_nest_table *table = nest->table;
  int64_t size = nest->body->bytes, first = *index, end = table->before[first] * size + bytes;
  *index = end == nest->bytes ? table->count : rt_nest_find(nest, end);
  int from = walk->backwards, to = !from;
  rt_run_list list = {*index - first, size, table->starts[from] + first, table->starts[to] + first,
                      table->before + first};
  rt_list_copy(&list, walk->from + origin.at[from], walk->to + origin.at[to], walk->hints);
  return (table->before[*index] - table->before[first]) * size;
}

static void rt_walk_table(const rt_walk *walk, const rt_nest *nest, rt_origin origin, int64_t first,
                          int64_t bytes) {
  int64_t index = first ? rt_nest_find(nest, first) : 0;
  first -= nest->table->before[index] * nest->body->bytes;
  for (; bytes > 0; index++, first = 0) {
    if (nest->table->starts[0] && first == 0) {
      bytes -= rt_walk_list(walk, nest, origin, &index, bytes);
      if (bytes == 0)
        return;
    }
    rt_nest room[2];
    rt_origin start = origin;
    const rt_nest *piece = rt_nest_piece(nest, index, room, &start);
    int64_t taken = rd_min(bytes, piece->bytes - first);
    rt_walk_range(walk, piece, start, first, taken);
    bytes -= taken;
  }
}

RT_API void rt_walk_range(const rt_walk *walk, const rt_nest *nest, rt_origin origin, int64_t first,
                          int64_t bytes) {
  if (!nest->body) {
    rt_origin start = {{origin.at[0] + first, origin.at[1] + first}};
    rt_walk_grid(walk, &(rt_grid){{1, 0, 0}, {1, 0, 0}, bytes}, start);
  } else if (nest->table) {
    rt_walk_table(walk, nest, origin, first, bytes);
  } else if (bytes == nest->bytes) {
    rt_walk_turns(walk, nest, origin, 0, nest->count);
  } else {
    int64_t each = nest->body->bytes, turn = first / each, skip = first % each;
    int64_t head = skip ? rd_min(bytes, each - skip) : 0;
    int64_t turns = (bytes - head) / each, tail = (bytes - head) % each;
    if (head)
      rt_walk_range(walk, nest->body, rt_nest_advance(nest, origin, turn++), skip, head);
    if (turns)
      rt_walk_turns(walk, nest, origin, turn, turns);
    if (tail)
      rt_walk_range(walk, nest->body, rt_nest_advance(nest, origin, turn + turns), 0, tail);
  }
}

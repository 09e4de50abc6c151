/* Splits a range into whole turns and partial ones, down to the two loops that a kernel takes. */
#include "runtime/copy/copy_walk.h"

#include <stdlib.h>

#include "runtime/copy/copy_grid.h"
#include "support/checked.h"

enum { RT_STRIP_BYTES = 8 << 10, RT_LEAST_STRIP_TURNS = 16, RT_SMALL_BODY = 256 };

static int64_t rt_widest_step(const rt_nest *nest) {
  return rd_max(llabs(nest->step[0]), llabs(nest->step[1]));
}

static void rt_walk_grid(const rt_walk *walk, const rt_grid *grid, rt_origin origin) {
  rt_grid_copy(grid, walk->from + origin.at[0], walk->to + origin.at[1], walk->hints);
}

static void rt_walk_prefetch(const rt_walk *walk, const rt_nest *nest, rt_origin origin,
                             int64_t first_turn, int64_t turns) {
  origin = rt_nest_advance(nest, origin, first_turn);
  for (int i = 0; i < 2; i++)
    for (int64_t at = 0; at < turns * nest->step[i]; at += RT_CACHE_LINE)
      rt_prefetch(i ? walk->to : walk->from, origin.at[i] + at);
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

/* The first `count` turns of a loop. */
static void rt_walk_loop(const rt_walk *walk, const rt_nest *nest, rt_origin origin,
                         int64_t count) {
  const rt_nest *body = nest->body;
  rt_loop loop = {count, nest->step[0], nest->step[1]};
  bool is_grid = body->body && !body->table && !body->body->body;
  bool is_compact = count >= RT_LEAST_STRIP_TURNS &&
                    rt_widest_step(nest) <= RT_STRIP_BYTES / RT_LEAST_STRIP_TURNS;
  if (!body->body) {
    rt_walk_grid(walk, &(rt_grid){{1, 0, 0}, loop, body->bytes}, origin);
  } else if (is_compact &&
             (is_grid ? body->count < RT_FEW_TURNS && body->body->bytes <= RT_SHORT_RUN
                      : body->bytes <= RT_SMALL_BODY)) {
    rt_walk_strips(walk, nest, origin, count);
  } else if (is_grid) {
    rt_loop inner = {body->count, body->step[0], body->step[1]};
    rt_walk_grid(walk, &(rt_grid){loop, inner, body->body->bytes}, origin);
  } else {
    for (int64_t i = 0; i < count; i++)
      rt_walk_range(walk, body, rt_nest_advance(nest, origin, i), 0, body->bytes);
  }
}

/* The whole pieces within `bytes` from the one at `index`, which it advances. Gives their bytes. */
static int64_t rt_walk_list(const rt_walk *walk, const rt_nest *nest, rt_origin origin,
                            int64_t *index, int64_t bytes) {
  const rt_nest_table *table = nest->table;
  int64_t size = nest->body->bytes, first = *index, end = table->before[first] * size + bytes;
  *index = end == nest->bytes ? table->count : rt_nest_find(nest, end);
  rt_run_list list = {*index - first, size, table->starts[0] + first, table->starts[1] + first,
                      table->before + first};
  rt_list_copy(&list, walk->from + origin.at[0], walk->to + origin.at[1], walk->hints);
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
    rt_walk_loop(walk, nest, origin, nest->count);
  } else {
    int64_t each = nest->body->bytes, skip = first % each;
    int64_t head = skip ? rd_min(bytes, each - skip) : 0;
    int64_t turns = (bytes - head) / each, tail = (bytes - head) % each;
    origin = rt_nest_advance(nest, origin, first / each);
    if (head)
      rt_walk_range(walk, nest->body, origin, skip, head);
    origin = rt_nest_advance(nest, origin, head > 0);
    if (turns)
      rt_walk_loop(walk, nest, origin, turns);
    if (tail)
      rt_walk_range(walk, nest->body, rt_nest_advance(nest, origin, turns), 0, tail);
  }
}

/* Builds a nest from the inside out, merging each loop into the one it surrounds if it can. */
#include "runtime/copy/nest.h"

#include <stdlib.h>

/* Many pieces this short are copied faster cell by cell, with no branch on their lengths. */
enum { RT_LEAST_PICKED_PIECES = 16, RT_MOST_PICKED_LENGTH = 3 };

/* `count` visits of `body`; a new nest goes in `room`. */
static const rt_nest *rt_nest_repeat(const rt_nest *body, int64_t count, const int64_t step[2],
                                     rt_nest *room) {
  if (count == 1)
    return body;
  bool continues = !body->body || rt_nest_is_loop(body);
  for (int i = 0; i < 2; i++)
    continues &= step[i] == (body->body ? body->count * body->step[i] : body->bytes);
  *room = continues ? *body : (rt_nest){.count = 1, .step = {step[0], step[1]}, .body = body};
  room->count *= count;
  room->bytes = body->bytes * count;
  return room;
}

RT_API const rt_nest *rt_nest_piece(const rt_nest *nest, int64_t piece, rt_nest room[2],
                                    rt_origin *origin) {
  const rt_nest_table *table = nest->table;
  const rt_piece *at = &table->pieces[piece];
  int64_t stride[2];
  for (int i = 0; i < 2; i++) {
    int side = table->sides[i];
    origin->at[i] += nest->step[i] * (side == RT_PACKED ? table->before[piece] : at->start[side]);
    stride[i] = nest->step[i] * (side == RT_PACKED ? at->length : at->stride[side]);
  }
  const rt_nest *stretch = rt_nest_repeat(nest->body, at->length, nest->step, &room[0]);
  return rt_nest_repeat(stretch, at->count, stride, &room[1]);
}

RT_API int64_t rt_nest_find(const rt_nest *nest, int64_t byte) {
  int64_t cell = byte / nest->body->bytes, low = 0, high = nest->table->count;
  while (high - low > 1) {
    int64_t middle = low + (high - low) / 2;
    *(nest->table->before[middle] <= cell ? &low : &high) = middle;
  }
  return low;
}

RT_API int64_t rt_nest_locate(const rt_nest *nest, int64_t byte, rt_origin *origin) {
  rt_nest room[2];
  while (nest->body) {
    if (nest->table) {
      int64_t index = rt_nest_find(nest, byte);
      byte -= nest->table->before[index] * nest->body->bytes;
      nest = rt_nest_piece(nest, index, room, origin);
    } else {
      *origin = rt_nest_advance(nest, *origin, byte / nest->body->bytes);
      byte %= nest->body->bytes;
      nest = nest->body;
    }
  }
  origin->at[0] += byte;
  origin->at[1] += byte;
  return nest->bytes - byte;
}

RT_API int64_t rt_nest_mean_run(const rt_nest *nest) {
  if (!nest->body)
    return nest->bytes;
  if (!nest->table || nest->body->body)
    return rt_nest_mean_run(nest->body);
  int64_t runs = 0;
  for (int64_t i = 0; i < nest->table->count; i++) {
    rt_nest room[2];
    const rt_nest *piece = rt_nest_piece(nest, i, room, &(rt_origin){{0, 0}});
    runs += piece->bytes / rt_nest_mean_run(piece);
  }
  return nest->bytes / runs;
}

static bool rt_span_is_interval(const rt_span *span, int side) {
  if (side == RT_PACKED)
    return true;
  int64_t next = span->pieces[0].start[side];
  for (const rt_piece *piece = span->pieces; piece < span->pieces + span->piece_count; piece++) {
    if (piece->start[side] != next || (piece->count > 1 && piece->stride[side] != piece->length))
      return false;
    next += piece->count * piece->length;
  }
  return true;
}

static bool rt_nest_is_list(const rt_nest *nest) {
  const rt_nest *body = nest->body;
  bool is_list = !body->body && nest->step[0] == body->bytes && nest->step[1] == body->bytes;
  for (int64_t i = 0; is_list && i < nest->table->count; i++)
    is_list = nest->table->pieces[i].count == 1;
  return is_list;
}

static bool rt_nest_list_starts(rt_pool *pool, rt_nest_table *table) {
  for (int i = 0; i < 2; i++) {
    int side = table->sides[i];
    table->starts[i] = side == RT_PACKED ? table->before : RT_NEW(pool, int64_t, table->count);
    if (!table->starts[i])
      return false;
    for (int64_t k = 0; side != RT_PACKED && k < table->count; k++)
      table->starts[i][k] = table->pieces[k].start[side];
  }
  return true;
}

static const rt_nest *rt_nest_tabulate(rt_pool *pool, rt_nest *nest, rt_nest_table contents) {
  rt_nest_table *table = RT_NEW(pool, rt_nest_table, 1);
  contents.before = RT_NEW(pool, int64_t, contents.count + 1);
  if (!table || !contents.before)
    return NULL;
  for (int64_t i = 0; i < contents.count; i++)
    contents.before[i + 1] =
        contents.before[i] + contents.pieces[i].count * contents.pieces[i].length;
  *table = contents;
  nest->table = table;
  return !rt_nest_is_list(nest) || rt_nest_list_starts(pool, table) ? nest : NULL;
}

static bool rt_span_is_scattered(const rt_span *span) {
  if (span->piece_count < RT_LEAST_PICKED_PIECES ||
      span->cells > RT_MOST_PICKED_LENGTH * span->piece_count)
    return false;
  for (const rt_piece *piece = span->pieces; piece < span->pieces + span->piece_count; piece++)
    for (int side = 0; side < 2; side++)
      if (piece->start[side] + piece->count * (llabs(piece->stride[side]) + piece->length) >
          INT32_MAX)
        return false;
  return true;
}

static const rt_nest *rt_nest_pick(rt_pool *pool, rt_nest *nest, const rt_span *span,
                                   const int sides[2], rt_origin *origin) {
  nest->table = NULL;
  nest->count = span->cells;
  for (int i = 0; i < 2; i++) {
    if (rt_span_is_interval(span, sides[i])) {
      origin->at[i] += sides[i] == RT_PACKED ? 0 : nest->step[i] * span->pieces->start[sides[i]];
      continue;
    }
    int32_t *next = RT_NEW(pool, int32_t, span->cells);
    if (!next)
      return NULL;
    nest->picks[i] = next;
    for (const rt_piece *piece = span->pieces; piece < span->pieces + span->piece_count; piece++)
      for (int64_t k = 0; k < piece->count; k++)
        for (int64_t cell = 0; cell < piece->length; cell++)
          *next++ = (int32_t)(piece->start[sides[i]] + k * piece->stride[sides[i]] + cell);
  }
  return nest;
}

static const rt_nest *rt_nest_surround(rt_pool *pool, const rt_nest *body, const rt_span *span,
                                       const int sides[2], rt_origin *origin) {
  rt_nest *room = RT_NEW(pool, rt_nest, 2);
  if (!room)
    return NULL;
  rt_nest_table table = {span->piece_count, span->pieces, &(int64_t){0}, {sides[0], sides[1]}, {0}};
  rt_nest nest = {.bytes = span->cells * body->bytes, .body = body, .table = &table};
  for (int i = 0; i < 2; i++)
    nest.step[i] = sides[i] == RT_PACKED ? body->bytes : span->pitch[sides[i]];
  rt_piece whole = span->pieces[0];
  if (span->piece_count > 1) {
    if (!rt_span_is_interval(span, sides[0]) || !rt_span_is_interval(span, sides[1])) {
      *room = nest;
      return sides[0] != sides[1] && rt_span_is_scattered(span)
                 ? rt_nest_pick(pool, room, span, sides, origin)
                 : rt_nest_tabulate(pool, room, table);
    }
    whole.count = 1;
    whole.length = span->cells;
  }
  table.pieces = &whole;
  return rt_nest_piece(&nest, 0, room, origin);
}

RT_API const rt_nest *rt_nest_create(rt_pool *pool, const rt_region *region, int first_side,
                                     int second_side, rt_origin *origin) {
  rt_nest *element = RT_NEW(pool, rt_nest, 1);
  if (element)
    element->bytes = region->element_size;
  const rt_nest *nest = element;
  *origin = (rt_origin){{0, 0}};
  for (int d = region->dim_count - 1; nest && d >= 0; d--)
    nest =
        rt_nest_surround(pool, nest, &region->spans[d], (int[]){first_side, second_side}, origin);
  return nest;
}

/* A link's cells, whatever carries them. */
#include "runtime/transport/link.h"

#include <string.h>

#include "support/checked.h"

/* Below this, streaming cannot make up for its fence. */
enum { RT_LEAST_STREAMED_BYTES = 2 << 10 };

_Static_assert(sizeof(rt_link) + 4 * sizeof(rt_link *) <= RD_LINK_BYTES,
               "the compiler counts on this");

RT_API rt_link *rt_link_create(rt_pool *pool, const rt_region *region, unsigned hints) {
  rt_link *link = RT_NEW(pool, rt_link, 1);
  if (!link)
    return NULL;
  link->region = *region;
  link->copy = rt_copy_create(pool, region, hints);
  return link->copy ? link : NULL;
}

RT_API void rt_link_rewind(rt_link *link, int64_t round, int64_t window) {
  rt_leg *leg = link->leg;
  link->done = 0;
  if (leg) {
    leg->first = rd_min(leg->end, leg->begin + round * window);
    link->region.cells = rd_min(window, leg->end - leg->first);
  }
}

RT_API int64_t rt_link_cell(const rt_link *link, int64_t cell) {
  return link->leg ? link->leg->first + cell : cell;
}

static bool rt_is_in_relay(const rt_link *link, rt_side side) {
  return link->leg && link->leg->places[side] != RT_IN_TILE;
}

static int64_t rt_relay_byte(const rt_link *link, rt_side side, int64_t cell) {
  return link->leg->places[side] + cell * link->region.element_size;
}

RT_API int64_t rt_link_stretch(const rt_link *link, rt_side side, int64_t first, int64_t *offset) {
  if (!rt_is_in_relay(link, side))
    return rt_copy_stretch(link->copy, side, rt_link_cell(link, first), offset);
  *offset = rt_relay_byte(link, side, first);
  return INT64_MAX;
}

RT_API int64_t rt_link_cell_bytes(const rt_link *link) {
  int64_t bytes = link->region.element_size;
  while ((link = link->next_array))
    bytes += link->region.element_size;
  return bytes;
}

RT_API bool rt_link_is_dense(const rt_link *link, rt_side side, int64_t *offset) {
  int64_t cells = link->leg ? link->leg->end - link->leg->first : link->region.cells;
  return rt_link_stretch(link, side, 0, offset) >= cells && !link->next_array;
}

RT_API int64_t rt_link_mean_run(const rt_link *link, rt_side side) {
  const rt_span *spans = link->region.spans;
  int64_t run = link->region.element_size;
  for (int d = link->region.dim_count - 1; d >= 0 && spans[d].pitch[side] == run; d--) {
    run *= spans[d].cells / rt_span_stretches(&spans[d]);
  }
  return run;
}

RT_API bool rt_link_may_stream(const rt_link *link, int64_t count) {
  return count * link->region.element_size >= RT_LEAST_STREAMED_BYTES;
}

RT_API void rt_link_pack(const rt_link *link, rt_way way, const void *const *from, char *packed,
                         int64_t first, int64_t count) {
  for (; link; link = link->next_array, from++) {
    if (rt_is_in_relay(link, RT_FROM))
      memcpy(packed, (const char *)*from + rt_relay_byte(link, RT_FROM, first),
             (size_t)(count * link->region.element_size));
    else if (way == RT_WAY_STREAMED && rt_link_may_stream(link, count))
      rt_copy_pack_streamed(link->copy, *from, packed, rt_link_cell(link, first), count);
    else
      rt_copy_pack(link->copy, *from, packed, rt_link_cell(link, first), count);
    packed += count * link->region.element_size;
  }
}

RT_API int64_t rt_link_rows(const rt_link *link, rt_side side, int64_t *first, int64_t *end) {
  const rt_span *rows = link->region.spans;
  if (link->region.dim_count == 0 || rows->piece_count != 1 || rows->pieces->count != 1)
    return 0;
  *first = rows->pieces->start[side] * rows->pitch[side];
  *end = *first + rows->cells * rows->pitch[side];
  return rows->pitch[side];
}

RT_API int64_t rt_link_cells_for(const rt_link *link, rt_side side, int64_t first, int64_t end) {
  int64_t own_first, own_end, pitch = rt_link_rows(link, side, &own_first, &own_end);
  if (pitch <= 0)
    return link->region.cells;
  if (own_end <= first || own_first >= end)
    return 0;
  int64_t rows = rd_ceil_divide(rd_min(end, own_end) - own_first, pitch);
  return rows * (link->region.cells / link->region.spans->cells);
}

RT_API int64_t rt_link_ready_cells(const rt_link *link) {
  const rt_link *previous = link->previous;
  if (!previous || previous->done == previous->region.cells)
    return link->region.cells;
  return link->follows_whole ? 0 : previous->done;
}

static void rt_deliver_leg(const rt_link *link, const char *packed, const void *const *tiles,
                           char *to, int64_t count) {
  if (rt_is_in_relay(link, RT_TO)) {
    to += rt_relay_byte(link, RT_TO, link->done);
    if (packed)
      memcpy(to, packed, (size_t)(count * link->region.element_size));
    else
      rt_link_pack(link, RT_WAY_PACKED, tiles, to, link->done, count);
    return;
  }
  if (!packed)
    packed = (const char *)*tiles + rt_relay_byte(link, RT_FROM, link->done);
  rt_copy_unpack(link->copy, packed, to, rt_link_cell(link, link->done), count);
}

RT_API void rt_link_deliver(rt_link *link, const char *packed, const void *const *tiles,
                            void *const *to, int64_t count) {
  int array = 0;
  for (const rt_link *part = link; part; part = part->next_array, array++) {
    if (part->fold)
      part->fold(part, packed, packed ? NULL : tiles[array], to[array], link->done, count);
    else if (part->leg)
      rt_deliver_leg(link, packed, tiles, *to, count);
    else if (packed)
      rt_copy_unpack(part->copy, packed, to[array], link->done, count);
    else
      rt_copy_cells(part->copy, tiles[array], to[array], link->done, count);
    if (packed)
      packed += count * part->region.element_size;
  }
  link->done += count;
}

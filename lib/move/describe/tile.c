/* Checks that every byte offset within a tile fits 64 bits, so that copies need not. */
#include "move/describe/tile.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "redist/notation.h"
#include "support/checked.h"

/* Sums of two offsets cannot overflow. */
#define MOST_BYTES ((int64_t)1 << 61)

enum { MOST_ELEMENT_BYTES = 1 << 30 };

const redist_element *mv_element_of_bytes(redist_arena *arena, int64_t size) {
  static const redist_element byte = {
      .kind = REDIST_UNSIGNED, .name = "ui8", .bits = 8, .size = 1, .alignment = 1};
  redist_field field = {"bytes", &byte, 0, 1, RD_COPY(arena, int64_t, &size, 1), size};
  redist_element record = {.kind = REDIST_RECORD,
                           .size = size,
                           .alignment = 1,
                           .field_count = 1,
                           .fields = RD_COPY(arena, redist_field, &field, 1)};
  return RD_COPY(arena, redist_element, &record, 1);
}

redist_status mv_element_read(mv_setup *setup, const redist_array *given,
                              const redist_element **element) {
  redist_error cause;
  if (!given->element)
    *element = mv_element_of_bytes(setup->kept, given->element_size);
  else if (redist_element_parse(setup->kept, given->element, strlen(given->element), element,
                                &cause) != REDIST_OK)
    return rd_fail_at(&setup->error, cause.status, cause.offset, "the element: %s", cause.message);
  int64_t size = (*element)->size;
  if (given->element_size != 0 && given->element_size != size)
    return MV_INVALID(setup, "the element %s has %" PRId64 " bytes, not %" PRId64, given->element,
                      size, given->element_size);
  if (size < 1 || size > MOST_ELEMENT_BYTES)
    return MV_INVALID(setup, "an element has %" PRId64 " bytes; it must have 1 to 2^30", size);
  return REDIST_OK;
}

static redist_status check_extents(mv_setup *setup, const mv_side *side,
                                   const redist_storage *given) {
  bool is_empty = false;
  for (int d = 0; d < given->dim_count; d++)
    is_empty |= given->extents[d] == 0;
  if (side->tile_cells == 0 && (is_empty || side->dim_count == 0))
    return REDIST_OK;
  if (given->dim_count != side->dim_count)
    return MV_INVALID(setup, "the %s has %d dimensions, and the array that holds it %d", side->name,
                      side->dim_count, given->dim_count);
  for (int d = 0; d < side->dim_count; d++)
    if (given->extents[d] != side->extents[d])
      return MV_INVALID(setup,
                        "along dimension %" PRId64 " the %s has %" PRId64
                        " cells, and the array that holds it %" PRId64,
                        d + side->base, side->name, side->extents[d], given->extents[d]);
  return REDIST_OK;
}

static void set_dense_pitches(mv_tile *tile, bool column_major) {
  tile->low = 0;
  tile->high = tile->cells > 0 ? tile->element_size : 0;
  for (int i = 0; i < tile->dim_count; i++) {
    int d = column_major ? i : tile->dim_count - 1 - i;
    tile->pitches[d] = tile->extents[d] > 1 ? tile->high : 0;
    tile->high *= tile->extents[d];
  }
}

redist_status mv_tile_read(mv_setup *setup, const mv_side *side, const redist_storage *given,
                           int64_t element_size, mv_tile *tile) {
  if (given->extents)
    RD_TRY(check_extents(setup, side, given));
  *tile = (mv_tile){side->dim_count, element_size, side->tile_cells, {0}, {0}, 0, 0};
  memcpy(tile->extents, side->extents, sizeof tile->extents);
  int64_t bytes = rd_capped_product(tile->cells, element_size);
  if (bytes <= MOST_BYTES && (!given->strides || tile->cells == 0)) {
    set_dense_pitches(tile, side->column_major);
    return REDIST_OK;
  }
  int64_t reach = element_size;
  for (int d = 0; d < side->dim_count && bytes <= MOST_BYTES && reach <= MOST_BYTES; d++) {
    int64_t pitch = tile->pitches[d] = tile->extents[d] > 1 ? given->strides[d] : 0;
    int64_t length = rd_capped_product(llabs(rd_max(pitch, -INT64_MAX)), tile->extents[d] - 1);
    reach = rd_capped_sum(reach, length);
    tile->low -= pitch < 0 && reach <= MOST_BYTES ? length : 0;
  }
  if (bytes > MOST_BYTES || reach > MOST_BYTES)
    return rd_fail(&setup->error, REDIST_LIMIT, "the %s spans more than 2^61 bytes", side->name);
  tile->high = tile->low + reach;
  return REDIST_OK;
}

redist_status mv_tile_check_written(mv_setup *setup, const mv_tile *tile, const char *name,
                                    int64_t base) {
  for (int d = 0; d < tile->dim_count && tile->cells > 0; d++)
    if (tile->extents[d] > 1 && llabs(tile->pitches[d]) < tile->element_size)
      return MV_INVALID(setup,
                        "the %s has a stride of %" PRId64 " bytes along dimension %" PRId64
                        ", so that its cells of %" PRId64 " bytes overlap",
                        name, tile->pitches[d], d + base, tile->element_size);
  return REDIST_OK;
}

mv_tile mv_tile_row_major(const mv_tile *tile) {
  mv_tile dense = *tile;
  set_dense_pitches(&dense, false);
  return dense;
}

bool mv_tile_is_row_major(const mv_tile *tile) {
  mv_tile dense = mv_tile_row_major(tile);
  return memcmp(dense.pitches, tile->pitches, sizeof dense.pitches) == 0;
}

bool mv_tile_is_dense(const mv_tile *tile) {
  int order[REDIST_MAX_DIMS];
  mv_order_dims(tile->dim_count, tile->pitches, tile->pitches, order);
  int64_t bytes = tile->element_size;
  for (int i = tile->dim_count - 1; i >= 0 && tile->cells > 0; i--) {
    if (tile->extents[order[i]] > 1 && tile->pitches[order[i]] != bytes)
      return false;
    bytes *= tile->extents[order[i]];
  }
  return true;
}

void mv_tile_spans(const mv_tile *tile, rt_piece *pieces, rt_span *spans) {
  for (int d = 0; d < tile->dim_count; d++) {
    pieces[d] = (rt_piece){.count = 1, .length = tile->extents[d]};
    spans[d] = (rt_span){1, &pieces[d], tile->extents[d], {0, 0}};
  }
}

void mv_order_dims(int dim_count, const int64_t *first, const int64_t *second, int *order) {
  for (int d = 0; d < dim_count; d++) {
    int place = d;
    for (; place > 0; place--) {
      int before = order[place - 1];
      int64_t excess = llabs(first[before]) - llabs(first[d]);
      if (excess > 0 || (excess == 0 && llabs(second[before]) >= llabs(second[d])))
        break;
      order[place] = before;
    }
    order[place] = d;
  }
}

rt_region mv_region(int dim_count, const rt_span *spans, const int64_t *const pitches[2],
                    int64_t element_size, rt_span *room) {
  int order[REDIST_MAX_DIMS];
  mv_order_dims(dim_count, pitches[RT_FROM], pitches[RT_TO], order);
  rt_region region = {dim_count, room, element_size, 1};
  /* A dimension of one cell only adds an offset, and would hide that the others are adjacent. */
  for (int is_long = 0; is_long < 2; is_long++)
    for (int i = 0; i < dim_count; i++) {
      int d = order[i];
      if ((spans[d].cells > 1) != is_long)
        continue;
      *room = spans[d];
      room->pitch[RT_FROM] = pitches[RT_FROM][d];
      room->pitch[RT_TO] = pitches[RT_TO][d];
      region.cells *= room++->cells;
    }
  return region;
}

void mv_copies_add(mv_setup *setup, rt_pool *pool, const rt_span *spans, const mv_tile *from,
                   const mv_tile *to, mv_copies *copies) {
  rt_span room[REDIST_MAX_DIMS];
  rt_region region =
      mv_region(to->dim_count, spans, (const int64_t *[]){from->pitches, to->pitches},
                to->element_size, room);
  if (region.cells > 0)
    RD_PUSH(setup->kept, copies,
            (mv_copy){mv_needed(setup, rt_copy_create(pool, &region, 0)), region.cells});
}

void mv_copies_add_tile(mv_setup *setup, rt_pool *pool, const mv_tile *from, const mv_tile *to,
                        mv_copies *copies) {
  rt_piece pieces[REDIST_MAX_DIMS];
  rt_span spans[REDIST_MAX_DIMS];
  mv_tile_spans(from, pieces, spans);
  mv_copies_add(setup, pool, spans, from, to, copies);
}

void mv_copies_run(const mv_copies *copies, const void *from, void *to) {
  for (int i = 0; i < copies->count; i++)
    rt_copy_cells(copies->items[i].copy, from, to, 0, copies->items[i].cells);
}

/* The places of a batch are found twice, to count and then to seat its items. Keeping them instead
 * would take two tiles more where a batch is the whole tile. */
#include "runtime/routed/rows.h"

#include <string.h>

#include "runtime/routed/cells.h"
#include "runtime/routed/places.h"
#include "runtime/routed/room.h"
#include "runtime/routed/rounds.h"

typedef struct {
  rt_rounds rounds;
  rt_places places;
  rt_errand_room room;
  int64_t row_bytes; /* 0 on a rank whose group has nothing to do. */
  int64_t last_array;
  rt_cellwise *combine;
} rt_rows;

static int rt_prepare_rows(rt_context *context, const rt_tile *table, const rt_tile *values,
                           const rt_routine_settings *settings, void **state) {
  rt_errand errand = (rt_errand)settings->constants[0];
  const int64_t *dimensions = settings->constants + 2;
  const int64_t *spanned = dimensions + table->layout->dim_count;
  const rt_indexing *indexing = &(rt_indexing){table,
                                               values,
                                               dimensions,
                                               *spanned,
                                               spanned + 1,
                                               settings->constants[1],
                                               settings->sizes[0],
                                               settings->sizes[1]};
  rt_rows *rows = *state = rt_allocate(context, 1, sizeof *rows);
  if (!rows)
    return RT_ERROR_NO_MEMORY;
  rows->last_array = settings->array_count - 1;
  rows->combine = (rt_cellwise *)settings->functions[0];
  RT_TRY(rt_rounds_open(context, (int)settings->step, &rows->rounds));
  const rt_post *post = &rows->rounds.post;
  if (post->size == 0)
    return RT_OK;
  RT_TRY(rt_places_open(post, indexing, &rows->places));
  rows->row_bytes = rows->places.row_cells * indexing->element_size;
  rows->room = rt_rows_room(errand, indexing->table->layout, indexing->values->layout,
                            (int)indexing->row_dims, indexing->element_size, post->size,
                            rt_is_limited(context));
  return rt_reserve_common(context, rows->room.bytes);
}

RT_API int rt_prepare_routed_lookup(rt_context *context, const rt_tile *tiles,
                                    const rt_routine_settings *settings, void **state) {
  return rt_prepare_rows(context, &tiles[*settings->layouts],
                         &tiles[settings->layouts[settings->array_count - 1]], settings, state);
}

RT_API int rt_prepare_routed_update(rt_context *context, const rt_tile *tiles,
                                    const rt_routine_settings *settings, void **state) {
  return rt_prepare_rows(context, &tiles[settings->layouts[settings->array_count - 1]],
                         &tiles[*settings->layouts], settings, state);
}

/* This rank's items of one batch, and the arrays that they travel in. */
typedef struct {
  int64_t first, count;
  char *tags[2], *rows[2];
  int64_t *seats;
} rt_row_batch;

static rt_row_batch rt_row_batch_at(const rt_rows *rows, int64_t first) {
  const rt_errand_room *room = &rows->room;
  char *common = rt_common_slot(rows->rounds.post.context);
  return (rt_row_batch){first,
                        rd_min(room->batch, rows->places.item_count - first),
                        {common + room->tags[RT_HOME], common + room->tags[RT_AWAY]},
                        {common + room->rows[RT_HOME], common + room->rows[RT_AWAY]},
                        (int64_t *)(common + room->seats)};
}

/* Seats the items' tags and either their rows, if `tells`, or else notes their seats. */
static int rt_seat_rows(rt_rows *rows, const rt_row_batch *batch, void *const *indices, bool tells,
                        const char *values) {
  int64_t owners[RT_PIECE], places[RT_PIECE];
  for (int64_t at = 0; at < batch->count; at += RT_PIECE) {
    int64_t count = rd_min(RT_PIECE, batch->count - at);
    rt_places_find(&rows->places, indices, batch->first + at, count, owners, places);
    rt_rounds_count(&rows->rounds, owners, count);
  }
  RT_TRY(rt_rounds_plan(&rows->rounds, rows->room.batch));
  for (int64_t at = 0; at < batch->count; at += RT_PIECE) {
    int64_t count = rd_min(RT_PIECE, batch->count - at),
            *seats = tells ? owners : batch->seats + at;
    rt_places_find(&rows->places, indices, batch->first + at, count, seats, places);
    rt_rounds_seat(&rows->rounds, seats, count);
    rt_put_numbers(batch->tags[RT_HOME], places, seats, count, rows->room.tag_bytes);
    if (tells)
      rt_put_cells(batch->rows[RT_HOME], values + (batch->first + at) * rows->row_bytes, seats,
                   count, rows->row_bytes);
  }
  return RT_OK;
}

/* The places of the next piece of the items that have arrived. Gives how many it has. */
static int64_t rt_arrived_places(const rt_rows *rows, const rt_row_batch *batch, int64_t at,
                                 int64_t *places) {
  int64_t count = rd_min(RT_PIECE, rows->rounds.arrived - at);
  if (rows->room.tag_bytes == sizeof *places)
    memcpy(places, (const int64_t *)batch->tags[RT_AWAY] + at, (size_t)count * sizeof *places);
  else
    for (int64_t i = 0; i < count; i++)
      places[i] = ((const uint32_t *)batch->tags[RT_AWAY])[at + i];
  return count;
}

RT_API int rt_perform_routed_lookup(void *state, void *const *arrays) {
  rt_rows *rows = state;
  void *table = *arrays, *const *indices = arrays + 1, *values = arrays[rows->last_array];
  int64_t size = rows->row_bytes, places[RT_PIECE];
  for (int64_t first = 0; size > 0 && first < rows->room.most_items; first += rows->room.batch) {
    rt_row_batch batch = rt_row_batch_at(rows, first);
    RT_TRY(rt_seat_rows(rows, &batch, indices, false, NULL));
    while (rt_rounds_next(&rows->rounds)) {
      RT_TRY(rt_rounds_forth(&rows->rounds, rows->room.tag_bytes, batch.tags));
      for (int64_t at = 0; at < rows->rounds.arrived; at += RT_PIECE) {
        int64_t count = rt_arrived_places(rows, &batch, at, places);
        rt_pick_cells(batch.rows[RT_AWAY] + at * size, table, places, count, size);
      }
      RT_TRY(rt_rounds_back(&rows->rounds, size, batch.rows));
    }
    if (batch.count > 0)
      rt_pick_cells((char *)values + first * size, batch.rows[RT_HOME], batch.seats, batch.count,
                    size);
  }
  return RT_OK;
}

RT_API int rt_perform_routed_update(void *state, void *const *arrays) {
  rt_rows *rows = state;
  void *const *indices = arrays + 1;
  char *values = *arrays, *table = arrays[rows->last_array];
  int64_t size = rows->row_bytes, places[RT_PIECE];
  for (int64_t first = 0; size > 0 && first < rows->room.most_items; first += rows->room.batch) {
    rt_row_batch batch = rt_row_batch_at(rows, first);
    RT_TRY(rt_seat_rows(rows, &batch, indices, true, values));
    while (rt_rounds_next(&rows->rounds)) {
      RT_TRY(rt_rounds_forth(&rows->rounds, rows->room.tag_bytes, batch.tags));
      RT_TRY(rt_rounds_forth(&rows->rounds, size, batch.rows));
      for (int64_t at = 0; at < rows->rounds.arrived; at += RT_PIECE) {
        int64_t count = rt_arrived_places(rows, &batch, at, places);
        const char *arrived = batch.rows[RT_AWAY] + at * size;
        if (!rows->combine)
          rt_put_cells(table, arrived, places, count, size);
        for (int64_t i = 0; rows->combine && i < count; i++)
          rows->combine(table + places[i] * size, arrived + i * size, table + places[i] * size,
                        rows->places.row_cells);
      }
    }
  }
  return RT_OK;
}

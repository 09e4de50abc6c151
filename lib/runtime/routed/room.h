/* How sorts and routed ops divide the common slot. The compiler counts workspace with these same
 * functions, and each gives every rank the same answer. All need layouts with known sizes. */
#ifndef RT_ROOM_H
#define RT_ROOM_H

#include "redist/layout.h"
#include "support/checked.h"
#include "support/tables.h"

enum {
  /* A batch stays in the cache, unless that would make the parcels of a large group too small. */
  RT_BATCH_BYTES = 512 << 10,
  RT_LIMITED_BATCH_BYTES = 32 << 10,
  RT_PARCEL_BYTES = 16 << 10,
  /* So many cells are sorted within the cache. */
  RT_CACHED_CELLS = 1 << 15,
  RT_LIMITED_CACHED_CELLS = 1 << 10,
  /* What a rank shows of a line to each other in a round. With fewer, a round might not gain. */
  RT_LEAST_SAMPLES = 8,
  RT_MOST_SAMPLES = 32,
  RT_SPARE_CANDIDATES = 16,
  /* Bounds on what an op keeps outside the common slot: once, for each rank of its group, for each
   * tile that it sorts or dimension that it indexes, and for each node of a search. */
  RT_ROUTED_STATE_BYTES = 24 << 10,
  RT_MEMBER_BYTES = 192,
  RT_COLUMN_BYTES = 512,
  RT_NODE_BYTES = 64
};

/* Moves `end` past an array, and gives where that starts. */
RD_INLINE int64_t rt_take_room(int64_t *end, int64_t count, int64_t size) {
  int64_t start = *end, lines = rd_ceil_divide(rd_capped_product(count, size), RD_CACHE_LINE);
  *end = rd_capped_sum(start, rd_capped_product(lines, RD_CACHE_LINE));
  return start;
}

/* The most cells that dimensions [first, end) have in a tile. */
RD_INLINE int64_t rt_most_cells(const redist_layout *layout, int first, int end) {
  int64_t cells = 1;
  for (int d = first; d < end; d++) {
    int64_t longest = 0;
    for (int64_t block = redist_block_count(layout, d) - 1; block >= 0; block--)
      longest = rd_max(longest, redist_block_extent(layout, d, block));
    cells = rd_capped_product(cells, longest);
  }
  return cells;
}

/* How many of `items` to take at once. At least 1. */
RD_INLINE int64_t rt_batch_of(int64_t items, int64_t item_bytes, int64_t members, bool limited) {
  int64_t bytes =
      limited ? RT_LIMITED_BATCH_BYTES : rd_max(RT_BATCH_BYTES, members * RT_PARCEL_BYTES);
  return rd_max(1, rd_min(items, bytes / rd_max(item_bytes, 1)));
}

typedef enum {
  RT_ASKS,         /* An item's tag goes to its owner, and a row comes back. */
  RT_TELLS,        /* Both go to the owner. */
  RT_TELLS_IN_TURN /* The same, and all of one rank's items come before the next rank's. */
} rt_errand;

/* Each array is there twice: as its own rank has it, and as the owner does. */
typedef struct {
  int64_t most_items, batch, tag_bytes;
  int64_t tags[2], rows[2], seats, bytes;
} rt_errand_room;

RD_INLINE rt_errand_room rt_errand_room_for(rt_errand errand, int64_t items, int64_t tag_bytes,
                                            int64_t row_bytes, int64_t members, bool limited) {
  int64_t seat_bytes = errand == RT_ASKS ? (int64_t)sizeof(int64_t) : 0;
  int64_t item_bytes =
      rd_capped_sum(rd_capped_product(2, rd_capped_sum(tag_bytes, row_bytes)), seat_bytes);
  rt_errand_room room = {.most_items = items, .tag_bytes = tag_bytes};
  room.batch = errand == RT_TELLS_IN_TURN ? rd_max(items, 1)
                                          : rt_batch_of(items, item_bytes, members, limited);
  for (int side = 0; side < 2; side++) {
    room.tags[side] = rt_take_room(&room.bytes, room.batch, tag_bytes);
    room.rows[side] = rt_take_room(&room.bytes, room.batch, row_bytes);
  }
  room.seats = rt_take_room(&room.bytes, room.batch, seat_bytes);
  return room;
}

/* For a lookup or an update. The last `row_dims` dimensions of both arrays make a row, and the tag
 * is the row's number in its owner's tile. */
RD_INLINE rt_errand_room rt_rows_room(rt_errand errand, const redist_layout *table,
                                      const redist_layout *values, int row_dims,
                                      int64_t element_size, int64_t members, bool limited) {
  int item_dims = values->dim_count - row_dims;
  bool is_wide = rt_most_cells(table, 0, table->dim_count - row_dims) > UINT32_MAX;
  int64_t row = rt_most_cells(values, item_dims, values->dim_count);
  return rt_errand_room_for(errand, rt_most_cells(values, 0, item_dims), is_wide ? 8 : 4,
                            rd_capped_product(row, element_size), members, limited);
}

/* The tag is the query, and the row its answer. */
RD_INLINE rt_errand_room rt_search_room(const redist_layout *table, const redist_layout *queries,
                                        int64_t query_size, int64_t answer_size, bool limited) {
  return rt_errand_room_for(RT_ASKS, rt_most_cells(queries, 0, queries->dim_count), query_size,
                            answer_size, redist_block_count(table, 0), limited);
}

RD_INLINE int rt_bit_length(uint64_t value) {
  return value ? 64 - __builtin_clzll(value) : 0;
}

/* A set has a column for each of the sorted tiles, and a last one that only samples use. */
typedef struct {
  int64_t start, cells;
} rt_set_room;

enum { RT_SPARE_SET, RT_DENSE_SET, RT_BEST_SET, RT_SHOWN_SET, RT_SEEN_SET, RT_RANKED_SET, RT_SETS };

typedef struct {
  int64_t lines;   /* In a batch. */
  int64_t cached;  /* The cells that `work` has room for. */
  int64_t samples; /* 0 unless the lines are split. */
  bool is_strided; /* Whether lines are copied to RT_DENSE_SET and back. */
  bool selects;    /* Whether so few cells are needed that the others are not sorted. */
  rt_set_room sets[RT_SETS];
  int64_t work, windows[2], counts[2], bytes;
} rt_sort_room;

typedef struct {
  int dim, column_count, key_count;
  int64_t cell_bytes; /* Of all columns together. */
  int64_t needed;     /* 0 for all. */
} rt_sort_shape;

RD_INLINE void rt_count_sorted_cells(const redist_layout *layout, rt_sort_shape shape, bool limited,
                                     rt_sort_room *room) {
  int64_t members = redist_block_count(layout, shape.dim);
  int64_t length = rt_most_cells(layout, shape.dim, shape.dim + 1);
  int64_t inner = rt_most_cells(layout, shape.dim + 1, layout->dim_count);
  int64_t lines = rd_capped_product(rt_most_cells(layout, 0, shape.dim), inner);
  room->is_strided = inner > 1;
  room->selects =
      members == 1 && shape.needed > 0 && shape.needed <= length / 4 - RT_SPARE_CANDIDATES;
  if (members > 1)
    room->samples = rd_max(RT_LEAST_SAMPLES, rd_min(length / members / 8, RT_MOST_SAMPLES));
  int64_t shown = members * room->samples;
  int64_t line_bytes = rd_capped_product(length + 2 * shown, shape.cell_bytes + 8);
  room->lines =
      members > 1 || room->is_strided ? rt_batch_of(lines, line_bytes, members, limited) : 1;
  int64_t sorted = room->selects ? 2 * shape.needed + RT_SPARE_CANDIDATES : length;
  room->cached = rd_min(rd_max(sorted, shown), limited ? RT_LIMITED_CACHED_CELLS : RT_CACHED_CELLS);
  room->sets[RT_SPARE_SET].cells = members > 1 ? room->lines * length : sorted;
  room->sets[RT_DENSE_SET].cells = room->is_strided ? room->lines * length : 0;
  room->sets[RT_BEST_SET].cells = room->selects ? sorted : 0;
  room->sets[RT_SHOWN_SET].cells = room->sets[RT_SEEN_SET].cells = room->lines * shown;
  room->sets[RT_RANKED_SET].cells = shown;
}

RD_INLINE rt_sort_room rt_sort_room_for(const redist_layout *layout, rt_sort_shape shape,
                                        bool limited) {
  rt_sort_room room = {0};
  rt_count_sorted_cells(layout, shape, limited, &room);
  for (int set = 0; set < RT_SETS; set++) {
    int64_t cell_bytes = shape.cell_bytes + (set >= RT_SHOWN_SET ? (int64_t)sizeof(int32_t) : 0);
    room.sets[set].start = rt_take_room(&room.bytes, room.sets[set].cells, cell_bytes);
    /* Each column starts at a cache line. */
    rt_take_room(&room.bytes, room.sets[set].cells > 0 ? shape.column_count : 0, RD_CACHE_LINE);
  }
  room.work = rt_take_room(&room.bytes, room.cached, (shape.key_count + 2) * (int64_t)8);
  int64_t pairs = room.samples > 0 ? room.lines * redist_block_count(layout, shape.dim) : 0;
  for (int side = 0; side < 2; side++) {
    room.windows[side] = rt_take_room(&room.bytes, pairs, 2 * sizeof(int64_t));
    room.counts[side] = rt_take_room(&room.bytes, pairs, sizeof(int64_t));
  }
  return room;
}

#endif

/* Both tiles are cut into slabs, which are boxes of adjacent bytes, and the memory into pages.
 *
 * The first pass reads the source slab by slab, and packs each cell onto the stream of its target
 * slab. Streams grow by pages that have been read, or that are spare. The second pass clears each
 * target slab of pages, and unpacks its stream into it. */
#include "move/overlap/shuffle.h"

#include <string.h>

#include "support/checked.h"

enum { SLAB_SHARE = 32, PAGE_SHARE = 4096, NO_ENTRY = -1 };

typedef struct {
  int64_t begin[REDIST_MAX_DIMS], end[REDIST_MAX_DIMS];
  int64_t cells;
  int64_t first_entry, streamed; /* Of a target slab: its stream's pages, and its cells so far. */
} slab;

typedef RD_VECTOR(slab) slab_list;

struct mv_shuffle {
  const mv_tile *tiles;
  int block_count;
  const rt_span *const *blocks;
  slab_list slabs[2];
  int64_t page_cells, page_bytes;
  int64_t tile_pages, page_count; /* The spare pages come after those of the tile. */

  /* This run. */
  char *tile, *spare;
  int64_t *pages;   /* By entry in a stream. */
  int64_t *entries; /* By page, or NO_ENTRY. */
  int64_t *unused, unused_count;
  int64_t cleared; /* The pages before this one belong to the target. */
};

/* Cuts a box along the dimensions from the slowest on, until its parts are small enough. */
static void cut_slabs(redist_arena *arena, const int *order, slab box, int64_t most,
                      slab_list *slabs) {
  if (box.cells <= most) {
    RD_PUSH(arena, slabs, box);
    return;
  }
  int d = *order;
  int64_t extent = box.end[d], layer = box.cells / extent, step = rd_max(1, most / layer);
  for (box.begin[d] = 0; box.begin[d] < extent; box.begin[d] += step) {
    box.end[d] = rd_min(box.begin[d] + step, extent);
    box.cells = (box.end[d] - box.begin[d]) * layer;
    cut_slabs(arena, order + 1, box, most, slabs);
  }
}

mv_shuffle *mv_shuffle_prepare(mv_setup *setup, const mv_tile tiles[2], int block_count,
                               const rt_span *const *blocks) {
  mv_shuffle *shuffle = RD_NEW(setup->kept, mv_shuffle, 1);
  int64_t cells = tiles->cells, slab_cells = rd_ceil_divide(cells, SLAB_SHARE);
  *shuffle = (mv_shuffle){.tiles = tiles, .block_count = block_count, .blocks = blocks};
  for (rt_side side = RT_FROM; side <= RT_TO; side++) {
    int order[REDIST_MAX_DIMS];
    mv_order_dims(tiles->dim_count, tiles[side].pitches, tiles[side].pitches, order);
    slab whole = {.cells = cells};
    memcpy(whole.end, tiles[side].extents, sizeof whole.end);
    cut_slabs(setup->kept, order, whole, slab_cells, &shuffle->slabs[side]);
  }
  shuffle->page_cells = rd_ceil_divide(cells, PAGE_SHARE);
  shuffle->page_bytes = shuffle->page_cells * tiles->element_size;
  shuffle->tile_pages = cells / shuffle->page_cells;
  /* A slab in transit, a page that is not full for each stream, and those that a slab cuts. */
  shuffle->page_count = shuffle->tile_pages + rd_ceil_divide(slab_cells, shuffle->page_cells) +
                        shuffle->slabs[RT_TO].count + 2;
  int64_t entry_count = 0;
  for (int i = 0; i < shuffle->slabs[RT_TO].count; i++) {
    shuffle->slabs[RT_TO].items[i].first_entry = entry_count;
    entry_count += rd_ceil_divide(shuffle->slabs[RT_TO].items[i].cells, shuffle->page_cells);
  }
  shuffle->pages = RD_NEW(setup->kept, int64_t, entry_count);
  shuffle->entries = RD_NEW(setup->kept, int64_t, shuffle->page_count);
  shuffle->unused = RD_NEW(setup->kept, int64_t, shuffle->page_count);
  return shuffle;
}

int64_t mv_shuffle_spare_bytes(const mv_shuffle *shuffle) {
  return (shuffle->page_count - shuffle->tile_pages) * shuffle->page_bytes;
}

static char *page_at(const mv_shuffle *shuffle, int64_t page) {
  return page < shuffle->tile_pages
             ? shuffle->tile + page * shuffle->page_bytes
             : shuffle->spare + (page - shuffle->tile_pages) * shuffle->page_bytes;
}

static void release_page(mv_shuffle *shuffle, int64_t page) {
  shuffle->entries[page] = NO_ENTRY;
  shuffle->unused[shuffle->unused_count++] = page;
}

static int64_t take_page(mv_shuffle *shuffle, int64_t entry) {
  int64_t page;
  do
    page = shuffle->unused[--shuffle->unused_count];
  while (page < shuffle->cleared);
  shuffle->entries[page] = entry;
  return shuffle->pages[entry] = page;
}

/* Cuts the pieces down to the cells that lie in a slab on one side. False if none is left. */
static bool clip(int dim_count, const slab *box, rt_side side, rt_piece *pieces) {
  for (int d = 0; d < dim_count; d++) {
    rt_piece *piece = &pieces[d];
    int64_t skipped = rd_max(0, box->begin[d] - piece->start[side]);
    piece->length = rd_min(piece->length, box->end[d] - piece->start[side]) - skipped;
    if (piece->length <= 0)
      return false;
    piece->start[RT_FROM] += skipped;
    piece->start[RT_TO] += skipped;
  }
  return true;
}

/* Moves cells between the tile, on one side, and the next places of a slab's stream. */
static bool stream_cells(mv_shuffle *shuffle, const rt_piece *pieces, rt_side side, slab *target) {
  const mv_tile *tiles = shuffle->tiles;
  rt_span spans[REDIST_MAX_DIMS], room[REDIST_MAX_DIMS];
  for (int d = 0; d < tiles->dim_count; d++)
    spans[d] = (rt_span){1, &pieces[d], pieces[d].length, {0, 0}};
  rt_region region =
      mv_region(tiles->dim_count, spans, (const int64_t *[]){tiles[0].pitches, tiles[1].pitches},
                tiles->element_size, room);
  rt_pool pool = {0};
  const rt_copy *copy = rt_copy_create(&pool, &region, 0);
  for (int64_t first = 0, count; copy && first < region.cells; first += count) {
    int64_t entry = target->first_entry + target->streamed / shuffle->page_cells;
    int64_t used = target->streamed % shuffle->page_cells;
    if (side == RT_FROM && used == 0)
      take_page(shuffle, entry);
    char *packed = page_at(shuffle, shuffle->pages[entry]) + used * tiles->element_size;
    count = rd_min(region.cells - first, shuffle->page_cells - used);
    if (side == RT_FROM)
      rt_copy_pack(copy, shuffle->tile, packed, first, count);
    else
      rt_copy_unpack(copy, packed, shuffle->tile, first, count);
    target->streamed += count;
  }
  rt_pool_release(&pool);
  return copy != NULL;
}

/* All of one slab. In both passes a stream's cells come by source slab, then by block. */
static bool stream_slab(mv_shuffle *shuffle, rt_side side, slab *own) {
  int dim_count = shuffle->tiles->dim_count;
  const slab_list *others = &shuffle->slabs[!side];
  for (slab *other = others->items; other < others->items + others->count; other++)
    for (int block = 0; block < shuffle->block_count; block++) {
      rt_piece pieces[REDIST_MAX_DIMS];
      for (int d = 0; d < dim_count; d++)
        pieces[d] = *shuffle->blocks[block][d].pieces;
      if (clip(dim_count, own, side, pieces) && clip(dim_count, other, !side, pieces) &&
          !stream_cells(shuffle, pieces, side, side == RT_TO ? own : other))
        return false;
    }
  return true;
}

static bool fill_streams(mv_shuffle *shuffle) {
  int64_t read_cells = 0, read_pages = 0;
  for (int i = 0; i < shuffle->slabs[RT_FROM].count; i++) {
    slab *source = &shuffle->slabs[RT_FROM].items[i];
    if (!stream_slab(shuffle, RT_FROM, source))
      return false;
    for (read_cells += source->cells; read_pages < read_cells / shuffle->page_cells; read_pages++)
      release_page(shuffle, read_pages);
  }
  return true;
}

static bool drain_streams(mv_shuffle *shuffle) {
  int64_t written_cells = 0;
  for (int i = 0; i < shuffle->slabs[RT_TO].count; i++) {
    slab *target = &shuffle->slabs[RT_TO].items[i];
    int64_t page = shuffle->cleared;
    written_cells += target->cells;
    shuffle->cleared =
        rd_min(rd_ceil_divide(written_cells, shuffle->page_cells), shuffle->tile_pages);
    for (; page < shuffle->cleared; page++)
      if (shuffle->entries[page] != NO_ENTRY)
        memcpy(page_at(shuffle, take_page(shuffle, shuffle->entries[page])), page_at(shuffle, page),
               (size_t)shuffle->page_bytes);
    target->streamed = 0;
    if (!stream_slab(shuffle, RT_TO, target))
      return false;
    for (int64_t k = 0; k < rd_ceil_divide(target->cells, shuffle->page_cells); k++)
      release_page(shuffle, shuffle->pages[target->first_entry + k]);
  }
  return true;
}

bool mv_shuffle_run(mv_shuffle *shuffle, char *tile, char *spare) {
  shuffle->tile = tile;
  shuffle->spare = spare;
  shuffle->unused_count = shuffle->cleared = 0;
  for (int64_t page = shuffle->page_count - 1; page >= shuffle->tile_pages; page--)
    release_page(shuffle, page);
  for (int i = 0; i < shuffle->slabs[RT_TO].count; i++)
    shuffle->slabs[RT_TO].items[i].streamed = 0;
  return fill_streams(shuffle) && drain_streams(shuffle);
}

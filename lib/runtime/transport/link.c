/* Links and their lists, whatever carries them. */
#include "runtime/transport/link.h"

#include <stdlib.h>

#include "support/checked.h"

/* Below this, streaming cannot make up for its fence. */
enum { RT_LEAST_STREAMED_BYTES = 2 << 10 };

RT_API rt_link *rt_link_create(rt_pool *pool, const rt_region *region, unsigned hints) {
  rt_link *link = RT_NEW(pool, rt_link, 1);
  if (!link)
    return NULL;
  link->region = *region;
  link->copy = rt_copy_create(pool, region, hints);
  return link->copy ? link : NULL;
}

RT_API bool rt_link_is_dense(const rt_link *link, rt_side side, int64_t *offset) {
  return rt_copy_stretch(link->copy, side, 0, offset) == link->region.cells;
}

RT_API int64_t rt_link_mean_run(const rt_link *link, rt_side side) {
  const rt_span *spans = link->region.spans;
  int64_t run = link->region.element_size;
  for (int d = link->region.dim_count - 1; d >= 0 && spans[d].pitch[side] == run; d--) {
    run *= spans[d].cells / rt_span_stretches(&spans[d]);
  }
  return run;
}

RT_API int64_t rt_message_cells(int64_t element_size, int64_t bytes) {
  int64_t most = rd_min(REDIST_MAX_MESSAGE_BYTES, 1 << 30);
  return rd_max(1, rd_min(bytes, most) / element_size);
}

RT_API rt_transfer *rt_transfer_create(rt_pool *pool, const int64_t most[2], int64_t most_local) {
  rt_transfer *transfer = RT_NEW(pool, rt_transfer, 1);
  rt_link **items = RT_NEW(pool, rt_link *, most[RT_FROM] + most[RT_TO] + most_local);
  if (!transfer || !items)
    return NULL;
  transfer->remote[RT_FROM].items = items;
  transfer->remote[RT_TO].items = items + most[RT_FROM];
  transfer->local.items = items + most[RT_FROM] + most[RT_TO];
  return transfer;
}

RT_API void rt_transfer_add(rt_transfer *transfer, rt_link *link, int rank, int sender,
                            int receiver) {
  rt_links *links = &transfer->remote[sender == rank ? RT_FROM : RT_TO];
  if (sender == receiver)
    links = &transfer->local;
  link->peer = sender == rank ? receiver : sender;
  link->turn = (unsigned)(receiver - sender);
  links->items[links->count++] = link;
}

static int rt_compare_turns(const void *left, const void *right) {
  const rt_link *a = *(rt_link *const *)left, *b = *(rt_link *const *)right;
  if (a->term != b->term)
    return a->term < b->term ? -1 : 1;
  return (a->turn > b->turn) - (a->turn < b->turn);
}

/* By term, then by the distance from sender to receiver, so that no rank is everyone's first. */
RT_API void rt_transfer_sort(rt_transfer *transfer) {
  for (rt_side side = RT_FROM; side <= RT_TO; side++) {
    rt_links *links = &transfer->remote[side];
    qsort(links->items, (size_t)links->count, sizeof *links->items, rt_compare_turns);
  }
}

static void rt_links_rewind(const rt_links *links) {
  for (int i = 0; i < links->count; i++) {
    links->items[i]->done = 0;
    links->items[i]->lent = false;
  }
}

RT_API void rt_transfer_begin(rt_transfer *transfer, const void *from, void *to) {
  transfer->from = from;
  transfer->to = to;
  transfer->pace = 0;
  transfer->status = RT_OK;
  transfer->way = rt_contest_begin(&transfer->contest);
  rt_links_rewind(&transfer->remote[RT_FROM]);
  rt_links_rewind(&transfer->remote[RT_TO]);
  rt_links_rewind(&transfer->local);
}

RT_API void rt_transfer_end(rt_transfer *transfer) {
  rt_contest_end(&transfer->contest, 1, 1);
}

RT_API void rt_transfer_reach(rt_transfer *transfer, const rt_link *link, int64_t cell) {
  double share = (double)cell / (double)link->region.cells;
  if (share > transfer->pace)
    transfer->pace = share;
}

RT_API bool rt_transfer_keep_pace(rt_transfer *transfer) {
  bool moved = false;
  for (int i = 0; i < transfer->local.count; i++) {
    rt_link *link = transfer->local.items[i];
    int64_t end = link->region.cells;
    if (transfer->pace < 1)
      end = rd_min(end, (int64_t)(transfer->pace * (double)end + 0.5));
    if (link->previous)
      end = rd_min(end, link->previous->done);
    if (end > link->done) {
      rt_link_deliver(transfer, link, NULL, transfer->from, end - link->done);
      moved = true;
    }
  }
  return moved;
}

RT_API bool rt_link_may_stream(const rt_link *link, int64_t count) {
  return count * link->region.element_size >= RT_LEAST_STREAMED_BYTES;
}

RT_API void rt_link_pack(const rt_link *link, rt_way way, const void *from, void *packed,
                         int64_t first, int64_t count) {
  if (way == RT_WAY_STREAMED && rt_link_may_stream(link, count))
    rt_copy_pack_streamed(link->copy, from, packed, first, count);
  else
    rt_copy_pack(link->copy, from, packed, first, count);
}

RT_API bool rt_link_is_ready(const rt_link *link, int64_t count) {
  return !link->previous || link->previous->done >= link->done + count;
}

RT_API void rt_link_deliver(const rt_transfer *transfer, rt_link *link, const void *packed,
                            const void *tile, int64_t count) {
  if (link->previous)
    transfer->fold(transfer, link, packed, tile, count);
  else if (packed)
    rt_copy_unpack(link->copy, packed, transfer->to, link->done, count);
  else
    rt_copy_cells(link->copy, tile, transfer->to, link->done, count);
  link->done += count;
}

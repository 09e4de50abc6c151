/* A round moves a chunk of every link in turn, so each part of a tile is read from memory once for
 * all its destinations, and nothing blocks while anything else could move. */
#include "runtime/transport/transfer.h"

#include <stdlib.h>

#include "support/checked.h"

RT_API rt_transfer *rt_transfer_create(rt_pool *pool, const int64_t most[2], int64_t most_local) {
  rt_transfer *transfer = RT_NEW(pool, rt_transfer, 1);
  rt_link **items = RT_NEW(pool, rt_link *, most[RT_FROM] + most[RT_TO] + most_local);
  if (!transfer || !items)
    return NULL;
  transfer->memories[RT_TO] = RT_RESULT;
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

RT_API void rt_transfer_drop_links(rt_transfer *transfer) {
  for (rt_links *links = transfer->remote; links < transfer->remote + 2; links++) {
    int kept = 0;
    for (int i = 0; i < links->count; i++)
      if (links->items[i]->peer >= 0)
        links->items[kept++] = links->items[i];
    transfer->is_rerouted |= kept < links->count;
    links->count = kept;
  }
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

RT_API void rt_transfer_add_carrier(rt_transfer *transfer, const rt_transport *transport,
                                    rt_carrier *carrier) {
  *carrier = (rt_carrier){transport, transfer, 0, transfer->carriers};
  transfer->carriers = carrier;
}

RT_API int64_t rt_message_cells(int64_t cell_bytes, int64_t bytes) {
  int64_t most = rd_min(REDIST_MAX_MESSAGE_BYTES, 1 << 30);
  return rd_max(1, rd_min(bytes, most) / cell_bytes);
}

RT_API void rt_transfer_admit(const rt_transfer *transfer, rt_contest *contest, rt_way way) {
  if (transfer->network->settings.tunes)
    rt_contest_admit(contest, way);
}

static bool rt_is_released(const rt_transfer *transfer) {
  return transfer->released.count >= transfer->released.end;
}

RT_API int64_t rt_released_cells(const rt_transfer *transfer, const rt_link *link) {
  if (rt_is_released(transfer))
    return link->region.cells;
  rt_released released = transfer->released;
  int64_t first, end, pitch = rt_link_rows(link, RT_FROM, &first, &end);
  if (pitch <= 0)
    return 0;
  int64_t bytes = released.count - rd_modulo(first - released.first, released.end);
  return rd_max(0, rd_min(bytes, end - first)) / pitch *
         (link->region.cells / link->region.spans->cells);
}

RT_API void rt_transfer_reach(rt_transfer *transfer, const rt_link *link, int64_t cell) {
  double share = (double)cell / (double)link->region.cells;
  if (share > transfer->pace)
    transfer->pace = share;
}

RT_API int rt_transfer_begin(rt_transfer *transfer, const void *const *from, void *const *to,
                             rt_mode mode, int64_t round) {
  transfer->from = from;
  transfer->to = to;
  transfer->mode = mode;
  transfer->pace = mode == RT_DETACHED || transfer->trickles;
  transfer->released = (rt_released){0};
  transfer->has_pacemaker = transfer->is_held_back = false;
  /* The time of any other run includes the caller's own work. */
  transfer->way =
      mode == RT_BLOCKING ? rt_contest_begin(&transfer->contest) : transfer->contest.best;
  for (int i = 0; i < transfer->local.count; i++)
    rt_link_rewind(transfer->local.items[i], round, transfer->window);
  for (rt_side side = RT_FROM; side <= RT_TO; side++)
    for (int i = 0; i < transfer->remote[side].count; i++) {
      rt_link *link = transfer->remote[side].items[i];
      rt_link_rewind(link, round, transfer->window);
      if (link->follows_whole)
        transfer->pace = 1;
    }
  for (rt_carrier *carrier = transfer->carriers; carrier; carrier = carrier->next)
    RT_TRY(carrier->transport->begin(carrier));
  return RT_OK;
}

/* Brings each local link up to the pace, by at most `bytes`, so that it meets the tiles while those
 * are in the cache. Gives whether any is still behind. */
static bool rt_keep_pace(rt_transfer *transfer, int64_t bytes, bool *moved) {
  bool is_behind = false;
  for (int i = 0; i < transfer->local.count; i++) {
    rt_link *link = transfer->local.items[i];
    int64_t end = rd_min(rt_link_ready_cells(link), rt_released_cells(transfer, link));
    if (transfer->pace < 1)
      end = rd_min(end, (int64_t)(transfer->pace * (double)link->region.cells + 0.5));
    if (end <= link->done)
      continue;
    int64_t count = rd_min(end - link->done, rd_max(1, bytes / link->region.element_size));
    rt_link_deliver(link, NULL, transfer->from, transfer->to, count);
    is_behind |= link->done < end;
    *moved = true;
  }
  return is_behind;
}

static int rt_advance_side(const rt_transfer *transfer, rt_side side, bool *moved) {
  for (rt_carrier *carrier = transfer->carriers; carrier; carrier = carrier->next)
    if (carrier->open > 0 &&
        (side == RT_TO || carrier->transport->sends_in_part || rt_is_released(transfer)))
      RT_TRY(carrier->transport->advance(carrier, side, moved));
  return RT_OK;
}

RT_API int rt_transfer_advance(rt_transfer *transfer, bool may_wait, bool *moved) {
  int open_count = 0;
  rt_carrier *polled = NULL;
  for (rt_carrier *carrier = transfer->carriers; carrier; carrier = carrier->next) {
    open_count += carrier->open > 0;
    if (carrier->open > 0 && carrier->transport->poll)
      polled = carrier;
  }
  bool has_moved = transfer->is_held_back = false;
  RT_TRY(rt_advance_side(transfer, RT_FROM, &has_moved));
  bool is_behind = rt_keep_pace(transfer, polled ? RT_LOCAL_PIECE_BYTES : INT64_MAX, &has_moved);
  RT_TRY(rt_advance_side(transfer, RT_TO, &has_moved));
  bool waits = may_wait && open_count == 1 && !is_behind;
  if (polled && polled->open > 0 && !(waits && has_moved)) {
    double start = rt_wait_begins(transfer->network, waits);
    RT_TRY(polled->transport->poll(polled, waits, &has_moved));
    rt_wait_ends(transfer->network, start);
  }
  if (!has_moved && !polled && !transfer->has_pacemaker && transfer->pace < 1) {
    transfer->pace = 1;
    has_moved = true;
  }
  *moved |= has_moved;
  return RT_OK;
}

RT_API bool rt_transfer_end(rt_transfer *transfer) {
  if (!rt_is_released(transfer))
    return false;
  for (const rt_carrier *carrier = transfer->carriers; carrier; carrier = carrier->next)
    if (carrier->open > 0)
      return false;
  transfer->pace = 1;
  for (bool moved = true; moved;) {
    moved = false;
    rt_keep_pace(transfer, INT64_MAX, &moved);
  }
  if (transfer->mode == RT_BLOCKING)
    rt_contest_end(&transfer->contest, 1, 1);
  return true;
}

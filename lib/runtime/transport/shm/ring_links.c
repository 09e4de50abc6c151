/* The sender alone decides whether to lend, in each run, so ranks need not pass the same kind of
 * buffer. */
#include "runtime/transport/shm/ring_links.h"

#include "support/checked.h"

enum {
  /* Below this, waiting for the receiver to finish costs more than a second copy. */
  RT_LEAST_LENT_BYTES = 4 << 10,
  /* Reading shorter runs from memory fetches the cells between them too. */
  RT_LEAST_LENT_RUN = 512,
  /* Below this, a system call costs more than a second copy. */
  RT_LEAST_PRIVATE_BYTES = 128 << 10,
  RT_CACHED_BYTES = 4 << 20,
  RT_SAMPLES = 32
};

/* Streaming also makes the receiver read from memory, so it has to win clearly. */
static const double rt_streaming_handicap = 1.25;

RT_API void rt_transfer_request_rings(rt_node *node, const rt_transfer *transfer) {
  for (int i = 0; i < transfer->remote[RT_FROM].count; i++) {
    const rt_link *link = transfer->remote[RT_FROM].items[i];
    rt_node_request_ring(node, link->peer, link->region.cells * link->region.element_size);
  }
}

static void rt_choose_lending(const rt_transfer *transfer, rt_link *link) {
  int64_t bytes = link->region.cells * link->region.element_size, offset;
  link->lends_shared =
      bytes >= RT_LEAST_LENT_BYTES &&
      (bytes <= RT_CACHED_BYTES || rt_link_mean_run(link, RT_FROM) >= RT_LEAST_LENT_RUN);
  link->lends_private = bytes >= RT_LEAST_PRIVATE_BYTES && bytes <= RT_CACHED_BYTES &&
                        !transfer->fold && rt_link_is_dense(link, RT_FROM, &offset) &&
                        rt_link_is_dense(link, RT_TO, &offset);
}

RT_API void rt_transfer_take_rings(const rt_node *node, rt_transfer *transfer) {
  for (rt_side side = RT_FROM; side <= RT_TO; side++)
    for (int i = 0; i < transfer->remote[side].count; i++) {
      rt_link *link = transfer->remote[side].items[i];
      rt_ring *ring = rt_node_ring(node, (int)side, link->peer);
      if (!ring || ring->capacity < link->region.element_size)
        continue;
      link->ring = ring;
      link->chunk = ring->capacity / link->region.element_size;
      if (rt_link_may_stream(link, rd_min(link->chunk, link->region.cells)))
        rt_contest_admit(&link->contest, RT_WAY_STREAMED);
      rt_choose_lending(transfer, link);
      transfer->ring_count++;
    }
}

/* A private tile is worth lending only if the receiver's cache still has it, as when the same
 * weights are gathered again and again. A few of its bytes are enough to guess that. */
static bool rt_looks_unchanged(rt_link *link, const char *tile) {
  int64_t offset, step = link->region.cells * link->region.element_size / RT_SAMPLES | 1;
  rt_link_is_dense(link, RT_FROM, &offset);
  uint64_t before = link->sample;
  link->sample = (uintptr_t)tile;
  for (int i = 0; i < RT_SAMPLES; i++)
    link->sample = link->sample * 257 + (unsigned char)tile[offset + i * step];
  return link->sample == before;
}

/* Gives the buffer for the link's first slot. */
static int64_t rt_offer_tile(const rt_node *node, rt_link *link, const char *tile,
                             int64_t *offset) {
  int64_t buffer = link->lends_shared ? rt_node_find_buffer(node, tile, offset) : RT_RING_INLINE;
  if (buffer != RT_RING_INLINE || !link->lends_private || !link->ring->memory->readable ||
      !rt_looks_unchanged(link, tile))
    return buffer;
  *offset = (int64_t)(uintptr_t)tile;
  return RT_RING_PRIVATE;
}

static void rt_fill_slot(rt_link *link, const char *tile, char *slot, int64_t count) {
  /* A short last slot would mislead the contest. */
  bool competes = link->done == 0 || count == link->chunk;
  rt_way way = competes ? rt_contest_begin(&link->contest) : link->contest.best;
  rt_link_pack(link, way, tile, slot, link->done, count);
  if (competes)
    rt_contest_end(&link->contest, count, rt_streaming_handicap);
}

/* Gives whether anything moved, as does rt_receive_by_ring. */
static bool rt_send_by_ring(const rt_node *node, rt_transfer *transfer, rt_link *link) {
  int64_t cells = link->region.cells;
  if (link->lent) {
    link->done = rt_ring_is_drained(link->ring) ? cells : 0;
    return link->done > 0;
  }
  rt_ring_slot *slot = rt_ring_claim(link->ring);
  if (!slot)
    return false;
  int64_t offset = 0;
  int64_t buffer =
      link->done > 0 ? RT_RING_INLINE : rt_offer_tile(node, link, transfer->from, &offset);
  if (buffer == RT_RING_INLINE) {
    int64_t count = rd_min(link->chunk, cells - link->done);
    rt_fill_slot(link, transfer->from, slot->cells, count);
    link->done += count;
    rt_transfer_reach(transfer, link, link->done);
  } else {
    link->lent = true;
  }
  slot->buffer = buffer;
  slot->offset = offset;
  rt_ring_publish(link->ring);
  return true;
}

static void rt_read_private_tile(rt_transfer *transfer, rt_link *link, int64_t tile) {
  int64_t offsets[2];
  rt_link_is_dense(link, RT_FROM, &offsets[RT_FROM]);
  rt_link_is_dense(link, RT_TO, &offsets[RT_TO]);
  link->done = link->region.cells;
  transfer->pace = 1;
  if (!rt_read_process(link->ring->memory->readable, tile + offsets[RT_FROM],
                       transfer->to + offsets[RT_TO], link->done * link->region.element_size))
    transfer->status = RT_ERROR_ARGUMENT;
}

static bool rt_receive_by_ring(const rt_node *node, rt_transfer *transfer, rt_link *link) {
  const rt_ring_slot *slot = rt_ring_peek(link->ring);
  if (!slot)
    return false;
  int64_t count = rd_min(link->chunk, link->region.cells - link->done);
  rt_transfer_reach(transfer, link, link->done + count);
  if (!rt_link_is_ready(link, count))
    return false;
  if (slot->buffer == RT_RING_INLINE) {
    rt_link_deliver(transfer, link, slot->cells, NULL, count);
  } else if (slot->buffer == RT_RING_PRIVATE) {
    rt_read_private_tile(transfer, link, slot->offset);
  } else {
    const char *tile = rt_node_buffer(node, slot->buffer, link->ring->neighbour) + slot->offset;
    rt_link_deliver(transfer, link, NULL, tile, count);
    if (link->done < link->region.cells)
      return true;
  }
  rt_ring_release(link->ring);
  return true;
}

RT_API int rt_advance_rings(const rt_node *node, rt_transfer *transfer, rt_side side, bool *moved) {
  int finished = 0;
  for (int i = 0; i < transfer->remote[side].count; i++) {
    rt_link *link = transfer->remote[side].items[i];
    if (!link->ring || link->done == link->region.cells)
      continue;
    if (side == RT_FROM ? rt_send_by_ring(node, transfer, link)
                        : rt_receive_by_ring(node, transfer, link)) {
      *moved = true;
      finished += link->done == link->region.cells;
    }
  }
  return finished;
}

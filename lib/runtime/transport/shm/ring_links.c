/* The sender alone decides, in each run, where the cells are, and its frame tells the receiver. So
 * ranks need not pass the same kind of buffer, or run in the same mode. */
#include "runtime/transport/shm/ring_links.h"

#include "support/checked.h"

enum {
  /* Below this, waiting for the receiver to finish costs more than a second copy. */
  RT_LEAST_LENT_BYTES = 4 << 10,
  /* Reading shorter runs from memory fetches the cells between them too. */
  RT_LEAST_LENT_RUN = 512,
  RT_CACHED_BYTES = 4 << 20,
  RT_SPILLED_CHUNK_BYTES = 128 << 10
};

/* Streaming also makes the receiver read from memory, so it has to win clearly. */
static const double rt_streaming_handicap = 1.25;

typedef struct rt_ring_link {
  rt_link *link;
  bool lends;         /* Of a send: whether the receiver had better read a shared tile itself. */
  rt_contest contest; /* Of a send. A turn fills one frame. */
  struct rt_ring_link *next;
} rt_ring_link;

/* The links of one ring, which use it one after another. */
typedef struct rt_stream {
  rt_ring *ring;
  rt_ring_link *first, *last;
  rt_ring_link *current; /* NULL once the run is done. */
  bool is_handed_over;   /* Of a send: whether it only waits for the receiver. */
  int64_t spill_offset;  /* Of a receive: how far it has read. */
  struct rt_stream *next;
} rt_stream;

typedef struct {
  rt_carrier carrier;
  rt_stream *streams[2];
} rt_ring_carrier;

_Static_assert(sizeof(rt_ring_link) + sizeof(rt_stream) <= RD_CARRIED_LINK_BYTES,
               "the compiler counts on this");

static int64_t rt_whole_lines(const rt_link *link, int64_t cells) {
  return rd_ceil_divide(cells * rt_link_cell_bytes(link), RT_CACHE_LINE) * RT_CACHE_LINE;
}

RT_API void rt_transfer_request_rings(const rt_transfer *transfer) {
  const rt_links *sends = &transfer->remote[RT_FROM];
  for (int i = 0; i < sends->count; i++) {
    const rt_link *link = sends->items[i];
    if (!link->is_near || link->chunk > 0)
      continue;
    rt_ring *ring = rt_node_ring(transfer->network->node, 0, transfer->channel->number, link->peer);
    int64_t bytes = rt_whole_lines(link, link->region.cells);
    ring->capacity = rd_max(ring->capacity, bytes);
    if (transfer->network->detaches)
      ring->spill_bytes = rd_capped_sum(ring->spill_bytes, bytes);
  }
}

/* NULL if out of memory. */
static rt_stream *rt_stream_of(rt_pool *pool, rt_stream **streams, rt_ring *ring) {
  while (*streams && (*streams)->ring != ring)
    streams = &(*streams)->next;
  if (!*streams)
    *streams = RT_NEW(pool, rt_stream, 1);
  if (*streams)
    (*streams)->ring = ring;
  return *streams;
}

static int rt_join_stream(rt_pool *pool, const rt_transfer *transfer, rt_stream *stream,
                          rt_link *link) {
  rt_ring_link *entry = RT_NEW(pool, rt_ring_link, 1);
  if (!stream || !entry)
    return RT_ERROR_NO_MEMORY;
  int64_t bytes = link->region.cells * link->region.element_size;
  link->chunk = stream->ring->capacity / rt_link_cell_bytes(link);
  entry->link = link;
  entry->lends = !link->next_array && !link->varies && !link->leg && bytes >= RT_LEAST_LENT_BYTES &&
                 (bytes <= RT_CACHED_BYTES || rt_link_mean_run(link, RT_FROM) >= RT_LEAST_LENT_RUN);
  if (rt_link_may_stream(link, rd_min(link->chunk, link->region.cells)))
    rt_transfer_admit(transfer, &entry->contest, RT_WAY_STREAMED);
  *(stream->last ? &stream->last->next : &stream->first) = entry;
  stream->last = entry;
  return RT_OK;
}

static int rt_rings_take(rt_pool *pool, rt_transfer *transfer) {
  rt_stream *streams[2] = {NULL, NULL};
  for (rt_side side = RT_FROM; side <= RT_TO; side++)
    for (int i = 0; i < transfer->remote[side].count; i++) {
      rt_link *link = transfer->remote[side].items[i];
      rt_ring *ring =
          rt_node_ring(transfer->network->node, (int)side, transfer->channel->number, link->peer);
      if (link->chunk == 0 && ring && ring->capacity >= rt_link_cell_bytes(link))
        RT_TRY(rt_join_stream(pool, transfer, rt_stream_of(pool, &streams[side], ring), link));
    }
  if (!streams[RT_FROM] && !streams[RT_TO])
    return RT_OK;
  rt_ring_carrier *rings = RT_NEW(pool, rt_ring_carrier, 1);
  if (!rings)
    return RT_ERROR_NO_MEMORY;
  *rings = (rt_ring_carrier){.streams = {streams[RT_FROM], streams[RT_TO]}};
  rt_transfer_add_carrier(transfer, rt_ring_transport(), &rings->carrier);
  return RT_OK;
}

/* The first link from this one on that has cells in this run. */
static rt_ring_link *rt_skip_empty(rt_ring_link *entry) {
  while (entry && entry->link->region.cells == 0)
    entry = entry->next;
  return entry;
}

static int rt_rings_begin(rt_carrier *carrier) {
  const rt_ring_carrier *rings = (rt_ring_carrier *)carrier;
  carrier->open = 0;
  for (rt_side side = RT_FROM; side <= RT_TO; side++)
    for (rt_stream *stream = rings->streams[side]; stream; stream = stream->next) {
      stream->current = rt_skip_empty(stream->first);
      stream->is_handed_over = false;
      stream->spill_offset = 0;
      carrier->open += stream->current != NULL;
    }
  carrier->transfer->has_pacemaker = rings->streams[RT_TO] != NULL;
  return RT_OK;
}

/* Packs the next chunk of the link. */
static void rt_fill_frame(rt_transfer *transfer, rt_ring_link *entry, rt_ring_frame *frame) {
  rt_link *link = entry->link;
  int64_t count = rd_min(link->chunk, link->region.cells - link->done);
  /* A short last frame would mislead the contest. */
  bool competes = link->done == 0 || count == link->chunk;
  rt_way way = competes ? rt_contest_begin(&entry->contest) : entry->contest.best;
  rt_link_pack(link, way, transfer->from, frame->cells, link->done, count);
  if (competes)
    rt_contest_end(&entry->contest, count, rt_streaming_handicap);
  frame->buffer = RT_RING_INLINE;
  link->done += count;
  rt_transfer_reach(transfer, link, link->done);
}

/* The cells that are packed together in a spill, from the link's next on. */
static int64_t rt_spilled_chunk(const rt_link *link) {
  int64_t lines = rd_ceil_divide(RT_SPILLED_CHUNK_BYTES / RT_CACHE_LINE, rt_link_cell_bytes(link));
  return rd_min(lines * RT_CACHE_LINE, link->region.cells - link->done);
}

/* The receiver may still be reading the half of the run before, but no earlier one. */
static void rt_fill_spill(const rt_transfer *transfer, const rt_stream *stream,
                          rt_ring_frame *frame) {
  rt_ring *ring = stream->ring;
  ring->last_half = rt_ring_holds_at_most(ring, 0) ? 0 : !ring->last_half;
  int64_t offset = ring->last_half * ring->spill_bytes;
  frame->buffer = RT_RING_SPILLED;
  frame->offset = offset;
  for (const rt_ring_link *entry = stream->first; entry; entry = entry->next) {
    rt_link *link = entry->link;
    bool streams = rt_whole_lines(link, link->region.cells) > RT_CACHED_BYTES;
    for (int64_t count; (count = rt_spilled_chunk(link)) > 0; link->done += count) {
      rt_link_pack(link, streams ? RT_WAY_STREAMED : RT_WAY_PACKED, transfer->from,
                   ring->spill + offset, link->done, count);
      offset += rt_whole_lines(link, count);
    }
  }
}

/* A detached run takes one frame, and ends once the run before it has been read, which a receiver
 * does before it starts this one. So the next always finds room. */
static bool rt_send_detached(rt_transfer *transfer, rt_stream *stream) {
  if (stream->is_handed_over) {
    if (rt_ring_holds_at_most(stream->ring, 1))
      stream->current = NULL;
    return !stream->current;
  }
  rt_ring_frame *frame = rt_ring_claim(stream->ring);
  transfer->is_held_back |= !frame;
  if (!frame)
    return false;
  const rt_link *link = stream->first->link;
  if (stream->first == stream->last && link->region.cells <= link->chunk)
    rt_fill_frame(transfer, stream->first, frame);
  else
    rt_fill_spill(transfer, stream, frame);
  rt_ring_publish(stream->ring);
  stream->is_handed_over = true;
  return true;
}

/* Gives whether anything moved, as do its two siblings. */
static bool rt_send_by_ring(rt_transfer *transfer, rt_stream *stream) {
  rt_link *link = stream->current->link;
  if (stream->is_handed_over) {
    if (!rt_ring_holds_at_most(stream->ring, 0))
      return false;
    link->done = link->region.cells;
    stream->is_handed_over = false;
  } else {
    rt_ring_frame *frame = rt_ring_claim(stream->ring);
    if (!frame)
      return false;
    if (link->done == 0 && stream->current->lends) {
      frame->buffer = rt_node_find_buffer(transfer->network->node, *transfer->from, &frame->offset);
      stream->is_handed_over = frame->buffer != RT_RING_INLINE;
    }
    if (!stream->is_handed_over) {
      rt_fill_frame(transfer, stream->current, frame);
      transfer->has_pacemaker = true;
    }
    rt_ring_publish(stream->ring);
  }
  if (link->done == link->region.cells)
    stream->current = rt_skip_empty(stream->current->next);
  return true;
}

static bool rt_receive_by_ring(rt_transfer *transfer, rt_stream *stream) {
  const rt_ring_frame *frame = rt_ring_peek(stream->ring);
  if (!frame)
    return false;
  rt_link *link = stream->current->link;
  int64_t buffer = frame->buffer, left = link->region.cells - link->done;
  int64_t count = buffer == RT_RING_SPILLED ? rt_spilled_chunk(link) : rd_min(link->chunk, left);
  double pace = transfer->pace;
  rt_transfer_reach(transfer, link, link->done + count);
  if (rt_link_ready_cells(link) < link->done + count)
    return transfer->pace > pace;
  if (buffer == RT_RING_INLINE) {
    rt_link_deliver(link, frame->cells, NULL, transfer->to, count);
  } else if (buffer == RT_RING_SPILLED) {
    const char *packed = stream->ring->spill + frame->offset + stream->spill_offset;
    rt_link_deliver(link, packed, NULL, transfer->to, count);
    stream->spill_offset += rt_whole_lines(link, count);
  } else {
    const void *tile =
        rt_node_buffer(transfer->network->node, buffer, stream->ring->neighbour) + frame->offset;
    rt_link_deliver(link, NULL, &tile, transfer->to, count);
  }
  if (count == left)
    stream->current = rt_skip_empty(stream->current->next);
  if (buffer == RT_RING_SPILLED ? !stream->current : buffer == RT_RING_INLINE || count == left)
    rt_ring_release(stream->ring);
  return true;
}

static int rt_rings_advance(rt_carrier *carrier, rt_side side, bool *moved) {
  rt_transfer *transfer = carrier->transfer;
  for (rt_stream *stream = ((rt_ring_carrier *)carrier)->streams[side]; stream;
       stream = stream->next) {
    if (!stream->current)
      continue;
    if (side == RT_TO)
      *moved |= rt_receive_by_ring(transfer, stream);
    else if (transfer->mode == RT_DETACHED)
      *moved |= rt_send_detached(transfer, stream);
    else
      *moved |= rt_send_by_ring(transfer, stream);
    carrier->open -= !stream->current;
  }
  return RT_OK;
}

RT_API const rt_transport *rt_ring_transport(void) {
  static const rt_transport transport = {NULL, rt_rings_take, rt_rings_begin, rt_rings_advance,
                                         NULL, false};
  return &transport;
}

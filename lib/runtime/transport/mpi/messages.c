/* A lane carries one link at a time, with two messages in flight: one travels while the other is
 * packed or unpacked. For detached runs, every link has a lane with room for all its messages.
 * Cells that lie in a tile just as they are packed are not staged. */
#include "runtime/transport/mpi/messages.h"

#include <limits.h>

#include "runtime/transport/mpi/eager.h"
#include "runtime/transport/mpi/link_types.h"
#include "runtime/transport/mpi/signature.h"
#include "support/checked.h"

enum {
  RT_MOST_LANES = 512,
  RT_STAGED_MESSAGE_BYTES = 512 << 10,
  /* Eager messages cost a copy within MPI, which is cheap while the link stays in the cache. */
  RT_MOST_EAGER_LINK_BYTES = 4 << 20
};

typedef struct {
  rt_link *link;
  int64_t posted, completed; /* Messages of the link. */
  int64_t depth, frame_bytes;
  char *frames;
  MPI_Request *requests;
} rt_lane;
_Static_assert(2 * (sizeof(rt_lane) + RD_LANE_DEPTH * sizeof(MPI_Request)) <= RD_CARRIED_LINK_BYTES,
               "the compiler counts on this");

typedef struct {
  rt_lane *items[2];
  int counts[2];
  MPI_Request *requests;
  int request_count;
} rt_lanes;

typedef struct {
  rt_carrier carrier;
  rt_links links[2];
  bool repeats_peers;  /* Whether two links of one side may have the same peer. */
  unsigned first_sent; /* The lane, modulo their number, at which a round of sends begins. */
  rt_lanes pipelined, detached;
  rt_lanes *lanes; /* Of this run. */
  int next[2];     /* On each side, the first link that no lane has taken. */
} rt_messages;

/* Both ends of the link come to the same chunk. Gives the bytes of a staged message, or 0. */
static int rt_cut_link(rt_pool *pool, rt_transfer *transfer, rt_link *link, rt_side side,
                       int64_t *frame_bytes) {
  const rt_network *network = transfer->network;
  int64_t size = rt_link_cell_bytes(link), offset;
  bool dense[2] = {rt_link_is_dense(link, RT_FROM, &offset),
                   rt_link_is_dense(link, RT_TO, &offset)};
  bool may_type = !transfer->combiners && !link->next_array && !link->leg && !transfer->trickles;
  bool goes_eagerly =
      network->sends_eagerly && link->region.cells <= RT_MOST_EAGER_LINK_BYTES / size;
  int64_t most =
      transfer->trickles || goes_eagerly ? RT_SMALL_MESSAGE_BYTES : RT_STAGED_MESSAGE_BYTES;
  *frame_bytes = 0;
  link->chunk = rt_message_cells(size, INT64_MAX);
  if (may_type && dense[RT_FROM] && dense[RT_TO] && !goes_eagerly)
    return RT_OK;
  if (may_type && network->settings.transport == RT_TRANSPORT_DATATYPE) {
    transfer->contest.best = RT_WAY_TYPED;
    return rt_link_make_types(pool, transfer, link, side, true);
  }
  link->chunk = rt_message_cells(
      size, rd_min(most, network->staging_limit / (RD_LEAST_LANES * RD_LANE_DEPTH)));
  if (!dense[side] || link->fold) {
    int64_t bytes = rd_min(link->chunk, link->region.cells) * size;
    *frame_bytes = rd_ceil_divide(bytes, RT_CACHE_LINE) * RT_CACHE_LINE;
  }
  if (side == RT_FROM && !dense[side] && rt_link_may_stream(link, link->region.cells))
    rt_transfer_admit(transfer, &transfer->contest, RT_WAY_STREAMED);
  if (!may_type || (dense[RT_FROM] && dense[RT_TO]) || !rt_link_suits_types(network, link) ||
      !rt_types_are_worth_trying(network, size, link->region.cells, link->chunk))
    return RT_OK;
  rt_transfer_admit(transfer, &transfer->contest, RT_WAY_TYPED);
  return rt_link_make_types(pool, transfer, link, side, false);
}

/* Memory for a detached link is reserved here, and untouched until it is used. */
static int rt_add_detached_lane(rt_pool *pool, rt_lanes *lanes, rt_side side, const rt_link *link,
                                int64_t frame_bytes) {
  rt_lane *lane = &lanes->items[side][lanes->counts[side]++];
  lane->depth = rd_ceil_divide(link->region.cells, link->chunk);
  lane->frame_bytes = frame_bytes;
  lane->frames = rt_pool_allocate(pool, lane->depth, frame_bytes);
  return lane->frames ? RT_OK : RT_ERROR_NO_MEMORY;
}

static int rt_take_side(rt_pool *pool, rt_transfer *transfer, rt_messages *messages, rt_side side) {
  const rt_network *network = transfer->network;
  const rt_links *all = &transfer->remote[side];
  rt_links *own = &messages->links[side];
  own->items = RT_NEW(pool, rt_link *, all->count);
  messages->detached.items[side] = RT_NEW(pool, rt_lane, network->detaches ? all->count : 0);
  if (!own->items || !messages->detached.items[side])
    return RT_ERROR_NO_MEMORY;
  int64_t largest = 0, frame_bytes;
  for (int i = 0; i < all->count; i++) {
    rt_link *link = all->items[i];
    if (link->chunk > 0)
      continue;
    RT_TRY(rt_cut_link(pool, transfer, link, side, &frame_bytes));
    if (network->detaches)
      RT_TRY(rt_add_detached_lane(pool, &messages->detached, side, link, frame_bytes));
    largest = rd_max(largest, frame_bytes);
    own->items[own->count++] = link;
    messages->repeats_peers |= link->term != own->items[0]->term;
  }
  int64_t room = rd_max(1, network->staging_limit / rd_max(1, RD_LANE_DEPTH * largest));
  int count = (int)rd_min(own->count, rd_min(room, RT_MOST_LANES));
  rt_lane *lanes = messages->pipelined.items[side] = RT_NEW(pool, rt_lane, count);
  if (!lanes)
    return RT_ERROR_NO_MEMORY;
  messages->pipelined.counts[side] = count;
  for (int i = 0; i < count; i++)
    lanes[i] = (rt_lane){.depth = RD_LANE_DEPTH, .frame_bytes = largest};
  int64_t *needed = &transfer->channel->needed_bytes[side];
  *needed = rd_max(*needed, count * RD_LANE_DEPTH * largest);
  return RT_OK;
}

static int rt_lanes_make_requests(rt_pool *pool, rt_lanes *lanes) {
  int64_t count = 0;
  for (rt_side side = RT_FROM; side <= RT_TO; side++)
    for (int i = 0; i < lanes->counts[side]; i++)
      count += lanes->items[side][i].depth;
  lanes->requests = count <= INT_MAX ? RT_NEW(pool, MPI_Request, count) : NULL;
  if (!lanes->requests)
    return RT_ERROR_NO_MEMORY;
  for (rt_side side = RT_FROM; side <= RT_TO; side++)
    for (int i = 0; i < lanes->counts[side]; i++) {
      lanes->items[side][i].requests = lanes->requests + lanes->request_count;
      lanes->request_count += (int)lanes->items[side][i].depth;
    }
  for (int i = 0; i < lanes->request_count; i++)
    lanes->requests[i] = MPI_REQUEST_NULL;
  return RT_OK;
}

/* Ranks that all send to each other start with their own successors. Others, in the same order,
 * would all start with the same receiver. */
static unsigned rt_first_sent(const rt_messages *messages, int rank) {
  int64_t excess = 0;
  for (rt_side side = RT_FROM; side <= RT_TO; side++)
    for (int i = 0; i < messages->links[side].count; i++)
      excess += (side == RT_FROM ? 1 : -1) * (int64_t)messages->links[side].items[i]->peer;
  return excess == 0 ? 0 : (unsigned)((uint64_t)rank * 0x9E3779B97F4A7C15U >> 40);
}

static int rt_messages_take(rt_pool *pool, rt_transfer *transfer) {
  bool is_needed = false;
  for (rt_side side = RT_FROM; side <= RT_TO; side++)
    for (int i = 0; i < transfer->remote[side].count; i++)
      is_needed |= transfer->remote[side].items[i]->chunk == 0;
  if (!is_needed)
    return RT_OK;
  rt_messages *messages = RT_NEW(pool, rt_messages, 1);
  if (!messages)
    return RT_ERROR_NO_MEMORY;
  rt_transfer_add_carrier(transfer, rt_message_transport(), &messages->carrier);
  RT_TRY(rt_take_side(pool, transfer, messages, RT_FROM));
  RT_TRY(rt_take_side(pool, transfer, messages, RT_TO));
  messages->first_sent = rt_first_sent(messages, transfer->network->rank);
  RT_TRY(rt_lanes_make_requests(pool, &messages->pipelined));
  return rt_lanes_make_requests(pool, &messages->detached);
}

static void rt_lane_take_link(rt_messages *messages, rt_lane *lane, rt_side side) {
  const rt_links *links = &messages->links[side];
  int *next = &messages->next[side];
  while (*next < links->count && links->items[*next]->region.cells == 0)
    ++*next;
  lane->link = *next < links->count ? links->items[(*next)++] : NULL;
  lane->posted = lane->completed = 0;
  messages->carrier.open += lane->link != NULL;
}

/* One message of a link. */
typedef struct {
  int64_t first, cells;
  const MPI_Datatype *type; /* If it has its own. */
  char *frame;              /* NULL if it is not staged. */
  int64_t offset;           /* In the tile, otherwise. */
} rt_message;

static rt_message rt_lane_message(const rt_transfer *transfer, const rt_lane *lane, rt_side side,
                                  int64_t number) {
  const rt_link *link = lane->link;
  rt_message message = {.first = number * link->chunk};
  message.cells = rd_min(link->chunk, link->region.cells - message.first);
  if (link->types && transfer->way == RT_WAY_TYPED)
    message.type = &link->types[number];
  else if (link->fold || link->next_array ||
           rt_link_stretch(link, side, message.first, &message.offset) < message.cells)
    message.frame = lane->frames + number % lane->depth * lane->frame_bytes;
  return message;
}

static bool rt_lane_has_more(const rt_lane *lane) {
  return lane->link && lane->posted * lane->link->chunk < lane->link->region.cells;
}

/* MPI matches the messages of one peer in order, so its links must not interleave. */
static bool rt_lane_may_post(const rt_messages *messages, const rt_lane *lane, rt_side side) {
  if (!rt_lane_has_more(lane) || lane->posted - lane->completed == lane->depth)
    return false;
  int64_t end = rd_min((lane->posted + 1) * lane->link->chunk, lane->link->region.cells);
  if (side == RT_FROM && rt_released_cells(messages->carrier.transfer, lane->link) < end)
    return false;
  bool may_be_early = messages->repeats_peers && lane->posted == 0;
  for (int i = 0; may_be_early && i < messages->lanes->counts[side]; i++) {
    const rt_lane *other = &messages->lanes->items[side][i];
    if (rt_lane_has_more(other) && other->link->peer == lane->link->peer &&
        other->link->term < lane->link->term)
      return false;
  }
  return true;
}

static int rt_lane_post(rt_transfer *transfer, rt_lane *lane, rt_side side) {
  const rt_link *link = lane->link;
  rt_message message = rt_lane_message(transfer, lane, side, lane->posted);
  MPI_Datatype type = message.type ? *message.type : transfer->wire->type;
  int count = message.type ? 1 : (int)(message.cells * transfer->wire->repeats);
  int tag = RT_FIRST_CHANNEL_TAG + transfer->channel->number;
  MPI_Request *request = &lane->requests[lane->posted++ % lane->depth];
  MPI_Comm comm = transfer->network->comm;
  rt_transfer_reach(transfer, link, message.first + message.cells);
  if (side == RT_TO) {
    char *buffer = message.frame ? message.frame : (char *)*transfer->to + message.offset;
    return RT_MPI(MPI_Irecv(buffer, count, type, link->peer, tag, comm, request));
  }
  if (message.frame)
    rt_link_pack(link, transfer->way, transfer->from, message.frame, message.first, message.cells);
  const char *buffer =
      message.frame ? message.frame : (const char *)*transfer->from + message.offset;
  return RT_MPI(MPI_Isend(buffer, count, type, link->peer, tag, comm, request));
}

/* Finishes the lane's oldest message, if it can. */
static bool rt_lane_complete(rt_messages *messages, rt_lane *lane, rt_side side) {
  if (lane->completed == lane->posted ||
      lane->requests[lane->completed % lane->depth] != MPI_REQUEST_NULL)
    return false;
  const rt_transfer *transfer = messages->carrier.transfer;
  rt_link *link = lane->link;
  rt_message message = rt_lane_message(transfer, lane, side, lane->completed);
  if (rt_link_ready_cells(link) < link->done + message.cells)
    return false;
  if (side == RT_TO && message.frame)
    rt_link_deliver(link, message.frame, NULL, transfer->to, message.cells);
  else
    link->done += message.cells;
  lane->completed++;
  if (link->done == link->region.cells) {
    messages->carrier.open--;
    rt_lane_take_link(messages, lane, side);
  }
  return true;
}

static int rt_messages_advance(rt_carrier *carrier, rt_side side, bool *moved) {
  rt_messages *messages = (rt_messages *)carrier;
  unsigned count = (unsigned)messages->lanes->counts[side];
  unsigned first = side == RT_FROM && !messages->repeats_peers ? messages->first_sent : 0;
  for (unsigned i = 0; i < count; i++) {
    rt_lane *lane = &messages->lanes->items[side][(first + i) % count];
    *moved |= rt_lane_complete(messages, lane, side);
    if (rt_lane_may_post(messages, lane, side)) {
      RT_TRY(rt_lane_post(carrier->transfer, lane, side));
      *moved = true;
    }
  }
  return RT_OK;
}

/* Receives go first, so that MPI need not keep an early message. */
static int rt_messages_begin(rt_carrier *carrier) {
  rt_messages *messages = (rt_messages *)carrier;
  const rt_transfer *transfer = carrier->transfer;
  messages->lanes = transfer->mode == RT_DETACHED ? &messages->detached : &messages->pipelined;
  carrier->open = 0;
  for (rt_side side = RT_FROM; side <= RT_TO; side++) {
    messages->next[side] = 0;
    for (int i = 0; i < messages->lanes->counts[side]; i++) {
      rt_lane *lane = &messages->lanes->items[side][i];
      if (transfer->mode != RT_DETACHED && lane->frame_bytes > 0)
        lane->frames = transfer->channel->staging[side] + i * lane->depth * lane->frame_bytes;
      rt_lane_take_link(messages, lane, side);
    }
  }
  bool moved = false;
  return rt_messages_advance(carrier, RT_TO, &moved);
}

static int rt_messages_poll(rt_carrier *carrier, bool waits, bool *moved) {
  const rt_lanes *lanes = ((rt_messages *)carrier)->lanes;
  int count = lanes->request_count, index = MPI_UNDEFINED, found;
  RT_TRY(RT_MPI(waits ? MPI_Waitany(count, lanes->requests, &index, MPI_STATUS_IGNORE)
                      : MPI_Testany(count, lanes->requests, &index, &found, MPI_STATUS_IGNORE)));
  *moved |= index != MPI_UNDEFINED;
  return RT_OK;
}

RT_API const rt_transport *rt_message_transport(void) {
  static const rt_transport transport = {
      NULL, rt_messages_take, rt_messages_begin, rt_messages_advance, rt_messages_poll, true};
  return &transport;
}

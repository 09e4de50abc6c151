/* A lane carries one link at a time, with two messages in flight: one travels while the other is
 * packed or unpacked. Cells that lie in a tile just as they are packed are not staged. */
#include "runtime/transport/mpi/messages.h"

#include "runtime/transport/mpi/link_types.h"
#include "support/checked.h"

enum {
  RT_LANE_DEPTH = 2,
  RT_LEAST_LANES = 2,
  RT_MOST_LANES = 512,
  RT_STAGED_MESSAGE_BYTES = 1 << 20,
  RT_DATA_TAG = 1
};

struct rt_lane {
  rt_link *link;
  int64_t posted, completed; /* Messages of the link. */
  char *slots;
  MPI_Request *requests;
};

/* Both ends of the link come to the same chunk. */
static int rt_cut_link(rt_context *context, const rt_task *task, rt_transfer *transfer,
                       rt_link *link, rt_side side) {
  int64_t size = link->region.element_size, offset;
  bool dense[2] = {rt_link_is_dense(link, RT_FROM, &offset),
                   rt_link_is_dense(link, RT_TO, &offset)};
  link->chunk = rt_message_cells(size, INT64_MAX);
  if (!transfer->fold && dense[RT_FROM] && dense[RT_TO])
    return RT_OK;
  if (!transfer->fold && context->transport == RT_TRANSPORT_DATATYPE) {
    transfer->contest.best = RT_WAY_TYPED;
    return rt_link_make_types(context, task, link, side);
  }
  link->chunk =
      rt_message_cells(size, rd_min(RT_STAGED_MESSAGE_BYTES,
                                    context->staging_limit / (RT_LEAST_LANES * RT_LANE_DEPTH)));
  if (!dense[side] || link->previous) {
    int64_t bytes = rd_min(link->chunk, link->region.cells) * size;
    transfer->slot_bytes[side] =
        rd_max(transfer->slot_bytes[side], rd_ceil_divide(bytes, RT_CACHE_LINE) * RT_CACHE_LINE);
  }
  if (side == RT_FROM && !dense[side] && rt_link_may_stream(link, link->region.cells))
    rt_contest_admit(&transfer->contest, RT_WAY_STREAMED);
  if (transfer->fold || !rt_link_suits_types(context, task, link) ||
      !rt_types_are_worth_trying(context, task, link->region.cells, link->chunk))
    return RT_OK;
  rt_contest_admit(&transfer->contest, RT_WAY_TYPED);
  return rt_link_make_types(context, task, link, side);
}

RT_API int rt_messages_prepare(rt_context *context, const rt_task *task, rt_transfer *transfer) {
  for (rt_side side = RT_FROM; side <= RT_TO; side++) {
    const rt_links *links = &transfer->remote[side];
    int64_t lanes = 0;
    transfer->slot_bytes[side] = RT_CACHE_LINE;
    for (int i = 0; i < links->count; i++) {
      if (links->items[i]->ring)
        continue;
      RT_TRY(rt_cut_link(context, task, transfer, links->items[i], side));
      lanes++;
    }
    int64_t lane_bytes = RT_LANE_DEPTH * transfer->slot_bytes[side];
    int64_t room = rd_max(1, context->staging_limit / rd_max(1, lane_bytes));
    lanes = rd_min(lanes, rd_min(room, RT_MOST_LANES));
    transfer->lane_count[side] = (int)lanes;
    context->staging_bytes[side] = rd_max(context->staging_bytes[side], lanes * lane_bytes);
  }
  int lane_count = transfer->lane_count[RT_FROM] + transfer->lane_count[RT_TO];
  context->lane_count = (int)rd_max(context->lane_count, lane_count);
  return RT_OK;
}

RT_API int rt_messages_allocate(rt_context *context) {
  rt_pool *pool = &context->pool;
  int request_count = RT_LANE_DEPTH * context->lane_count;
  for (rt_side side = RT_FROM; side <= RT_TO; side++)
    context->staging[side] =
        RT_NEW(pool, char, rd_max(RT_CACHE_LINE, context->staging_bytes[side]));
  context->lanes = RT_NEW(pool, rt_lane, context->lane_count);
  context->requests = RT_NEW(pool, MPI_Request, request_count);
  if (!context->staging[RT_FROM] || !context->staging[RT_TO] || !context->lanes ||
      !context->requests)
    return RT_ERROR_NO_MEMORY;
  for (int i = 0; i < request_count; i++)
    context->requests[i] = MPI_REQUEST_NULL;
  return RT_OK;
}

static rt_lane *rt_lanes_of(const rt_messages *messages, rt_side side) {
  return messages->context->lanes + (side == RT_TO ? messages->transfer->lane_count[RT_FROM] : 0);
}

static void rt_lane_take_link(rt_messages *messages, rt_lane *lane, rt_side side) {
  const rt_links *links = &messages->transfer->remote[side];
  int *next = &messages->next[side];
  while (*next < links->count && links->items[*next]->ring)
    ++*next;
  lane->link = *next < links->count ? links->items[(*next)++] : NULL;
  lane->posted = lane->completed = 0;
  messages->busy += lane->link != NULL;
}

RT_API void rt_messages_begin(rt_messages *messages, rt_context *context, rt_transfer *transfer) {
  *messages = (rt_messages){.context = context, .transfer = transfer};
  for (rt_side side = RT_FROM; side <= RT_TO; side++)
    for (int i = 0; i < transfer->lane_count[side]; i++) {
      rt_lane *lane = &rt_lanes_of(messages, side)[i];
      lane->slots = context->staging[side] + i * RT_LANE_DEPTH * transfer->slot_bytes[side];
      lane->requests = context->requests + (lane - context->lanes) * RT_LANE_DEPTH;
      rt_lane_take_link(messages, lane, side);
    }
}

/* One message of a link. */
typedef struct {
  int64_t first, cells;
  const MPI_Datatype *type; /* If it has its own. */
  char *slot;               /* NULL if it is not staged. */
  int64_t offset;           /* In the tile, otherwise. */
} rt_message;

static rt_message rt_lane_message(const rt_transfer *transfer, const rt_lane *lane, rt_side side,
                                  int64_t number) {
  const rt_link *link = lane->link;
  rt_message message = {.first = number * link->chunk};
  message.cells = rd_min(link->chunk, link->region.cells - message.first);
  if (link->types && transfer->way == RT_WAY_TYPED)
    message.type = &link->types[number];
  else if (link->previous ||
           rt_copy_stretch(link->copy, side, message.first, &message.offset) < message.cells)
    message.slot = lane->slots + number % RT_LANE_DEPTH * transfer->slot_bytes[side];
  return message;
}

static int rt_lane_post(const rt_messages *messages, rt_lane *lane, rt_side side) {
  rt_transfer *transfer = messages->transfer;
  const rt_link *link = lane->link;
  rt_message message = rt_lane_message(transfer, lane, side, lane->posted);
  MPI_Datatype type = message.type ? *message.type : transfer->wire->type;
  int count = message.type ? 1 : (int)(message.cells * transfer->wire->repeats);
  MPI_Request *request = &lane->requests[lane->posted++ % RT_LANE_DEPTH];
  MPI_Comm comm = messages->context->comm;
  rt_transfer_reach(transfer, link, message.first + message.cells);
  if (side == RT_TO) {
    char *buffer = message.slot ? message.slot : transfer->to + message.offset;
    return RT_MPI(MPI_Irecv(buffer, count, type, link->peer, RT_DATA_TAG, comm, request));
  }
  if (message.slot)
    rt_link_pack(link, transfer->way, transfer->from, message.slot, message.first, message.cells);
  const char *buffer = message.slot ? message.slot : transfer->from + message.offset;
  return RT_MPI(MPI_Isend(buffer, count, type, link->peer, RT_DATA_TAG, comm, request));
}

/* Finishes the lane's oldest message, if it can. */
static bool rt_lane_complete(rt_messages *messages, rt_lane *lane, rt_side side) {
  if (lane->completed == lane->posted ||
      lane->requests[lane->completed % RT_LANE_DEPTH] != MPI_REQUEST_NULL)
    return false;
  rt_link *link = lane->link;
  rt_message message = rt_lane_message(messages->transfer, lane, side, lane->completed);
  if (!rt_link_is_ready(link, message.cells))
    return false;
  if (side == RT_TO && message.slot)
    rt_link_deliver(messages->transfer, link, message.slot, NULL, message.cells);
  else
    link->done += message.cells;
  lane->completed++;
  if (link->done == link->region.cells) {
    messages->busy--;
    rt_lane_take_link(messages, lane, side);
  }
  return true;
}

RT_API int rt_messages_advance(rt_messages *messages, rt_side side, bool *moved) {
  rt_lane *lanes = rt_lanes_of(messages, side);
  for (int i = 0; i < messages->transfer->lane_count[side]; i++) {
    rt_lane *lane = &lanes[i];
    if (rt_lane_complete(messages, lane, side))
      *moved = true;
    if (lane->link && lane->posted - lane->completed < RT_LANE_DEPTH &&
        lane->posted * lane->link->chunk < lane->link->region.cells) {
      RT_TRY(rt_lane_post(messages, lane, side));
      *moved = true;
    }
  }
  return RT_OK;
}

RT_API int rt_messages_poll(rt_messages *messages, bool wait) {
  const rt_context *context = messages->context;
  const int *lanes = messages->transfer->lane_count;
  int count = RT_LANE_DEPTH * (lanes[RT_FROM] + lanes[RT_TO]), index, found;
  if (wait)
    return RT_MPI(MPI_Waitany(count, context->requests, &index, MPI_STATUS_IGNORE));
  return RT_MPI(MPI_Testany(count, context->requests, &index, &found, MPI_STATUS_IGNORE));
}

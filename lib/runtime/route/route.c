/* A link's region is a product of one-dimensional overlaps, so each of those is found once. */
#include "runtime/route/route.h"

#include "runtime/route/overlap.h"
#include "support/checked.h"

/* To weigh the takers of every block, a rank tests up to this many pairs of a source block and a
 * destination. On larger meshes the replicas take turns. */
enum { RT_MOST_WEIGHED_PAIRS = 1 << 16 };

/* With this many for each replica, taking turns is even enough. */
enum { RT_MANY_TAKERS = 8 };

/* Along one dimension, a block of the other side that a tile meets. */
typedef struct {
  int64_t offset; /* What the block adds to a position. */
  rt_span span;
} rt_share;

/* The other side's blocks that a tile meets: `count` combinations of one share a dimension. */
typedef struct {
  int64_t count;
  int64_t share_counts[REDIST_MAX_DIMS];
  rt_share *shares[REDIST_MAX_DIMS];
} rt_meetings;

/* A rank that lacks cells of a source block. */
typedef struct {
  int rank, sender;
  int64_t meeting, cells;
} rt_taker;

/* Gives the tile's bytes. */
static int64_t rt_tile_pitches(const rt_routing *routing, rt_side side, int rank,
                               int64_t *pitches) {
  const rt_placement *placement = &routing->sides[side];
  const int *order = side == RT_TO ? routing->order : NULL;
  int64_t position = rt_position_of(placement, rank), bytes = routing->task->element->size;
  if (position < 0)
    return 0;
  for (int i = placement->layout->dim_count - 1; i >= 0; i--) {
    int dim = order ? order[i] : i;
    pitches[dim] = bytes;
    int64_t block = rd_digits_value(&placement->blocks[dim], position);
    bytes *= routing->view ? routing->view->extent(routing->view, side, dim, block)
                           : redist_block_extent(placement->layout, dim, block);
  }
  return bytes;
}

/* The pieces go in `keep`, or are only counted if that is NULL; the tables go in `scratch`. */
static int rt_meet(const rt_routing *routing, rt_pool *scratch, rt_pool *keep, rt_side side,
                   int64_t position, rt_meetings *meetings) {
  const rt_placement *sides = routing->sides;
  const redist_layout *layouts[2] = {routing->from, routing->to};
  rt_side other = side == RT_FROM ? RT_TO : RT_FROM;
  meetings->count = position >= 0;
  for (int d = 0; d < layouts[side]->dim_count && meetings->count > 0; d++) {
    const rd_digits *number = &sides[other].blocks[d];
    rt_share *shares = RT_NEW(scratch, rt_share, rd_digits_product(number));
    if (!shares)
      return RT_ERROR_NO_MEMORY;
    int64_t blocks[2], count = 0;
    blocks[side] = rd_digits_value(&sides[side].blocks[d], position);
    for (blocks[other] = 0; blocks[other] < rd_digits_product(number); blocks[other]++) {
      RT_TRY(rt_overlap(keep, layouts, routing->view, d, blocks, &shares[count].span));
      if (shares[count].span.cells > 0)
        shares[count++].offset = rd_digits_offset(number, blocks[other]);
    }
    meetings->shares[d] = shares;
    meetings->share_counts[d] = count;
    meetings->count *= count;
  }
  return RT_OK;
}

/* Gives what a meeting's blocks add to a position. `spans` may be NULL. */
static int64_t rt_meeting_at(const rt_meetings *meetings, int dim_count, int64_t meeting,
                             rt_span *spans, int64_t *cells) {
  int64_t offset = 0;
  *cells = 1;
  for (int d = dim_count - 1; d >= 0; d--) {
    const rt_share *share = &meetings->shares[d][meeting % meetings->share_counts[d]];
    meeting /= meetings->share_counts[d];
    offset += share->offset;
    *cells *= share->span.cells;
    if (spans)
      spans[d] = share->span;
  }
  return offset;
}

static bool rt_suits_turns(const rt_placement *from, const rt_placement *to) {
  /* Ranks that differ only as replicas, or in dimensions that the source does not split, take from
   * the same blocks. */
  int64_t alike = rd_digits_product(&to->replica), source_blocks = rd_digits_product(&from->term);
  for (int d = 0; d < to->layout->dim_count; d++) {
    alike *= from->blocks[d].count == 0 ? rd_digits_product(&to->blocks[d]) : 1;
    source_blocks *= rd_digits_product(&from->blocks[d]);
  }
  return alike >= RT_MANY_TAKERS * rd_digits_product(&from->replica) ||
         source_blocks * redist_mesh_size(to->layout->mesh) > RT_MOST_WEIGHED_PAIRS;
}

/* Numbers the ranks that take from one source block nearly one after another. Along a dimension
 * their blocks are neighbours, or evenly spaced. */
static int64_t rt_number_among_takers(const rt_routing *routing, int rank) {
  const rt_placement *from = &routing->sides[RT_FROM], *to = &routing->sides[RT_TO];
  int64_t position = rt_position_of(to, rank), number = rd_digits_value(&to->replica, position);
  int64_t count = rd_digits_product(&to->replica);
  for (int d = 0; d < to->layout->dim_count; d++) {
    int64_t met = rd_digits_product(&to->blocks[d]);
    if (redist_dim_is_contiguous(&from->layout->dims[d]) &&
        redist_dim_is_contiguous(&to->layout->dims[d]))
      met = rd_ceil_divide(met, rd_digits_product(&from->blocks[d]));
    number += count * (rd_digits_value(&to->blocks[d], position) % met);
    count *= met;
  }
  return number;
}

/* The sender of a block to a rank, or -1 if that depends on who else takes from the block. */
static int rt_obvious_sender(const rt_routing *routing, int64_t origin, int rank) {
  const rt_placement *from = &routing->sides[RT_FROM];
  if (from->replica.count == 0)
    return redist_mesh_rank(from->layout->mesh, origin);
  int64_t position = rt_position_of(from, rank);
  int64_t own_origin = position < 0 ? -1 : rt_origin_of(from, position);
  if (position >= 0 && (own_origin == origin || routing->senders == RT_ALIGNED))
    return redist_mesh_rank(from->layout->mesh, origin + position - own_origin);
  if (!routing->takes_turns)
    return -1;
  int64_t replica =
      rt_turn(rt_number_among_takers(routing, rank), rd_digits_product(&from->replica));
  int64_t offset = rd_digits_offset(&from->replica, replica);
  return redist_mesh_rank(from->layout->mesh, origin + offset);
}

/* Lays the open takers' cells end to end and gives each replica an equal stretch of them. */
static void rt_spread(const rt_placement *from, int64_t origin, rt_taker *takers, int64_t count) {
  double total = 0, before = 0;
  for (int64_t i = 0; i < count; i++)
    total += takers[i].sender < 0 ? (double)takers[i].cells : 0;
  for (int64_t i = 0; i < count; i++) {
    if (takers[i].sender >= 0)
      continue;
    double middle = (before + (double)takers[i].cells / 2) / total;
    int64_t replica = (int64_t)(middle * (double)rd_digits_product(&from->replica));
    int64_t offset =
        rd_digits_offset(&from->replica, rd_min(replica, rd_digits_product(&from->replica) - 1));
    takers[i].sender = redist_mesh_rank(from->layout->mesh, origin + offset);
    before += (double)takers[i].cells;
  }
}

/* Lists all who take from a source block, with their senders. NULL if out of memory. */
static rt_taker *rt_list_takers(const rt_routing *routing, rt_pool *scratch, int64_t origin,
                                const rt_meetings *meetings, int64_t *count) {
  const rt_placement *to = &routing->sides[RT_TO];
  *count = meetings->count * rd_digits_product(&to->replica);
  rt_taker *takers = RT_NEW(scratch, rt_taker, *count);
  if (!takers)
    return NULL;
  int64_t kept =
      rd_digits_offset(&to->kept, rd_digits_value(&routing->sides[RT_FROM].kept, origin));
  for (int64_t i = 0; i < *count; i++) {
    rt_taker *taker = &takers[i];
    taker->meeting = i % meetings->count;
    int64_t position =
        kept + rd_digits_offset(&to->replica, i / meetings->count) +
        rt_meeting_at(meetings, to->layout->dim_count, taker->meeting, NULL, &taker->cells);
    taker->rank = redist_mesh_rank(to->layout->mesh, position);
    taker->sender = rt_obvious_sender(routing, origin, taker->rank);
  }
  rt_spread(&routing->sides[RT_FROM], origin, takers, *count);
  return takers;
}

RT_API int rt_sender_to(const rt_routing *routing, int64_t origin, int rank) {
  int sender = rt_obvious_sender(routing, origin, rank);
  if (sender >= 0)
    return sender;
  rt_pool scratch = {0};
  rt_meetings meetings;
  int64_t count = 0;
  const rt_taker *takers = rt_meet(routing, &scratch, NULL, RT_FROM, origin, &meetings) == RT_OK
                               ? rt_list_takers(routing, &scratch, origin, &meetings, &count)
                               : NULL;
  for (int64_t i = 0; takers && i < count; i++)
    if (takers[i].rank == rank)
      sender = takers[i].sender;
  rt_pool_release(&scratch);
  return sender;
}

/* NULL if out of memory. */
static rt_link *rt_add_link(const rt_routing *routing, const rt_meetings *meetings, int64_t meeting,
                            int sender, int receiver) {
  rt_pool *pool = routing->pool;
  rt_region region = {.dim_count = routing->to->dim_count,
                      .element_size = routing->task->element->size};
  rt_span *spans = RT_NEW(pool, rt_span, region.dim_count);
  if (!spans)
    return NULL;
  region.spans = spans;
  rt_meeting_at(meetings, region.dim_count, meeting, spans, &region.cells);
  int64_t pitches[2][REDIST_MAX_DIMS] = {{0}};
  rt_tile_pitches(routing, RT_FROM, sender, pitches[RT_FROM]);
  int64_t result_bytes = rt_tile_pitches(routing, RT_TO, receiver, pitches[RT_TO]);
  for (int d = 0; d < region.dim_count; d++) {
    spans[d].pitch[RT_FROM] = pitches[RT_FROM][d];
    spans[d].pitch[RT_TO] = pitches[RT_TO][d];
  }
  unsigned hints = routing->sides[RT_FROM].term.count == 0 ? rt_copy_hints(result_bytes) : 0;
  rt_link *link = rt_link_create(pool, &region, hints);
  if (link)
    rt_transfer_add(routing->task->phases[0], link, routing->rank, sender, receiver);
  return link;
}

static int rt_add_sends(const rt_routing *routing, int64_t origin, const rt_meetings *meetings,
                        const rt_taker *takers, int64_t count) {
  int rank = routing->rank;
  for (int64_t i = 0; i < count; i++) {
    if (takers[i].sender != rank || takers[i].rank == rank)
      continue;
    rt_link *link = rt_add_link(routing, meetings, takers[i].meeting, rank, takers[i].rank);
    if (!link)
      return RT_ERROR_NO_MEMORY;
    link->term = rd_digits_value(&routing->sides[RT_FROM].term, origin);
  }
  return RT_OK;
}

static int rt_add_receives(const rt_routing *routing, int64_t position,
                           const rt_meetings *meetings) {
  const rt_placement *from = &routing->sides[RT_FROM];
  for (int64_t meeting = 0; meeting < meetings->count; meeting++) {
    int64_t cells, origin = rt_meeting_at(meetings, from->layout->dim_count, meeting, NULL, &cells);
    origin += rd_digits_offset(&from->kept, rd_digits_value(&routing->sides[RT_TO].kept, position));
    const rt_link *previous = NULL;
    for (int64_t term = 0; term < rd_digits_product(&from->term); term++) {
      int sender =
          rt_sender_to(routing, origin + rd_digits_offset(&from->term, term), routing->rank);
      rt_link *link =
          sender < 0 ? NULL : rt_add_link(routing, meetings, meeting, sender, routing->rank);
      if (!link)
        return RT_ERROR_NO_MEMORY;
      link->term = term;
      link->previous = previous;
      previous = link;
    }
  }
  return RT_OK;
}

RT_API int rt_route_place(rt_routing *routing) {
  RT_TRY(rt_place(routing->scratch, routing->from, routing->to, routing->sides));
  int64_t pitches[REDIST_MAX_DIMS] = {0};
  routing->bytes = rt_tile_pitches(routing, RT_TO, routing->rank, pitches);
  return rt_edges_find(routing->pool, routing->to, routing->rank, pitches, routing->bytes,
                       &routing->task->edges);
}

RT_API int rt_route_links(rt_routing *routing, rt_senders senders) {
  /* Then aligned senders are evenly spread already, and cheaper to find. */
  routing->senders = rt_keeps_replicas(routing->sides) ? RT_ALIGNED : senders;
  routing->takes_turns = rt_suits_turns(&routing->sides[RT_FROM], &routing->sides[RT_TO]);
  int64_t positions[2], taker_count = 0;
  rt_meetings meetings[2];
  for (rt_side side = RT_FROM; side <= RT_TO; side++) {
    positions[side] = rt_position_of(&routing->sides[side], routing->rank);
    RT_TRY(
        rt_meet(routing, routing->scratch, routing->pool, side, positions[side], &meetings[side]));
  }
  int64_t origin = rt_origin_of(&routing->sides[RT_FROM], rd_max(0, positions[RT_FROM]));
  const rt_taker *takers =
      rt_list_takers(routing, routing->scratch, origin, &meetings[RT_FROM], &taker_count);
  int64_t most[2] = {taker_count,
                     meetings[RT_TO].count * rd_digits_product(&routing->sides[RT_FROM].term)};
  routing->task->phases[0] = rt_transfer_create(routing->pool, most, 1);
  if (!takers || !routing->task->phases[0])
    return RT_ERROR_NO_MEMORY;
  routing->task->phase_count = 1;
  RT_TRY(rt_add_sends(routing, origin, &meetings[RT_FROM], takers, taker_count));
  return rt_add_receives(routing, positions[RT_TO], &meetings[RT_TO]);
}

RT_API int rt_route_step(rt_routing *routing, rt_senders senders) {
  RT_TRY(rt_route_place(routing));
  if (routing->sides[RT_FROM].term.count > 0)
    return RT_ERROR_ARGUMENT;
  return rt_route_links(routing, senders);
}

RT_API rt_transfer *rt_add_phase(rt_routing *routing, int64_t most, int64_t most_local) {
  rt_task *task = routing->task;
  rt_transfer *transfer =
      rt_transfer_create(routing->pool, (const int64_t[]){most, most}, most_local);
  if (transfer) {
    transfer->memories[RT_FROM] = task->phase_count == 0 ? RT_SOURCE : RT_RESULT;
    task->phases[task->phase_count++] = transfer;
  }
  return transfer;
}

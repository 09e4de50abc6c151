/* Measures a change: in closed form for even layouts with common atoms, else rank by rank. */
#include "plan/traffic.h"

#include "layout/compare.h"
#include "plan/overlap.h"
#include "plan/stacks.h"
#include "support/checked.h"
#include "support/tables.h"

/* The runtime lists that many stretches of a cyclic split. Beyond that it repeats their period, or
 * describes each of the longer stretches by a few pieces. */
enum { MOST_PERIODS = 2 * RD_MOST_BATCHES, PIECES_A_STRETCH = 3 };

static int64_t copies(const redist_layout *layout) {
  int64_t count = redist_mesh_size(layout->mesh);
  for (int d = 0; d < layout->dim_count; d++)
    count /= redist_block_count(layout, d);
  for (int i = 0; i < layout->partial_count; i++)
    count /= redist_part_size(layout->mesh, layout->partials[i].part);
  return count;
}

/* A source tile's count, times the results that want it, over the replicas that can send it. */
static int64_t share(const rd_traffic *traffic, int64_t count) {
  int64_t total = rd_capped_product(count, traffic->to_copies);
  return traffic->from_copies == 1 ? total : rd_ceil_divide(total, traffic->from_copies);
}

/* The most blocks of `from` equal blocks that one of `to` equal blocks meets. */
static int64_t even_partners(int64_t from, int64_t to) {
  int64_t common = rd_gcd(from, to);
  return rd_ceil_divide(from / common + to / common - 1, to / common);
}

static bool is_even_and_filled(const redist_layout *layout) {
  for (int d = 0; d < layout->dim_count; d++)
    if (layout->dims[d].extent == 0 || !rd_dim_is_even(layout, d))
      return false;
  return true;
}

static void measure_even(rd_traffic *traffic, const redist_layout *from, const redist_layout *to,
                         const rd_digits *atoms) {
  int64_t kept = 1, senders = 1;
  uint32_t from_parts = 0, to_parts = 0;
  traffic->from_tile = traffic->to_tile = 1;
  for (int d = 0; d < from->dim_count; d++) {
    rd_stack old = rd_stack_of_dim(atoms, from, d), new = rd_stack_of_dim(atoms, to, d);
    int64_t old_count = redist_block_count(from, d), new_count = redist_block_count(to, d);
    int64_t extent = from->dims[d].extent;
    int common = rd_stack_common(&old, &new);
    traffic->from_tile *= extent / old_count;
    traffic->to_tile *= extent / new_count;
    traffic->refines &= new_count % old_count == 0;
    traffic->coarsens &= old_count % new_count == 0;
    traffic->nested &= common == old.depth || common == new.depth;
    kept *= extent / rd_max(old_count, new_count);
    senders *= even_partners(old_count, new_count);
    from_parts |= rd_stack_mask(&old, old.depth);
    to_parts |= rd_stack_mask(&new, new.depth);
    for (int i = common; i < old.depth; i++)
      rd_digits_push(i < new.depth ? &traffic->shifted : &traffic->varying,
                     atoms->items[old.items[i]]);
  }
  if (!traffic->nested)
    kept = 0;
  traffic->received = traffic->sent = traffic->to_tile - kept;
  traffic->messages = senders - (kept > 0);
  traffic->keeps_result = kept == traffic->to_tile;
  traffic->keeps_source = kept == traffic->from_tile;
  traffic->same_parts = from_parts == to_parts;
}

const int32_t *rd_positions(redist_arena *arena, const redist_mesh *mesh, int rank_count) {
  int32_t *positions = RD_NEW(arena, int32_t, rank_count);
  for (int rank = 0; rank < rank_count; rank++)
    positions[rank] = -1;
  int64_t size = redist_mesh_size(mesh);
  for (int32_t position = 0; position < size; position++)
    positions[redist_mesh_rank(mesh, position)] = position;
  return positions;
}

typedef struct {
  rd_overlap overlap;
  rd_digits from, to;
  int64_t old, new, shared; /* For the last rank, whose blocks the next one often has too. */
} dimension;

static void measure_rank(rd_traffic *traffic, dimension *dims, int dim_count, int64_t from_position,
                         int64_t to_position) {
  int64_t owned = from_position >= 0, wanted = to_position >= 0, kept = owned && wanted;
  int64_t receivers = owned, senders = wanted;
  for (dimension *dim = dims; dim < dims + dim_count; dim++) {
    const rd_blocks *have = &dim->overlap.owned, *want = &dim->overlap.wanted;
    int64_t old = rd_digits_value(&dim->from, rd_max(from_position, 0));
    int64_t new = rd_digits_value(&dim->to, rd_max(to_position, 0));
    if (old != dim->old || new != dim->new)
      dim->shared = rd_overlap_cells(&dim->overlap, dim->old = old, dim->new = new);
    owned *= have->cells[old];
    wanted *= want->cells[new];
    kept *= dim->shared;
    receivers *= have->partners[old];
    senders *= want->partners[new];
    traffic->nested &= dim->shared == rd_min(have->cells[old], want->cells[new]);
  }
  traffic->same_ranks &= from_position >= 0 && to_position >= 0;
  traffic->refines &= senders <= 1;
  traffic->coarsens &= receivers <= 1;
  traffic->keeps_result &= owned == 0 || kept == wanted;
  traffic->keeps_source &= wanted == 0 || kept == owned;
  traffic->received = rd_max(traffic->received, wanted - kept);
  traffic->sent = rd_max(traffic->sent, share(traffic, owned) - kept);
  traffic->messages =
      rd_max(traffic->messages, rd_max(senders, share(traffic, receivers)) - (kept > 0));
}

static int64_t stretch_length(const redist_dim *dim) {
  if (redist_dim_is_contiguous(dim))
    return INT64_MAX;
  return dim->split == REDIST_SPLIT_CYCLIC ? dim->cycle : 1;
}

static int64_t most_stretches(const rd_blocks *blocks, int64_t length) {
  int64_t most = 0;
  for (int64_t b = 0; b < blocks->block_count; b++)
    most = rd_max(most, 2 * (blocks->cells[b] / length) / rd_max(blocks->partners[b], 1));
  return most;
}

static int64_t count_stretches(const rd_overlap *overlap, const redist_dim *from,
                               const redist_dim *to) {
  int64_t length = rd_min(stretch_length(from), stretch_length(to));
  int64_t count =
      rd_max(most_stretches(&overlap->owned, length), most_stretches(&overlap->wanted, length));
  if (from->split == REDIST_SPLIT_INDICES || to->split == REDIST_SPLIT_INDICES)
    return count;
  int64_t pieces = 0;
  if (from->split == REDIST_SPLIT_CYCLIC && to->split == REDIST_SPLIT_CYCLIC) {
    int64_t coarse = rd_max(from->cycle, to->cycle);
    int64_t blocks = (from->cycle == coarse ? overlap->owned : overlap->wanted).block_count;
    pieces = rd_min(rd_capped_product(coarse / rd_gcd(from->cycle, to->cycle), MOST_PERIODS),
                    PIECES_A_STRETCH * (from->extent / coarse / blocks + 1));
  }
  return rd_min(count, rd_max(RD_MOST_SORTED_STRETCHES, pieces));
}

static void measure_ranks(redist_arena *arena, rd_traffic *traffic, const redist_layout *from,
                          const redist_layout *to) {
  int rank_count = (int)rd_max(redist_mesh_span(from->mesh), redist_mesh_span(to->mesh));
  const int32_t *from_positions = rd_positions(arena, from->mesh, rank_count);
  const int32_t *to_positions = rd_positions(arena, to->mesh, rank_count);
  dimension *dims = RD_NEW(arena, dimension, from->dim_count);
  for (int d = 0; d < from->dim_count; d++) {
    dims[d] = (dimension){rd_overlap_of(arena, from, to, d), rd_digits_of_dim(from, d),
                          rd_digits_of_dim(to, d), .old = -1};
    traffic->stretches += count_stretches(&dims[d].overlap, &from->dims[d], &to->dims[d]);
  }
  traffic->keeps_result = traffic->keeps_source = true;
  for (int rank = 0; rank < rank_count; rank++)
    if (from_positions[rank] >= 0 || to_positions[rank] >= 0)
      measure_rank(traffic, dims, from->dim_count, from_positions[rank], to_positions[rank]);
  if (traffic->received == 0)
    traffic->sent = traffic->messages = 0;
  traffic->from_tile = rd_largest_tile(from);
  traffic->to_tile = rd_largest_tile(to);
  traffic->nested &= traffic->same_ranks;
  traffic->same_parts = traffic->same_ranks && traffic->from_copies == 1 && traffic->to_copies == 1;
  rd_digits_push(&traffic->varying, (rd_digit){1, rank_count});
}

rd_traffic rd_traffic_between(redist_arena *arena, const redist_layout *from,
                              const redist_layout *to) {
  rd_traffic traffic = {.from_copies = copies(from),
                        .to_copies = copies(to),
                        .same_ranks = true,
                        .refines = true,
                        .coarsens = true,
                        .nested = true};
  rd_digits atoms;
  if (is_even_and_filled(from) && is_even_and_filled(to) && rd_common_atoms(from, to, &atoms)) {
    measure_even(&traffic, from, to, &atoms);
  } else {
    rd_mark mark = rd_arena_mark(arena);
    measure_ranks(arena, &traffic, from, to);
    rd_arena_release(arena, mark);
  }
  return traffic;
}

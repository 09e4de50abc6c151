/* Sorts the parts of a mesh's axes by what a step uses them for. */
#include "runtime/route/placement.h"

#include <string.h>

static int rt_place_blocks(rt_pool *pool, const redist_layout *layout, rt_placement *placement) {
  const redist_mesh *mesh = layout->mesh;
  *placement = (rt_placement){.layout = layout,
                              .replica = rd_digits_joined(rd_digits_unused(layout)),
                              .rank_count = redist_mesh_span(mesh)};
  placement->blocks = RT_NEW(pool, rd_digits, layout->dim_count);
  placement->positions = mesh->devices ? RT_NEW(pool, int, placement->rank_count) : NULL;
  if (!placement->blocks || (mesh->devices && !placement->positions))
    return RT_ERROR_NO_MEMORY;
  for (int d = 0; d < layout->dim_count; d++)
    placement->blocks[d] = rd_digits_joined(rd_digits_of_dim(layout, d));
  if (mesh->devices) {
    memset(placement->positions, -1, (size_t)placement->rank_count * sizeof(int));
    for (int position = (int)redist_mesh_size(mesh) - 1; position >= 0; position--)
      placement->positions[mesh->devices[position]] = position;
  }
  return RT_OK;
}

/* The step resolves as many leading reductions as leave what the destination keeps pending. */
static int rt_place_partials(rt_placement *from, rt_placement *to) {
  const redist_layout *source = from->layout;
  to->kept = rd_digits_joined(rd_digits_of_partials(to->layout, 0, to->layout->partial_count));
  for (int resolved = 0;; resolved++) {
    from->term = rd_digits_joined(rd_digits_of_partials(source, 0, resolved));
    from->kept =
        rd_digits_joined(rd_digits_of_partials(source, resolved, source->partial_count - resolved));
    int64_t excess = rd_digits_product(&from->kept) - rd_digits_product(&to->kept);
    if (excess <= 0)
      return excess == 0 ? RT_OK : RT_ERROR_ARGUMENT;
    const redist_partial *next = &source->partials[resolved];
    if (redist_part_size(source->mesh, next->part) == 1)
      continue;
    if (from->term.count > 0 && from->reduction != next->reduction)
      return RT_ERROR_ARGUMENT;
    from->reduction = next->reduction;
  }
}

RT_API int rt_place(rt_pool *pool, const redist_layout *from, const redist_layout *to,
                    rt_placement sides[2]) {
  if (from->dim_count != to->dim_count)
    return RT_ERROR_ARGUMENT;
  for (int d = 0; d < from->dim_count; d++)
    if (from->dims[d].extent != to->dims[d].extent || from->dims[d].window.stride != 0)
      return RT_ERROR_ARGUMENT;
  RT_TRY(rt_place_blocks(pool, from, &sides[0]));
  RT_TRY(rt_place_blocks(pool, to, &sides[1]));
  return rt_place_partials(&sides[0], &sides[1]);
}

RT_API int64_t rt_position_of(const rt_placement *placement, int rank) {
  if (rank >= placement->rank_count)
    return -1;
  return placement->positions ? placement->positions[rank] : rank;
}

RT_API int64_t rt_origin_of(const rt_placement *placement, int64_t position) {
  const rd_digits *replica = &placement->replica;
  return position - rd_digits_offset(replica, rd_digits_value(replica, position));
}

RT_API int rt_term_holder(const rt_placement *placement, int64_t position, int64_t term) {
  position -= rd_digits_offset(&placement->term, rd_digits_value(&placement->term, position));
  return redist_mesh_rank(placement->layout->mesh,
                          position + rd_digits_offset(&placement->term, term));
}

RT_API int64_t rt_turn(int64_t taker, int64_t replicas) {
  int64_t digit_sum = 0;
  for (; taker > 0 && replicas > 1; taker /= replicas)
    digit_sum += taker % replicas;
  return digit_sum % replicas;
}

static bool rt_same_blocks(const redist_layout *from, const redist_layout *to, int dim) {
  const redist_dim *a = &from->dims[dim], *b = &to->dims[dim];
  if (a->halo_low || a->halo_high || b->halo_low || b->halo_high || b->window.stride)
    return false;
  for (int64_t block = redist_block_count(from, dim) - 1; block >= 0; block--) {
    int64_t cursors[2] = {0, 0};
    for (bool more = true; more;) {
      redist_run runs[2];
      more = redist_block_next_run(from, dim, block, REDIST_OWNED, &cursors[0], &runs[0]);
      if (more != redist_block_next_run(to, dim, block, REDIST_OWNED, &cursors[1], &runs[1]) ||
          (more && memcmp(&runs[0], &runs[1], sizeof runs[0]) != 0))
        return false;
    }
  }
  return true;
}

static bool rt_same_positions(const rt_placement sides[2]) {
  for (int rank = 0; rank < sides[0].rank_count && sides[0].layout->mesh != sides[1].layout->mesh;
       rank++)
    if (rt_position_of(&sides[0], rank) != rt_position_of(&sides[1], rank))
      return false;
  return sides[0].rank_count == sides[1].rank_count;
}

static bool rt_has_digit(const rd_digits *digits, rd_digit part) {
  for (int i = 0; i < digits->count; i++)
    if (rd_digit_contains(digits->items[i], part))
      return true;
  return false;
}

RT_API bool rt_keeps_replicas(const rt_placement sides[2]) {
  for (int i = 0; i < sides[0].replica.count; i++)
    if (!rt_has_digit(&sides[1].replica, sides[0].replica.items[i]))
      return false;
  return rt_same_positions(sides);
}

RT_API bool rt_copies_whole_tiles(const rt_placement sides[2]) {
  const redist_layout *from = sides[0].layout, *to = sides[1].layout;
  for (int d = 0; d < from->dim_count; d++)
    if (redist_block_count(from, d) != redist_block_count(to, d) || !rt_same_blocks(from, to, d))
      return false;
  return sides[0].replica.count == 0;
}

RT_API bool rt_same_tiles(const rt_placement sides[2]) {
  const redist_layout *from = sides[0].layout, *to = sides[1].layout;
  if (!rt_same_positions(sides) || !rd_digits_equal(&sides[0].kept, &sides[1].kept))
    return false;
  for (int d = 0; d < from->dim_count; d++)
    if (!rd_digits_equal(&sides[0].blocks[d], &sides[1].blocks[d]) || !rt_same_blocks(from, to, d))
      return false;
  return true;
}

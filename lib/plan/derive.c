/* Derives layouts from another: split further, or held by fewer devices. */
#include "plan/derive.h"

#include "layout/compare.h"
#include "plan/nominal.h"
#include "plan/stacks.h"
#include "redist/notation.h"

redist_layout *rd_layout_edit(redist_arena *arena, const redist_layout *layout, redist_dim **dims) {
  redist_layout *copy = RD_COPY(arena, redist_layout, layout, 1);
  copy->dims = *dims = RD_COPY(arena, redist_dim, layout->dims, layout->dim_count);
  return copy;
}

static redist_dim owned(redist_dim dim) {
  dim.halo_low = dim.halo_high = 0;
  dim.edge = REDIST_EDGE_ZERO;
  if (dim.window.stride != 0)
    return (redist_dim){.extent = dim.extent, .part_count = dim.part_count, .parts = dim.parts};
  return dim;
}

redist_dim rd_dim_bare(redist_arena *arena, const redist_layout *layout, int d) {
  redist_dim dim = owned(layout->dims[d]);
  RD_VECTOR(redist_part) parts = {0};
  for (int i = 0; i < dim.part_count; i++)
    if (redist_part_size(layout->mesh, dim.parts[i]) != 1)
      RD_PUSH(arena, &parts, dim.parts[i]);
  dim.part_count = parts.count;
  dim.parts = parts.items;
  return dim;
}

static bool is_even_when_owned(const redist_layout *layout, int d) {
  redist_dim dim = owned(layout->dims[d]);
  return rd_dim_is_even(&(redist_layout){.mesh = layout->mesh, .dim_count = 1, .dims = &dim}, 0);
}

static rd_digits digits_in(const rd_digits *atoms, uint32_t mask) {
  rd_digits digits = {0};
  for (int i = 0; i < atoms->count; i++)
    if (mask >> i & 1)
      rd_digits_push(&digits, atoms->items[i]);
  return digits;
}

const redist_layout *rd_split_toward(redist_arena *arena, const redist_layout *layout,
                                     const redist_layout *goal, rd_digits *pool) {
  const redist_layout *old = rd_layout_nominal(arena, layout);
  const redist_layout *new = rd_layout_nominal(arena, goal);
  bool same_mesh = rd_mesh_equal(layout->mesh, goal->mesh);
  rd_digits atoms;
  if (pool->count == 0 || !rd_common_atoms(old, new, &atoms) || !rd_digits_cut_along(&atoms, pool))
    return layout;
  rd_stack pooled = rd_stack_of_digits(&atoms, pool);
  uint32_t offered = rd_stack_mask(&pooled, pooled.depth), left = offered;
  redist_dim *dims;
  const redist_layout *result = rd_layout_edit(arena, layout, &dims);
  for (int d = 0; d < layout->dim_count; d++) {
    rd_stack have = rd_stack_of_dim(&atoms, old, d), want = rd_stack_of_dim(&atoms, new, d);
    int depth = rd_stack_common(&have, &want);
    if (depth < have.depth)
      continue;
    while (depth < want.depth && (left >> want.items[depth] & 1))
      depth++;
    if (depth == have.depth)
      continue;
    if (is_even_when_owned(layout, d) && is_even_when_owned(goal, d) &&
        rd_mesh_is_static(layout->mesh)) {
      want.depth = (uint8_t)depth;
      rd_digits digits = rd_stack_digits(&want, &atoms);
      dims[d] = rd_digits_dim(arena, layout->mesh, &digits, dims[d].extent);
    } else if (same_mesh && have.depth == 0 && depth == want.depth) {
      dims[d] = rd_dim_bare(arena, goal, d);
    } else {
      continue;
    }
    left &= ~rd_stack_mask(&want, depth);
  }
  if (left == offered)
    return layout;
  *pool = digits_in(&atoms, left);
  return result;
}

/* -1 if no dimension has room. Outer dimensions come first, since they keep runs long. */
static int dim_with_room(const redist_layout *layout, const redist_layout *goal, int64_t factor) {
  int found = -1;
  for (int d = 0; d < layout->dim_count; d++) {
    int64_t blocks = redist_block_count(layout, d) * factor;
    if (!rd_dim_is_even(layout, d) || layout->dims[d].extent % blocks != 0)
      continue;
    if (redist_block_count(goal, d) % blocks == 0)
      return d;
    if (found < 0)
      found = d;
  }
  return found;
}

const redist_layout *rd_split_evenly(redist_arena *arena, const redist_layout *layout,
                                     const redist_layout *goal, rd_digits *pool) {
  if (pool->count == 0 || !rd_layout_is_static(layout) || !rd_layout_is_static(goal))
    return layout;
  rd_digits primes = *pool, left = {0};
  rd_digits_cut_to_primes(&primes);
  redist_dim *dims;
  const redist_layout *result = rd_layout_edit(arena, layout, &dims);
  for (int i = 0; i < primes.count; i++) {
    int d = dim_with_room(result, goal, primes.items[i].size);
    if (d < 0) {
      rd_digits_push(&left, primes.items[i]);
      continue;
    }
    rd_digits digits = rd_digits_of_dim(result, d);
    rd_digits_push(&digits, primes.items[i]);
    dims[d] = rd_digits_dim(arena, layout->mesh, &digits, dims[d].extent);
  }
  if (left.count == primes.count)
    return layout;
  *pool = left;
  return result;
}

const redist_layout *rd_split_unevenly(redist_arena *arena, const redist_layout *layout,
                                       rd_digits *pool) {
  const redist_layout *nominal = rd_layout_nominal(arena, layout);
  int longest = -1;
  for (int d = 0; d < layout->dim_count; d++)
    if (layout->dims[d].part_count == 0 &&
        nominal->dims[d].extent > (longest < 0 ? 1 : nominal->dims[longest].extent))
      longest = d;
  if (pool->count == 0 || longest < 0)
    return layout;
  redist_dim *dims;
  const redist_layout *result = rd_layout_edit(arena, layout, &dims);
  dims[longest] = rd_digits_dim(arena, nominal->mesh, pool, dims[longest].extent);
  pool->count = 0;
  return result;
}

const redist_layout *rd_layout_on_roots(redist_arena *arena, const redist_layout *layout,
                                        const rd_digits *group, int rank) {
  const redist_mesh *mesh = layout->mesh;
  redist_axis *axes = RD_COPY(arena, redist_axis, mesh->axes, mesh->axis_count);
  for (int i = 0; i < group->count; i++)
    axes[rd_digit_part(mesh, group->items[i]).axis].size /= group->items[i].size;
  for (int axis = 0; axis < mesh->axis_count; axis++)
    if (axes[axis].size != 1 && axes[axis].size != mesh->axes[axis].size)
      return NULL;
  int64_t root = redist_mesh_position(mesh, rank), size = redist_mesh_size(mesh);
  int64_t member = root < 0 ? 0 : rd_digits_value(group, root);
  int32_t *devices = RD_NEW(arena, int32_t, size / rd_digits_product(group));
  for (int64_t position = 0, count = 0; position < size; position++)
    if (rd_digits_value(group, position) == member)
      devices[count++] = redist_mesh_rank(mesh, position);
  redist_mesh roots = {mesh->axis_count, axes, devices};
  redist_layout *rooted = RD_COPY(arena, redist_layout, layout, 1);
  rooted->mesh = RD_COPY(arena, redist_mesh, &roots, 1);
  return redist_layout_validate(rooted, NULL) == REDIST_OK ? rooted : NULL;
}

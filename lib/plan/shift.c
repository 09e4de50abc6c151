/* A tile meets at most as much of the other array as fits in it, wherever that array lies. */
#include "plan/shift.h"

#include "layout/compare.h"
#include "plan/nominal.h"
#include "support/checked.h"

/* One array's dimensions in a group. */
typedef struct {
  redist_layout layout;
  int64_t extent, tile, blocks;
  bool contiguous;
} stack;

static stack next_stack(const redist_layout *layout, int *dim, int count) {
  stack next = {{.mesh = layout->mesh, .dim_count = count}, 1, 1, 1, true};
  next.layout.dims = count ? layout->dims + *dim : NULL;
  next.tile = rd_largest_tile(&next.layout);
  for (int d = 0; d < count; d++) {
    const redist_dim *own = &next.layout.dims[d];
    next.contiguous &= redist_dim_is_contiguous(own) && (own->part_count == 0 || next.extent == 1);
    next.extent *= own->extent;
    next.blocks *= redist_block_count(&next.layout, d);
  }
  *dim += count;
  return next;
}

/* The most cells that one block has among that many neighbouring indices. */
static int64_t most_within(const stack *own, int64_t length) {
  if (own->layout.dim_count == 1 && own->layout.dims->split == REDIST_SPLIT_CYCLIC) {
    int64_t cycle = own->layout.dims->cycle, round = rd_capped_product(cycle, own->blocks);
    length = length / round * cycle + rd_min(length % round, cycle);
  }
  return rd_min(own->tile, length);
}

/* About how many of the other array's blocks one block meets. */
static int64_t partners(const stack *own, int64_t cells, const stack *other) {
  if (!own->contiguous || !other->contiguous || other->tile == 0)
    return other->blocks;
  return rd_min(other->blocks, rd_ceil_divide(rd_max(cells - 1, 0), other->tile) + 1);
}

/* Whether a group that starts at those dimensions leaves each block where it is. */
static bool is_aligned(rd_shift_group group, const redist_layout *from, int from_dim,
                       const redist_layout *to, int to_dim) {
  return group.is_still && group.from_dims == 1 && group.to_dims == 1 &&
         rd_mesh_equal(from->mesh, to->mesh) && rd_dims_equivalent(from, from_dim, to, to_dim);
}

bool rd_shift_is_local(const redist_layout *from, const redist_layout *to,
                       const rd_shift_groups *groups) {
  for (int g = 0, from_dim = 0, to_dim = 0; g < groups->count; g++) {
    rd_shift_group group = groups->items[g];
    for (int d = from_dim; d < from_dim + group.from_dims; d++)
      if (from->dims[d].part_count && !is_aligned(group, from, from_dim, to, to_dim))
        return false;
    from_dim += group.from_dims;
    to_dim += group.to_dims;
  }
  return rd_mesh_equal(from->mesh, to->mesh);
}

rd_change rd_shift_change(redist_arena *arena, const redist_layout *from, const redist_layout *to,
                          const rd_shift_groups *groups) {
  const redist_layout *old = rd_layout_nominal(arena, from), *new = rd_layout_nominal(arena, to);
  rd_traffic traffic = {.from_tile = rd_largest_tile(old),
                        .to_tile = rd_largest_tile(new),
                        .received = 1,
                        .from_copies = redist_mesh_size(old->mesh),
                        .to_copies = redist_mesh_size(new->mesh)};
  int64_t wanted = 1, senders = 1, receivers = 1;
  for (int g = 0, from_dim = 0, to_dim = 0; g < groups->count; g++) {
    bool aligned = is_aligned(groups->items[g], from, from_dim, to, to_dim);
    stack source = next_stack(old, &from_dim, groups->items[g].from_dims);
    stack result = next_stack(new, &to_dim, groups->items[g].to_dims);
    int64_t turns = groups->items[g].periodic && source.extent
                        ? rd_ceil_divide(result.extent, source.extent)
                        : 1;
    int64_t taken = most_within(&result, rd_capped_product(source.extent, turns));
    int64_t given = most_within(&source, result.extent);
    traffic.received = rd_capped_product(traffic.received, taken);
    wanted = rd_capped_product(wanted, rd_capped_product(given, turns));
    senders *= aligned ? 1 : partners(&result, taken, &source);
    receivers *= aligned ? 1 : partners(&source, given, &result);
    traffic.from_copies /= source.blocks;
    traffic.to_copies /= result.blocks;
  }
  traffic.sent = rd_ceil_divide(rd_capped_product(wanted, traffic.to_copies), traffic.from_copies);
  traffic.messages =
      rd_max(senders, rd_ceil_divide(receivers * traffic.to_copies, traffic.from_copies));
  if (rd_shift_is_local(from, to, groups))
    traffic.received = traffic.sent = traffic.messages = 0;
  int ranks = (int)rd_max(redist_mesh_span(old->mesh), redist_mesh_span(new->mesh));
  traffic.varying = (rd_digits){1, {{.stride = 1, .size = ranks}}};
  return (rd_change){from, to, old == from && new == to, old, new, traffic};
}

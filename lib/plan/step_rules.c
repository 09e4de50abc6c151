/* When a change really is a given collective. Each rule gives its objection, or NULL. */
#include "layout/compare.h"
#include "plan/partials.h"
#include "plan/step.h"

static bool dims_unchanged(const rd_change *change) {
  for (int d = 0; d < change->from->dim_count; d++)
    if (!rd_dims_equivalent(change->from, d, change->to, d))
      return false;
  return rd_mesh_equal(change->from->mesh, change->to->mesh);
}

/* With unknown sizes, the nominal traffic proves nothing about a dimension whose split changes. */
static bool holds_result(const rd_change *change) {
  const redist_layout *from = change->from, *to = change->to;
  if (change->traffic.received > 0)
    return false;
  if (change->known)
    return true;
  for (int d = 0; d < from->dim_count; d++) {
    bool fixed = from->dims[d].extent >= 0 && rd_mesh_is_static(from->mesh);
    bool unchanged = rd_dims_equivalent(from, d, to, d) && !rd_dim_overlaps(&to->dims[d]);
    if (!fixed && !unchanged && from->dims[d].part_count > 0)
      return false;
  }
  return rd_mesh_equal(from->mesh, to->mesh);
}

static const char *slice(redist_arena *arena, const rd_change *change) {
  rd_arrangement arranged;
  if (!rd_partials_arrange(arena, change->nominal_from, change->nominal_to, &arranged) ||
      arranged.count != change->to->partial_count)
    return "the pending reductions differ";
  return holds_result(change) ? NULL : "a rank needs elements that it does not hold";
}

/* However they are spelt: a cyclic split with one stretch for each block is even too. */
static bool has_even_blocks(const redist_layout *layout, int d) {
  const redist_dim *dim = &layout->dims[d];
  redist_dim plain = {.extent = dim->extent, .part_count = dim->part_count, .parts = dim->parts};
  redist_layout alone = {.mesh = layout->mesh, .dim_count = 1, .dims = &plain};
  return rd_dim_is_even(layout, d) ||
         (rd_dim_is_even(&alone, 0) && rd_dims_equivalent(layout, d, &alone, 0));
}

static const char *in_equal_groups(const rd_change *change) {
  for (int d = 0; d < change->from->dim_count; d++)
    if (!(has_even_blocks(change->from, d) && has_even_blocks(change->to, d)) &&
        !rd_dims_equivalent(change->from, d, change->to, d))
      return "a dimension that changes is not split into equal blocks";
  if (!change->traffic.same_ranks)
    return "the meshes have different ranks";
  return change->traffic.nested ? NULL : "it can only add and remove the most minor axes";
}

static const char *all_gather(const rd_change *change) {
  if (!change->traffic.coarsens)
    return "a source tile is divided";
  return in_equal_groups(change);
}

static const char *all_to_all(const rd_change *change) {
  if (change->traffic.from_copies != change->traffic.to_copies)
    return "the tile changes size";
  return in_equal_groups(change);
}

static const char *permute(const rd_change *change) {
  const rd_traffic *traffic = &change->traffic;
  if (!traffic->refines || !traffic->coarsens)
    return "the tiles change shape";
  return traffic->from_copies == traffic->to_copies ? NULL : "the number of replicas changes";
}

static const char *broadcast(const rd_change *change) {
  const rd_traffic *traffic = &change->traffic;
  if (traffic->from_copies > 1)
    return "a tile has several holders";
  if (!traffic->refines || !traffic->coarsens)
    return "the tiles change shape";
  return traffic->keeps_result ? NULL : "a holder wants another holder's tile";
}

static const char *scatter(const rd_change *change) {
  const rd_traffic *traffic = &change->traffic;
  if (traffic->from_copies > 1 || traffic->to_copies > 1)
    return "a tile has replicas";
  if (!traffic->refines)
    return "a result comes from several holders";
  return traffic->keeps_result ? NULL : "a holder wants a part of another holder's tile";
}

static const char *gather(const rd_change *change) {
  const rd_traffic *traffic = &change->traffic;
  if (traffic->from_copies > 1 || traffic->to_copies > 1)
    return "a tile has replicas";
  if (!traffic->coarsens)
    return "a source tile is divided";
  return traffic->keeps_source ? NULL : "a root's own tile goes to another root";
}

static const char *move(redist_arena *arena, redist_step_kind kind, const rd_change *change) {
  static const char *(*const collectives[RD_STEP_KIND_COUNT])(const rd_change *) = {
      [REDIST_STEP_ALL_GATHER] = all_gather, [REDIST_STEP_ALL_TO_ALL] = all_to_all,
      [REDIST_STEP_PERMUTE] = permute,       [REDIST_STEP_BROADCAST] = broadcast,
      [REDIST_STEP_SCATTER] = scatter,       [REDIST_STEP_GATHER] = gather,
  };
  if (!rd_partials_follow(arena, change->nominal_from, 0, change->nominal_to))
    return "the pending reductions differ";
  if (kind == REDIST_STEP_EXCHANGE)
    return NULL;
  if (kind == REDIST_STEP_UPDATE_HALO)
    return dims_unchanged(change) ? NULL : "the two layouts differ";
  if (!change->known)
    return "sizes known only at run time need an exchange";
  if (rd_layout_overlaps(change->from) || rd_layout_overlaps(change->to))
    return "halos and windows need an exchange";
  return collectives[kind](change);
}

static const char *reduce_scatter(const rd_change *change) {
  if (!rd_mesh_equal(change->from->mesh, change->to->mesh))
    return "the mesh changes";
  rd_digits before = rd_digits_unused(change->nominal_from);
  rd_digits after = rd_digits_unused(change->nominal_to);
  if (!rd_digits_equal(&before, &after))
    return "the result must be split by the reduced axes, and by no other new axis";
  return holds_result(change) ? NULL : "a result lies outside its group's tile";
}

/* The position of the group's first member. */
static int64_t group_of(const rd_digits *resolved, int64_t position) {
  for (int i = 0; i < resolved->count; i++) {
    rd_digit digit = resolved->items[i];
    position -= position / digit.stride % digit.size * digit.stride;
  }
  return position;
}

static const char *reduce(redist_arena *arena, const rd_change *change) {
  static const char one_each[] = "the result's mesh must have one member of each group";
  if (!change->known)
    return "sizes known only at run time need an all_reduce or a reduce_scatter";
  const redist_mesh *mesh = change->from->mesh, *roots = change->to->mesh;
  rd_digits resolved = rd_resolved_digits(change);
  int64_t root_count = redist_mesh_size(roots);
  if (root_count * rd_digits_product(&resolved) != redist_mesh_size(mesh) ||
      redist_mesh_span(roots) > redist_mesh_span(mesh))
    return one_each;
  const int32_t *positions = rd_positions(arena, mesh, redist_mesh_span(mesh));
  bool *served = RD_NEW(arena, bool, redist_mesh_size(mesh));
  for (int64_t root = 0; root < root_count; root++) {
    int64_t position = positions[redist_mesh_rank(roots, root)];
    if (position < 0 || served[group_of(&resolved, position)])
      return one_each;
    served[group_of(&resolved, position)] = true;
  }
  return holds_result(change) && change->traffic.keeps_source ? NULL : "the tiles change";
}

static const char *resolve(redist_arena *arena, redist_step_kind kind, const rd_change *change) {
  int resolved = change->from->partial_count - change->to->partial_count;
  if (resolved < 1)
    return "it resolves no pending reduction";
  if (!rd_partials_follow(arena, change->nominal_from, resolved, change->nominal_to))
    return "it must resolve the first pending reductions and keep the rest in order";
  if (rd_partials_leading_run(change->from, resolved) < resolved)
    return "the reductions that it resolves have different operators";
  if (rd_layout_overlaps(change->from) || rd_layout_overlaps(change->to))
    return "a layout has a halo or a window";
  if (kind == REDIST_STEP_ALL_REDUCE)
    return dims_unchanged(change) ? NULL : "the tiles change";
  return kind == REDIST_STEP_REDUCE ? reduce(arena, change) : reduce_scatter(change);
}

const char *rd_step_objection(redist_arena *arena, redist_step_kind kind, const rd_change *change) {
  if ((unsigned)kind >= RD_STEP_KIND_COUNT)
    return "there is no such kind of step";
  if (kind == REDIST_STEP_SLICE)
    return slice(arena, change);
  return rd_step_reduces(kind) ? resolve(arena, kind, change) : move(arena, kind, change);
}

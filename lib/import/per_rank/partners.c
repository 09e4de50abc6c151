/* Union-find over the instances of a region. */
#include "import/per_rank/partners.h"

#include "layout/compare.h"

typedef struct {
  rd_ir *ir;
  rd_manual manual;
  int64_t *instance_of; /* For each rank. */
  int64_t *parent;      /* For each instance. */
} forest;

static int64_t root_of(forest *self, int64_t instance) {
  while (self->parent[instance] != instance)
    instance = self->parent[instance] = self->parent[self->parent[instance]];
  return instance;
}

/* Each rank cuts its result from its own operand. */
static bool is_local(const redist_layout *from, const redist_layout *to) {
  bool local = from->partial_count == 0 && rd_mesh_equal(from->mesh, to->mesh) &&
               rd_dims_equivalent(from, 0, to, 0);
  for (int d = 1; d < from->dim_count; d++)
    local &= from->dims[d].part_count == 0;
  return local;
}

/* A group's array is one row of the layouts, if they have a dimension more than the tensor. */
static void join_members(forest *self, MlirOperation collective) {
  rd_ir *ir = self->ir;
  const redist_layout *sides[] = {
      rd_layout_of_attribute(ir, collective, rd_attribute(collective, "from")),
      rd_layout_of_attribute(ir, collective, rd_attribute(collective, "to"))};
  bool has_rows =
      sides[0]->dim_count > mlirShapedTypeGetRank(mlirValueGetType(rd_result(collective, 0)));
  if (has_rows && is_local(sides[0], sides[1]))
    return;
  int64_t rows = has_rows ? sides[0]->dims[0].extent : 1;
  int64_t span = redist_mesh_span(self->manual.mesh);
  const int64_t **member_of = RD_NEW(ir->arena, const int64_t *, rows);
  for (size_t s = 0; s < RD_COUNT(sides); s++)
    for (int64_t position = 0, size = redist_mesh_size(sides[s]->mesh); position < size;
         position++) {
      int rank = redist_mesh_rank(sides[s]->mesh, position);
      int64_t row = has_rows ? redist_block_at(sides[s], 0, position) % rows : 0;
      if (rank >= span)
        continue;
      if (member_of[row])
        self->parent[root_of(self, self->instance_of[rank])] = root_of(self, *member_of[row]);
      member_of[row] = &self->instance_of[rank];
    }
}

/* Each group is the ranks that differ along the manual axes alone, in the order of instances. */
static rd_groups slices_of(redist_arena *arena, rd_manual manual) {
  redist_dim instances = rd_instances(arena, manual);
  return rd_groups_along(arena, manual.mesh, instances.parts, instances.part_count);
}

static uint32_t axes_between(rd_manual manual, int64_t a, int64_t b) {
  uint32_t axes = 0;
  for (int axis = manual.mesh->axis_count - 1; axis >= 0; axis--) {
    int64_t size = manual.axes >> axis & 1 ? manual.mesh->axes[axis].size : 1;
    axes |= (uint32_t)(a % size != b % size) << axis;
    a /= size;
    b /= size;
  }
  return axes;
}

static void add_groups(redist_arena *arena, rd_partners *partners, rd_groups slices,
                       rd_integers members) {
  int s = 0;
  while (s < partners->groups.count && partners->groups.items[s].size != members.count)
    s++;
  if (s == partners->groups.count)
    RD_PUSH(arena, &partners->groups, (rd_groups){.size = members.count});
  for (int first = 0; first < slices.ranks.count; first += slices.size)
    for (int m = 0; m < members.count; m++)
      RD_PUSH(arena, &partners->groups.items[s].ranks,
              slices.ranks.items[first + members.items[m]]);
}

rd_partners rd_partners_within(rd_ir *ir, MlirOperation op, rd_manual manual) {
  redist_arena *arena = ir->arena;
  rd_partners partners = {0};
  rd_ops ops = rd_nested_ops(ir, op), collectives = {0};
  RD_PUSH(arena, &ops, op);
  for (int i = 0; i < ops.count; i++)
    if (rd_op_is(ops.items[i], "redist.collective"))
      RD_PUSH(arena, &collectives, ops.items[i]);
  if (collectives.count == 0)
    return partners;

  rd_groups slices = slices_of(arena, manual);
  forest self = {ir, manual, RD_NEW(arena, int64_t, redist_mesh_span(manual.mesh)),
                 RD_NEW(arena, int64_t, slices.size)};
  for (int i = 0; i < slices.ranks.count; i++)
    self.instance_of[slices.ranks.items[i]] = self.parent[i % slices.size] = i % slices.size;
  for (int i = 0; i < collectives.count; i++)
    join_members(&self, collectives.items[i]);

  rd_integers *members = RD_NEW(arena, rd_integers, slices.size);
  for (int instance = 0; instance < slices.size; instance++) {
    int64_t root = root_of(&self, instance);
    RD_PUSH(arena, &members[root], instance);
    partners.axes |= axes_between(manual, instance, root);
  }
  for (int root = 0; root < slices.size; root++)
    if (members[root].count > 1)
      add_groups(arena, &partners, slices, members[root]);
  return partners;
}

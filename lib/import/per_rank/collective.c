/* The groups become the rows of a mesh, and their arrays the rows of one array. An all-gather of
 * 3 cells within ranks 0 and 2, and 1 and 3, goes
 *
 *   from [2{group}, 6{member}] to [2{group}, 6] on mesh(group=2, member=2) devices(0,2,1,3)
 */
#include "import/per_rank/collective.h"

#include <inttypes.h>

#include "layout/compare.h"
#include "support/checked.h"

static const redist_part group_axis = {.axis = 0}, member_axis = {.axis = 1};

rd_groups rd_groups_along(redist_arena *arena, const redist_mesh *mesh, const redist_part *parts,
                          int part_count) {
  redist_dim members = {.part_count = part_count, .parts = parts};
  redist_layout layout = {.mesh = mesh, .dim_count = 1, .dims = &members};
  rd_groups groups = {.size = (int)redist_block_count(&layout, 0)};
  for (int64_t first = 0, size = redist_mesh_size(mesh); first < size; first++) {
    if (redist_block_at(&layout, 0, first) != 0)
      continue;
    for (int member = 0; member < groups.size; member++) {
      int64_t position = first, rest = member;
      for (int p = part_count - 1; p >= 0; p--) {
        position += rest % redist_part_size(mesh, parts[p]) * redist_part_stride(mesh, parts[p]);
        rest /= redist_part_size(mesh, parts[p]);
      }
      RD_PUSH(arena, &groups.ranks, redist_mesh_rank(mesh, position));
    }
  }
  return groups;
}

static const redist_mesh *mesh_of(redist_arena *arena, rd_groups groups, rd_holding holding) {
  bool rooted = holding.kind == RD_ROOTED, in_order = true;
  int count = groups.ranks.count / groups.size;
  redist_axis axes[] = {{"group", count}, {"member", groups.size}};
  int32_t *devices = RD_NEW(arena, int32_t, groups.ranks.count);
  for (int i = 0; i < (rooted ? count : groups.ranks.count); i++) {
    devices[i] = (int32_t)groups.ranks.items[rooted ? i * groups.size + holding.root : i];
    in_order &= devices[i] == i;
  }
  redist_mesh mesh = {rooted ? 1 : 2, RD_COPY(arena, redist_axis, axes, 2),
                      in_order ? NULL : devices};
  return RD_COPY(arena, redist_mesh, &mesh, 1);
}

static const redist_layout *layout_of(redist_arena *arena, rd_groups groups, rd_holding holding,
                                      rd_integers shape, int64_t cycle) {
  redist_dim *dims = RD_NEW(arena, redist_dim, shape.count);
  for (int d = 0; d < shape.count; d++)
    dims[d].extent = shape.items[d];
  if (holding.kind == RD_SPLIT)
    dims[holding.dim] = (redist_dim){.extent = shape.items[holding.dim],
                                     .part_count = 1,
                                     .parts = &member_axis,
                                     .split = cycle ? REDIST_SPLIT_CYCLIC : REDIST_SPLIT_CEIL,
                                     .cycle = cycle};
  redist_partial partial = {member_axis, holding.reduction};
  redist_layout layout = {mesh_of(arena, groups, holding),
                          shape.count,
                          dims,
                          holding.kind == RD_PENDING,
                          RD_COPY(arena, redist_partial, &partial, 1),
                          NULL};
  redist_dim rows = {
      .extent = groups.ranks.count / groups.size, .part_count = 1, .parts = &group_axis};
  return rd_layout_stacked(arena, rows, &layout);
}

static bool check_dim(rd_ir *ir, MlirOperation cause, rd_holding holding, rd_integers shape) {
  if (holding.kind != RD_SPLIT ||
      (holding.dim >= 0 && holding.dim < shape.count && shape.items[holding.dim] >= 0))
    return true;
  return rd_op_error(ir, cause, "'%s' needs a dimension %d, of a known extent",
                     rd_op_name(ir, cause), holding.dim);
}

MlirValue rd_build_collective_between(rd_builder *at, rd_manual manual, const redist_layout *from,
                                      const redist_layout *to, MlirValue tensor) {
  rd_ir *ir = at->ir;
  rd_integers shape = rd_shape(ir, mlirValueGetType(tensor));
  for (int d = 0; d < shape.count; d++)
    shape.items[d] = rd_uniform_extent(to, to->dim_count - shape.count + d);
  MlirType type = rd_tensor_type(shape, rd_element_type(mlirValueGetType(tensor)));
  rd_attributes attributes =
      RD_ATTRIBUTES({"from", rd_layout_attribute(ir, from)}, {"to", rd_layout_attribute(ir, to)},
                    {"ranks", rd_manual_attribute(ir, manual)});
  rd_op_spec spec = {"redist.collective", RD_VALUES(tensor), RD_TYPES(type), attributes, 0};
  return rd_result(rd_build(at, spec), 0);
}

MlirValue rd_build_collective(rd_builder *at, MlirOperation cause, rd_manual manual,
                              rd_groups groups, rd_holding from, rd_holding to, MlirValue tensor) {
  rd_ir *ir = at->ir;
  const MlirValue none = {NULL};
  rd_integers shape = rd_shape(ir, mlirValueGetType(tensor));
  if (!check_dim(ir, cause, from, shape) || !check_dim(ir, cause, to, shape))
    return none;
  if (to.kind == RD_SPLIT && shape.items[to.dim] % groups.size != 0) {
    rd_op_error(ir, cause, "'%s' cannot split an extent of %" PRId64 " among %d ranks",
                rd_op_name(ir, cause), shape.items[to.dim], groups.size);
    return none;
  }
  bool swaps = from.kind == RD_SPLIT && to.kind == RD_SPLIT && from.dim == to.dim;
  int64_t cycle = swaps ? shape.items[to.dim] / groups.size : 0;
  if (from.kind == RD_SPLIT)
    shape.items[from.dim] = rd_capped_product(shape.items[from.dim], groups.size);
  const redist_layout *source = layout_of(ir->arena, groups, from, shape, 0);
  const redist_layout *target = layout_of(ir->arena, groups, to, shape, cycle);
  redist_error error;
  if (redist_layout_validate(source, &error) != REDIST_OK ||
      redist_layout_validate(target, &error) != REDIST_OK) {
    rd_op_error(ir, cause, "'%s': %s", rd_op_name(ir, cause), error.message);
    return none;
  }
  return rd_build_collective_between(at, manual, source, target, tensor);
}

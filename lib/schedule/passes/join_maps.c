/* Maps of one shape that read each other's cells, or the same tiles, get one reader that only
 * stores them. They are then all fused into that:
 *
 *   %m = 0.9 * %m0 + %g          %m = ...              fused
 *   %p = %p0 - %m          ->    %p = ...              fused
 *                                %m1, %p1 = %m, %p     one pass over memory
 */
#include "schedule/passes/join_maps.h"

#include "schedule/form/loads.h"
#include "schedule/form/ops.h"
#include "schedule/passes/passes.h"
#include "support/checked.h"

enum { MOST_MAPS = 24, MOST_OPS = 200, LEAST_CELLS = 1 << 12, OPEN_GROUPS = 4 };

/* The ops of a kernel, and the tiles that it loads. */
typedef struct {
  rd_map depths; /* By op: how deep the producers go that it stands on, itself included. */
  rd_values loads;
  int op_count;
  bool is_plain; /* Whether it has no lookup, call or branch, which may keep it from vectors. */
} kernel;

typedef struct {
  rd_ops maps;
  kernel joint;
} group;

typedef struct {
  rd_ir *ir;
  MlirBlock block;
  rd_map places; /* Of the block's ops. */
} scan;

static bool is_fused(MlirOperation op) {
  return !mlirOperationIsNull(op) && rd_has_attribute(op, RD_FUSED);
}

static bool is_member(const group *maps, MlirOperation op) {
  for (int i = 0; i < maps->maps.count; i++)
    if (mlirOperationEqual(maps->maps.items[i], op))
      return true;
  return false;
}

/* Gives the op's depth. Those that `known` has are not entered again. */
static int add_op(rd_ir *ir, MlirOperation op, const kernel *known, kernel *found) {
  const int *seen = rd_map_get(&found->depths, op.ptr);
  seen = seen ? seen : rd_map_get(&known->depths, op.ptr);
  if (seen || found->op_count > MOST_OPS)
    return seen ? *seen : 0;
  found->op_count++;
  rd_ops body = rd_nested_ops(ir, op);
  for (int i = 0; i < body.count; i++)
    found->is_plain &= !rd_op_is(body.items[i], "tensor.extract") &&
                       !rd_op_in_dialect(body.items[i], "scf") &&
                       !rd_op_in_dialect(body.items[i], "func");
  rd_generic generic = rd_generic_read(ir, op);
  int depth = 0;
  for (int i = 0; i < generic.input_count + generic.output_count; i++) {
    MlirValue tile = generic.accesses[i].value;
    if (!rd_is_tensor(tile) || !rd_body_reads(op, i))
      continue;
    MlirOperation producer = rd_producer(tile);
    if (is_fused(producer) || rd_map_get(&known->depths, producer.ptr))
      depth = (int)rd_max(depth,
                          add_op(ir, producer, known, found) + rd_depth_of(&generic.accesses[i]));
    if (!is_fused(producer))
      RD_PUSH(ir->arena, &found->loads, tile);
  }
  rd_map_put(&found->depths, op.ptr, RD_COPY(ir->arena, int, &(int){depth + 1}, 1));
  return depth + 1;
}

static int place_of(const scan *self, MlirOperation op) {
  while (!mlirOperationIsNull(op) && !mlirBlockEqual(mlirOperationGetBlock(op), self->block))
    op = mlirOperationGetParentOperation(op);
  const int *place = mlirOperationIsNull(op) ? NULL : rd_map_get(&self->places, op.ptr);
  return place ? *place : INT32_MAX;
}

static bool reads_own_cell(rd_ir *ir, MlirOperation op, int operand) {
  if (!rd_is_single_map(ir, op))
    return false;
  rd_generic generic = rd_generic_read(ir, op);
  const rd_access *read = &generic.accesses[operand],
                  *made = &generic.accesses[generic.input_count];
  bool same = read->dim_count == made->dim_count;
  for (int d = 0; same && d < made->dim_count; d++)
    same = mlirAffineExprEqual(read->subscripts[d].expression, made->subscripts[d].expression);
  return same;
}

/* Whether nothing but the group needs the tile up to `end`, and that only cell by cell. An op that
 * is fused cannot be given the stored tile instead, so it must serve only the group. */
static bool can_wait(const scan *self, const group *maps, MlirValue tile, int end, rd_map *seen) {
  for (MlirOpOperand use = mlirValueGetFirstUse(tile); !mlirOpOperandIsNull(use);
       use = mlirOpOperandGetNextUse(use)) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    if (place_of(self, user) > end && !is_fused(rd_producer(tile)))
      continue;
    if (place_of(self, user) > end || !mlirBlockEqual(mlirOperationGetBlock(user), self->block) ||
        !reads_own_cell(self->ir, user, (int)mlirOpOperandGetOperandNumber(use)))
      return false;
    if (is_member(maps, user) || rd_map_get(seen, user.ptr))
      continue;
    rd_map_put(seen, user.ptr, user.ptr);
    if (!is_fused(user) || !can_wait(self, maps, rd_result(user, 0), end, seen))
      return false;
  }
  return true;
}

/* Whether the kernel would load a large tile that the group makes or loads. */
static bool saves_a_pass(rd_ir *ir, const group *maps, const kernel *added, double cells) {
  for (const MlirValue *tile = added->loads.items; tile < added->loads.items + added->loads.count;
       tile++) {
    bool is_shared = is_member(maps, rd_producer(*tile));
    for (int i = 0; i < maps->joint.loads.count && !is_shared; i++)
      is_shared = mlirValueEqual(maps->joint.loads.items[i], *tile);
    if (is_shared && rd_typical_cells(ir, *tile) >= cells)
      return true;
  }
  return false;
}

/* Whether an op up to `end` updates a tile in place that the group would then still need. */
static bool is_overtaken(const scan *self, const group *maps, int end) {
  for (int i = 0; i < maps->joint.loads.count; i++) {
    MlirValue tile = maps->joint.loads.items[i];
    rd_ops users = rd_users(self->ir, tile);
    for (const MlirOperation *user = users.items; user < users.items + users.count; user++)
      for (int k = 0; place_of(self, *user) <= end && k < mlirOperationGetNumResults(*user); k++) {
        int updated = rd_updated_operand(self->ir, *user, k);
        if (updated >= 0 && mlirValueEqual(rd_operand(*user, updated), tile))
          return true;
      }
  }
  return false;
}

static kernel empty_kernel(rd_ir *ir) {
  return (kernel){.depths = {.arena = ir->arena}, .is_plain = true};
}

static bool try_to_add(const scan *self, group *maps, MlirOperation op) {
  rd_ir *ir = self->ir;
  MlirValue tile = rd_result(op, 0);
  kernel none = empty_kernel(ir), alone = empty_kernel(ir), added = empty_kernel(ir);
  if (maps->maps.count == MOST_MAPS ||
      rd_layout_of(ir, tile) != rd_layout_of(ir, rd_result(maps->maps.items[0], 0)))
    return false;
  add_op(ir, op, &none, &alone);
  int depth = add_op(ir, op, &maps->joint, &added);
  if (!saves_a_pass(ir, maps, &alone, rd_typical_cells(ir, tile)) ||
      is_overtaken(self, maps, place_of(self, op)) || depth >= RD_MAX_FUSED_DEPTH - 1 ||
      maps->joint.op_count + added.op_count > MOST_OPS)
    return false;
  RD_PUSH(ir->arena, &maps->maps, op);
  rd_map seen = {.arena = ir->arena};
  for (int i = 0; i + 1 < maps->maps.count; i++)
    if (!can_wait(self, maps, rd_result(maps->maps.items[i], 0), place_of(self, op), &seen)) {
      maps->maps.count--;
      return false;
    }
  add_op(ir, op, &none, &maps->joint);
  return true;
}

static bool is_needed_after(const scan *self, MlirValue tile, int end) {
  rd_ops users = rd_users(self->ir, tile);
  for (int i = 0; i < users.count; i++)
    if (place_of(self, users.items[i]) > end)
      return true;
  return false;
}

static void store_together(scan *self, const group *maps) {
  rd_ir *ir = self->ir;
  MlirOperation last = maps->maps.items[maps->maps.count - 1];
  int end = place_of(self, last), count = 0;
  int loops = (int)mlirShapedTypeGetRank(mlirValueGetType(rd_result(last, 0)));
  rd_builder builder = rd_after(ir, last);
  rd_access *accesses = RD_NEW(ir->arena, rd_access, 2 * (int64_t)maps->maps.count);
  for (int i = 0; i < maps->maps.count; i++)
    if (is_needed_after(self, rd_result(maps->maps.items[i], 0), end))
      accesses[count++] = rd_access_identity(ir, rd_result(maps->maps.items[i], 0), loops);
  for (int k = 0; k < count; k++)
    accesses[count + k] = rd_access_identity(
        ir, rd_build_empty(&builder, mlirValueGetType(accesses[k].value)), loops);
  MlirOperation store =
      rd_build_generic(&builder, &(rd_generic){loops, NULL, count, count, accesses});
  rd_builder body = rd_at_end(ir, rd_body(store, 0), builder.location);
  rd_build_yield(&body, (rd_values){rd_arguments(ir, body.block).items, count, 0});
  rd_set_attribute(store, RD_SOURCE, rd_attribute(last, RD_SOURCE));
  rd_map_put(&self->places, store.ptr, RD_COPY(ir->arena, int, &end, 1));
  for (int k = 0; k < count; k++)
    for (MlirOpOperand use = mlirValueGetFirstUse(accesses[k].value), next;
         !mlirOpOperandIsNull(use); use = next) {
      next = mlirOpOperandGetNextUse(use);
      if (place_of(self, mlirOpOperandGetOwner(use)) > end)
        mlirOperationSetOperand(mlirOpOperandGetOwner(use), mlirOpOperandGetOperandNumber(use),
                                rd_result(store, k));
    }
}

/* Gives a group of just the op, which is empty unless that is a map that could be in one. */
static group start_group(rd_ir *ir, MlirOperation op) {
  group alone = {.joint = empty_kernel(ir)};
  if (is_fused(op) || !rd_is_single_map(ir, op) || !rd_is_used(rd_result(op, 0)) ||
      rd_typical_cells(ir, rd_result(op, 0)) < LEAST_CELLS)
    return alone;
  kernel none = empty_kernel(ir);
  if (add_op(ir, op, &none, &alone.joint) < RD_MAX_FUSED_DEPTH - 1 && alone.joint.is_plain &&
      alone.joint.op_count <= MOST_OPS)
    RD_PUSH(ir->arena, &alone.maps, op);
  return alone;
}

static bool join_in_block(rd_ir *ir, MlirBlock block) {
  scan self = {ir, block, {.arena = ir->arena}};
  rd_ops ops = rd_block_ops(ir, block);
  for (int i = 0; i < ops.count; i++)
    rd_map_put(&self.places, ops.items[i].ptr, RD_COPY(ir->arena, int, &i, 1));
  RD_VECTOR(group) groups = {0};
  bool has_joined = false;
  for (const MlirOperation *op = ops.items; op < ops.items + ops.count; op++) {
    for (int r = 0; !rd_op_is(*op, "linalg.generic") && r < mlirOperationGetNumRegions(*op); r++)
      has_joined |= !mlirBlockIsNull(rd_body(*op, r)) && join_in_block(ir, rd_body(*op, r));
    group alone = start_group(ir, *op);
    bool is_placed = alone.maps.count == 0;
    for (int g = groups.count - 1; g >= 0 && g >= groups.count - OPEN_GROUPS && !is_placed; g--)
      is_placed = try_to_add(&self, &groups.items[g], *op);
    if (!is_placed)
      RD_PUSH(ir->arena, &groups, alone);
  }
  for (int g = 0; g < groups.count; g++)
    if (groups.items[g].maps.count > 1) {
      store_together(&self, &groups.items[g]);
      has_joined = true;
    }
  return has_joined;
}

bool rd_join_maps(rd_ir *ir, MlirOperation function) {
  return join_in_block(ir, rd_body(function, 0));
}

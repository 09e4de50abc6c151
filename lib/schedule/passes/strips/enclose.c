/* Only kernels can read or write a strip of a whole tile, so other ops get one that copies it. */
#include "schedule/passes/strips/enclose.h"

#include "schedule/form/ops.h"
#include "schedule/form/strips.h"
#include "schedule/passes/passes.h"

typedef struct {
  rd_schedule *schedule;
  rd_ir *ir;
  rd_strip_group *group;
  rd_stripping outer; /* The strip loops that are around the new one. */
  rd_map added;       /* The ops that have been added to the group. */
} rewrite;

static bool is_inside(const rewrite *job, MlirOperation op) {
  op = rd_in_block_of(job->group, op);
  return rd_member_of(job->group, op) || rd_map_get(&job->added, op.ptr);
}

static bool is_used_outside(const rewrite *job, MlirValue value) {
  rd_ops users = rd_users(job->ir, value);
  for (int i = 0; i < users.count; i++)
    if (!is_inside(job, users.items[i]))
      return true;
  return false;
}

static void stand_in_outside(const rewrite *job, MlirValue old, MlirValue new) {
  rd_ops users = rd_users(job->ir, old);
  for (const MlirOperation *user = users.items; user < users.items + users.count; user++)
    for (int i = 0; !is_inside(job, *user) && i < mlirOperationGetNumOperands(*user); i++)
      if (mlirValueEqual(rd_operand(*user, i), old))
        mlirOperationSetOperand(*user, i, new);
  rd_map_put(&job->schedule->tiles, new.ptr, rd_tile_in(job->schedule, old));
}

static void name_loops(const rewrite *job, MlirOperation op, const rd_stripping *outer, int loop) {
  rd_integers loops = {0};
  for (int level = 0; level < job->outer.depth; level++) {
    bool within = level < outer->depth && outer->strips[level] == job->outer.strips[level];
    RD_PUSH(job->ir->arena, &loops, within ? outer->along[level] : RD_UNCUT);
  }
  RD_PUSH(job->ir->arena, &loops, loop);
  rd_set_attribute(op, RD_STRIP_LOOPS, rd_integers_attribute(job->ir, loops));
}

static MlirValue build_copy(rewrite *job, rd_builder builder, MlirValue value, int dim) {
  const rd_tile *tile = rd_tile_in(job->schedule, value);
  MlirValue empty = rd_build_empty(&builder, mlirValueGetType(value));
  MlirValue copy =
      rd_op_is(rd_producer(value), "redist.empty")
          ? empty
          : rd_build_move(&builder, rd_access_identity(job->ir, value, tile->shape.count),
                          rd_access_identity(job->ir, empty, tile->shape.count));
  name_loops(job, rd_producer(copy), &tile->made, dim);
  rd_set_attribute(rd_producer(copy), RD_SOURCE,
                   rd_string_attribute(job->ir, rd_origin_of(job->ir, rd_producer(empty))));
  rd_map_put(&job->added, rd_producer(empty).ptr, copy.ptr);
  rd_map_put(&job->added, rd_producer(copy).ptr, copy.ptr);
  rd_map_put(&job->schedule->tiles, copy.ptr, tile);
  return copy;
}

static bool takes_strips(const rd_strip_member *member) {
  for (int i = 0; i < mlirOperationGetNumOperands(member->op); i++)
    if (member->as_strip[i])
      return true;
  return false;
}

/* Those outside get a twin of what takes no memory, after `end`, and a copy of what is a strip. */
static void serve_outside(rewrite *job, const rd_strip_member *member, MlirOperation end) {
  MlirOperation op = member->op;
  for (int k = 0; k < mlirOperationGetNumResults(op); k++) {
    MlirValue value = rd_result(op, k);
    if (!is_used_outside(job, value))
      continue;
    if (rd_is_transparent(job->schedule, op)) {
      rd_builder builder = rd_after(job->ir, end);
      MlirOperation twin = mlirOperationClone(op);
      rd_insert(&builder, twin);
      stand_in_outside(job, value, rd_result(twin, 0));
    } else if (takes_strips(member)) {
      stand_in_outside(job, value,
                       build_copy(job, rd_after(job->ir, op), value, rd_cut_in(job->group, value)));
    }
  }
}

static void cut_op(rewrite *job, MlirOperation op) {
  const rd_strip_member *member = rd_member_of(job->group, op);
  if (!member)
    return;
  for (int i = 0; i < mlirOperationGetNumOperands(op); i++) {
    MlirValue value = rd_operand(op, i);
    if (member->as_strip[i] && (rd_cut_in(job->group, value) < 0 || is_used_outside(job, value)))
      mlirOperationSetOperand(op, i,
                              build_copy(job, rd_before(job->ir, op), value, member->reads[i]));
  }
  if (member->loop >= 0) {
    rd_stripping outer = rd_stripping_of(job->schedule, op);
    name_loops(job, op, &outer, member->loop);
  }
  rd_ops body = rd_op_is(op, "scf.for") ? rd_block_ops(job->ir, rd_body(op, 0)) : (rd_ops){0};
  for (int i = 0; i < body.count; i++)
    cut_op(job, body.items[i]);
}

/* Moves before `end` the other ops from `op` to `last` that depend on the group. */
static void postpone(const rewrite *job, MlirOperation op, MlirOperation last, MlirOperation end) {
  rd_map late = {.arena = job->ir->arena};
  for (MlirOperation next; !mlirOperationEqual(op, last); op = next) {
    next = mlirOperationGetNextInBlock(op);
    rd_values inputs = is_inside(job, op) ? (rd_values){0} : rd_inputs_of(job->ir, op);
    for (int i = 0; i < inputs.count && !rd_map_get(&late, op.ptr); i++) {
      MlirOperation producer = rd_producer(inputs.items[i]);
      if (!mlirOperationIsNull(producer) &&
          (rd_member_of(job->group, producer) || rd_map_get(&late, producer.ptr))) {
        rd_map_put(&late, op.ptr, op.ptr);
        mlirOperationMoveBefore(op, end);
      }
    }
  }
}

void rd_enclose_in_strips(rd_schedule *schedule, rd_strip_group *group, int64_t size) {
  rd_ir *ir = schedule->ir;
  rewrite job = {schedule, ir, group, group->seed->made, {.arena = ir->arena}};
  rd_strip_members members = group->members;
  MlirOperation last = members.items[members.count - 1]->op;
  postpone(&job, group->first, last, mlirOperationGetNextInBlock(last));
  rd_builder builder = rd_after(ir, last);
  MlirOperation end = rd_producer(rd_build_empty(&builder, mlirValueGetType(group->seed->value)));
  for (int m = members.count - 1; m >= 0; m--)
    serve_outside(&job, members.items[m], end);
  for (int m = 0; m < members.count; m++)
    cut_op(&job, members.items[m]->op);

  rd_ops all = rd_block_ops(ir, mlirOperationGetBlock(end)), inside = {0};
  rd_values kept = {0};
  for (const MlirOperation *op = all.items; op < all.items + all.count; op++) {
    if (!is_inside(&job, *op))
      continue;
    RD_PUSH(ir->arena, &inside, *op);
    for (int k = 0; k < mlirOperationGetNumResults(*op); k++)
      if (is_used_outside(&job, rd_result(*op, k)) ||
          rd_cut_in(group, rd_result(*op, k)) == RD_ACCUMULATED)
        RD_PUSH(ir->arena, &kept, rd_result(*op, k));
  }
  builder = rd_before(ir, end);
  builder.location = mlirOperationGetLocation(group->first);
  MlirOperation region = rd_build(
      &builder, (rd_op_spec){"scf.execute_region",
                             {0},
                             rd_types_of(ir, kept),
                             RD_ATTRIBUTES({RD_STRIP_SIZE, rd_i64_attribute(ir, size)},
                                           {RD_SOURCE, rd_attribute(group->first, RD_SOURCE)}),
                             1});
  for (int k = 0; k < kept.count; k++)
    stand_in_outside(&job, kept.items[k], rd_result(region, k));
  rd_builder body = rd_at_end(ir, rd_add_block(region, 0, (rd_types){0}), builder.location);
  MlirOperation yield = rd_build(&body, (rd_op_spec){.name = "scf.yield", .operands = kept});
  for (int i = 0; i < inside.count; i++)
    mlirOperationMoveBefore(inside.items[i], yield);
  mlirOperationDestroy(end);
}

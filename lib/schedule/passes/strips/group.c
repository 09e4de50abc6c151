/* From the seed on, each op that reads a cut tile joins if it can; one that cannot is late, as is
 * all that depends on it. So the members can always be moved together. Those that keep no large
 * tile from memory then leave again, and earlier producers that serve only members join. */
#include "schedule/passes/strips/group.h"

#include "schedule/form/inserts.h"
#include "schedule/form/ops.h"
#include "schedule/form/strips.h"
#include "support/checked.h"

enum {
  FARTHEST = 1024, /* Ops from the seed, each way. */
  LARGE_PART = 8,  /* A tile is large from this fraction of the seed. */
  FEW_POINTS = 256,
  LATE = RD_ACCUMULATED
};

rd_strip_member *rd_member_of(const rd_strip_group *group, MlirOperation op) {
  rd_strip_member *member = rd_map_get(&group->by_op, op.ptr);
  return member && !member->dropped ? member : NULL;
}

MlirOperation rd_in_block_of(const rd_strip_group *group, MlirOperation op) {
  while (!mlirOperationIsNull(op) &&
         !mlirBlockEqual(mlirOperationGetBlock(op), mlirOperationGetBlock(group->first)))
    op = mlirOperationGetParentOperation(op);
  return op;
}

int rd_cut_in(const rd_strip_group *group, MlirValue value) {
  const int *cut = rd_map_get(&group->cuts, value.ptr);
  return cut ? *cut : RD_UNCUT;
}

static void set_cut(rd_strip_group *group, MlirValue value, int cut) {
  rd_map_put(&group->cuts, value.ptr, RD_COPY(group->cuts.arena, int, &cut, 1));
}

static bool escapes(const rd_strip_group *group, MlirValue value, rd_map *seen) {
  rd_ops users = rd_users(group->schedule->ir, value);
  for (int i = 0; i < users.count; i++) {
    MlirOperation user = rd_in_block_of(group, users.items[i]);
    if (rd_map_get(seen, user.ptr))
      continue;
    rd_map_put(seen, user.ptr, user.ptr);
    if (!rd_member_of(group, user) ||
        (rd_is_transparent(group->schedule, user) && escapes(group, rd_result(user, 0), seen)))
      return true;
  }
  return false;
}

bool rd_escapes(const rd_strip_group *group, MlirValue value) {
  return escapes(group, value, &(rd_map){.arena = group->cuts.arena});
}

static const rd_tile *tile_of(const rd_strip_group *group, MlirValue value) {
  return rd_tile_in(group->schedule, value);
}

static bool is_large(const rd_strip_group *group, MlirValue value) {
  const rd_tile *tile = tile_of(group, value);
  return tile && tile->stored &&
         rd_bytes_in_strip(group->schedule, tile) * LARGE_PART >=
             rd_bytes_in_strip(group->schedule, group->seed);
}

static bool has_range(const rd_strip_group *group, const rd_tile *tile, int dim) {
  for (int level = 0; level < tile->made.depth; level++)
    if (tile->made.along[level] == dim)
      return false;
  return rd_same_range(group->seed, group->dim, tile, dim);
}

/* The first dimension that could be cut. */
static int guess_cut(const rd_strip_group *group, MlirValue value) {
  const rd_tile *tile = tile_of(group, value);
  for (int d = 0; tile && d < tile->shape.count; d++)
    if (has_range(group, tile, d))
      return d;
  return RD_UNCUT;
}

static bool any_is_cut(const rd_strip_group *group, rd_values values) {
  for (int i = 0; i < values.count; i++)
    if (rd_cut_in(group, values.items[i]) != RD_UNCUT)
      return true;
  return false;
}

static rd_strip_member *new_member(const rd_strip_group *group, MlirOperation op) {
  redist_arena *arena = group->cuts.arena;
  int count = (int)mlirOperationGetNumOperands(op);
  rd_strip_member *member = RD_NEW(arena, rd_strip_member, 1);
  *member =
      (rd_strip_member){op, RD_UNCUT, RD_NEW(arena, int, count), RD_NEW(arena, bool, count), false};
  for (int i = 0; i < count; i++)
    member->reads[i] = RD_UNCUT;
  return member;
}

/* Each of these fills in the member and cuts its results, if the op can join. That result is to be
 * cut along `dim`, unless that is RD_UNCUT: the operands then decide. */

static bool cut_kernel(rd_strip_group *group, rd_strip_member *member, int result, int dim) {
  rd_ir *ir = group->schedule->ir;
  MlirOperation op = member->op;
  rd_generic loops = rd_loops_of_kernel(ir, op);
  int loop = dim >= 0 && loops.output_count > 0
                 ? loops.accesses[loops.input_count + result].subscripts[dim].loop
                 : RD_UNCUT;
  for (int i = 0; dim < 0 && i < mlirOperationGetNumOperands(op); i++) {
    int cut = rd_cut_in(group, rd_operand(op, i));
    if (cut >= 0 && cut < loops.accesses[i].dim_count)
      loop = loops.accesses[i].subscripts[cut].loop;
  }
  rd_stripping outer = rd_stripping_of(group->schedule, op);
  if (loop < 0 || !rd_may_cut_loop(op, &loops, loop, &outer))
    return false;
  int range_dim = 0;
  MlirValue range = rd_loop_range(&loops, loop, &range_dim)->value;
  if (!rd_same_range(group->seed, group->dim, tile_of(group, range), range_dim))
    return false;
  rd_ops body = rd_nested_ops(ir, op);
  for (int i = 0; i < body.count; i++)
    if (any_is_cut(group, rd_operands(ir, body.items[i])))
      return false;
  for (int i = 0; i < mlirOperationGetNumOperands(op); i++) {
    int cut = rd_cut_in(group, rd_operand(op, i));
    member->reads[i] = rd_dim_cut_by(&loops.accesses[i], loop);
    if (cut != RD_UNCUT && cut != member->reads[i])
      return false;
  }
  member->loop = loop;
  int updated = rd_updated_operand(ir, op, 0);
  if (updated >= 0 && !loops.reduces[loop] && !rd_accumulates(tile_of(group, rd_result(op, 0))))
    member->as_strip[updated] = true;
  for (int k = 0; k < mlirOperationGetNumResults(op); k++)
    set_cut(group, rd_result(op, k), rd_result_dim_cut_by(&loops, k, loop));
  return true;
}

static bool read_as_strip(const rd_strip_group *group, rd_strip_member *member, int operand,
                          int dim) {
  int cut = rd_cut_in(group, rd_operand(member->op, operand));
  member->reads[operand] = dim;
  member->as_strip[operand] = dim >= 0;
  return cut == RD_UNCUT || cut == dim;
}

/* A sort or a reshape. */
static bool cut_follower(rd_strip_group *group, rd_strip_member *member, int dim) {
  MlirOperation op = member->op;
  const rd_tile *from = tile_of(group, rd_operand(op, 0)), *to = tile_of(group, rd_result(op, 0));
  int count = (int)mlirOperationGetNumOperands(op);
  int read = dim >= 0 ? rd_following_dim(op, to, dim, from) : RD_UNCUT;
  for (int i = 0; dim < 0 && i < count; i++)
    read = (int)rd_max(read, rd_cut_in(group, rd_operand(op, i)));
  int made = read >= 0 ? rd_following_dim(op, from, read, to) : RD_UNCUT;
  for (int i = 0; made >= 0 && i < count; i++)
    if (!read_as_strip(group, member, i, read))
      return false;
  if (made < 0 || (dim >= 0 && made != dim))
    return false;
  for (int k = 0; k < mlirOperationGetNumResults(op); k++)
    set_cut(group, rd_result(op, k), made);
  return true;
}

static rd_strip_member *join(rd_strip_group *group, MlirOperation op, int result, int dim);

static bool is_cheap_to_repeat(const rd_strip_group *group, MlirOperation op) {
  rd_ir *ir = group->schedule->ir;
  if (rd_is_transparent(group->schedule, op) || rd_strip_kind_of(ir, op) != RD_STRIP_KERNEL)
    return rd_op_is(op, "redist.reshape") || rd_has_attribute(op, RD_FUSED);
  rd_generic loops = rd_loops_of_kernel(ir, op);
  int64_t points = 1;
  for (int loop = 0; loop < loops.loop_count; loop++)
    points = rd_capped_product(points, rd_typical_trips(ir, &loops, loop));
  return points <= FEW_POINTS && !is_large(group, rd_result(op, 0));
}

static bool join_in_loop(rd_strip_group *group, MlirOperation op) {
  rd_ir *ir = group->schedule->ir;
  rd_strip_kind kind = rd_strip_kind_of(ir, op);
  bool reads_strips = any_is_cut(group, rd_inputs_of(ir, op));
  if (kind == RD_STRIP_NEVER || kind == RD_STRIP_REPEATS)
    return kind == RD_STRIP_REPEATS && !reads_strips;
  if (!reads_strips && is_cheap_to_repeat(group, op))
    return true;
  if (mlirOperationGetNumResults(op) == 0 ||
      !join(group, op, 0, reads_strips ? RD_UNCUT : guess_cut(group, rd_result(op, 0))))
    return false;
  return rd_cut_in(group, rd_result(op, 0)) != RD_ACCUMULATED;
}

/* All trips run on one strip before the next. What is not cut cannot leave the strip loop. */
static bool cut_loop(rd_strip_group *group, rd_strip_member *member, int result, int dim) {
  MlirOperation op = member->op;
  rd_ops body = rd_block_ops(group->schedule->ir, rd_body(op, 0));
  rd_strip_member *yield = new_member(group, body.items[body.count - 1]);
  int count = (int)mlirOperationGetNumResults(op);
  int first = (int)mlirOperationGetNumOperands(op) - count;
  for (int k = 0; k < count; k++) {
    int cut = k == result && dim >= 0 ? dim : rd_cut_in(group, rd_operand(op, first + k));
    cut = cut >= 0 ? cut : guess_cut(group, rd_result(op, k));
    if (!read_as_strip(group, member, first + k, cut) ||
        (cut < 0 && (rd_is_used(rd_result(op, k)) || is_large(group, rd_result(op, k)))))
      return false;
    set_cut(group, mlirBlockGetArgument(rd_body(op, 0), 1 + k), cut);
  }
  for (int i = 0; i + 1 < body.count; i++)
    if (!join_in_loop(group, body.items[i]))
      return false;
  for (int k = 0; k < count; k++)
    if (!read_as_strip(group, yield, k, member->reads[first + k]))
      return false;
  for (int k = 0; k < count; k++)
    set_cut(group, rd_result(op, k), member->reads[first + k]);
  rd_map_put(&group->by_op, yield->op.ptr, yield);
  return true;
}

static rd_strip_member *join(rd_strip_group *group, MlirOperation op, int result, int dim) {
  /* A tile that is there already would be copied, for a change of a few cells. */
  if (rd_op_is(op, "redist.insert") && !rd_inserts_a_piece(group->schedule->ir, op))
    return NULL;
  rd_strip_kind kind = rd_strip_kind_of(group->schedule->ir, op);
  rd_strip_member *member = new_member(group, op);
  bool joins = kind == RD_STRIP_KERNEL ? cut_kernel(group, member, result, dim)
               : rd_op_is(op, "scf.for")
                   ? cut_loop(group, member, result, dim)
                   : kind == RD_STRIP_FOLLOWS && mlirOperationGetNumResults(op) > 0 &&
                         cut_follower(group, member, dim);
  if (joins)
    rd_map_put(&group->by_op, op.ptr, member);
  return joins ? member : NULL;
}

static int last_use_of_large(const rd_strip_group *group, MlirOperation op, int known) {
  for (int k = 0; k < mlirOperationGetNumResults(op); k++)
    if (is_large(group, rd_result(op, k)))
      known = (int)rd_max(known, tile_of(group, rd_result(op, k))->last_use);
  return known;
}

static void sweep_forwards(rd_strip_group *group) {
  rd_ir *ir = group->schedule->ir;
  int horizon = last_use_of_large(group, group->first, 0);
  MlirOperation op = mlirOperationGetNextInBlock(group->first);
  for (int n = 0;
       n < FARTHEST && !mlirOperationIsNull(op) && rd_time_of(group->schedule, op).start <= horizon;
       n++, op = mlirOperationGetNextInBlock(op)) {
    rd_values inputs = rd_inputs_of(ir, op);
    if (!any_is_cut(group, inputs))
      continue;
    bool late = false;
    for (int i = 0; i < inputs.count; i++)
      late = late || rd_cut_in(group, inputs.items[i]) == LATE;
    rd_strip_member *member = late ? NULL : join(group, op, 0, RD_UNCUT);
    if (member) {
      RD_PUSH(ir->arena, &group->members, member);
      horizon = last_use_of_large(group, op, horizon);
    } else if (rd_keeps_its_place(op)) {
      return;
    }
    for (int k = 0; !member && k < mlirOperationGetNumResults(op); k++)
      set_cut(group, rd_result(op, k), LATE);
  }
}

static bool is_spared(const rd_strip_group *group, MlirValue value) {
  MlirOperation op = rd_producer(value);
  return is_large(group, value) && !rd_is_transparent(group->schedule, op) &&
         rd_cut_in(group, value) >= 0 && (rd_op_is(op, "scf.for") || !rd_escapes(group, value));
}

static void drop_needless_members(rd_strip_group *group) {
  rd_ir *ir = group->schedule->ir;
  rd_map spared = {.arena = ir->arena}, needed = {.arena = ir->arena};
  for (int m = 0; m < group->members.count; m++) {
    MlirOperation op = group->members.items[m]->op;
    rd_values inputs = rd_inputs_of(ir, op);
    for (int i = 0; i < inputs.count; i++)
      if (rd_map_get(&spared, inputs.items[i].ptr))
        rd_map_put(&needed, op.ptr, op.ptr);
    for (int k = 0; k < mlirOperationGetNumResults(op); k++)
      if (rd_is_transparent(group->schedule, op) ? rd_map_get(&needed, op.ptr) != NULL
                                                 : is_spared(group, rd_result(op, k))) {
        rd_map_put(&spared, rd_result(op, k).ptr, op.ptr);
        rd_map_put(&needed, op.ptr, op.ptr);
      }
  }
  for (int m = group->members.count - 1; m >= 0; m--) {
    rd_strip_member *member = group->members.items[m];
    member->dropped = !rd_map_get(&needed, member->op.ptr);
    rd_values inputs = member->dropped ? (rd_values){0} : rd_inputs_of(ir, member->op);
    for (int i = 0; i < inputs.count; i++)
      if (rd_cut_in(group, inputs.items[i]) >= 0)
        rd_map_put(&needed, rd_producer(inputs.items[i]).ptr, member);
  }
}

/* The dimension along which all users read the value, if all are members; else RD_UNCUT. */
static int cut_wanted(const rd_strip_group *group, MlirValue value) {
  int wanted = RD_UNCUT;
  for (MlirOpOperand use = mlirValueGetFirstUse(value); !mlirOpOperandIsNull(use);
       use = mlirOpOperandGetNextUse(use)) {
    MlirOperation user = mlirOpOperandGetOwner(use);
    const rd_strip_member *member = rd_member_of(group, user);
    int dim = member && rd_member_of(group, rd_in_block_of(group, user))
                  ? member->reads[mlirOpOperandGetOperandNumber(use)]
                  : RD_UNCUT;
    if (dim < 0 || (wanted >= 0 && dim != wanted))
      return RD_UNCUT;
    wanted = dim;
  }
  return wanted;
}

/* A view of memory that stays whole would only cost a copy. */
static bool is_worth_pulling(const rd_strip_group *group, MlirOperation op) {
  if (mlirOperationGetNumResults(op) != 1)
    return false;
  if (!rd_op_is(op, "redist.reshape"))
    return rd_has_attribute(op, RD_FUSED) || is_large(group, rd_result(op, 0));
  return rd_op_is(rd_producer(rd_operand(op, 0)), "linalg.generic") &&
         !mlirOperationIsNull(rd_only_user(rd_operand(op, 0)));
}

/* Gives all the members, last first. */
static rd_strip_members sweep_backwards(rd_strip_group *group) {
  rd_ir *ir = group->schedule->ir;
  rd_strip_members all = {0};
  MlirOperation op = group->members.items[group->members.count - 1]->op;
  for (int n = 0; n < 2 * FARTHEST && !mlirOperationIsNull(op);
       n++, op = rd_previous_op(group->schedule, op)) {
    rd_strip_member *member = rd_member_of(group, op);
    if (!member && is_worth_pulling(group, op) && !any_is_cut(group, rd_inputs_of(ir, op))) {
      int dim = cut_wanted(group, rd_result(op, 0));
      member = dim >= 0 ? join(group, op, 0, dim) : NULL;
    }
    if (member)
      RD_PUSH(ir->arena, &all, member);
  }
  return all;
}

rd_strip_group *rd_find_strip_group(const rd_schedule *schedule, const rd_tile *seed, int dim) {
  redist_arena *arena = schedule->ir->arena;
  rd_strip_group *group = RD_NEW(arena, rd_strip_group, 1);
  *group = (rd_strip_group){
      schedule, seed, dim, {0}, rd_producer(seed->value), {.arena = arena}, {.arena = arena}};
  rd_strip_member *first =
      has_range(group, seed, dim)
          ? join(group, group->first, (int)mlirOpResultGetResultNumber(seed->value), dim)
          : NULL;
  if (!first)
    return NULL;
  RD_PUSH(arena, &group->members, first);
  sweep_forwards(group);
  if (!is_spared(group, seed->value))
    return NULL;
  drop_needless_members(group);
  rd_strip_members all = sweep_backwards(group);
  group->members.count = 0;
  for (int m = all.count - 1; m >= 0; m--)
    RD_PUSH(arena, &group->members, all.items[m]);
  return group;
}

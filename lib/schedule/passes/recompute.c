/* Under a memory limit, makes again the tiles that would only wait across the peak:
 *
 *   %g = all_gather %w              %g = all_gather %w
 *   %y = %x @ %g                    %y = %x @ %g
 *   ...                     ->      ...
 *                                   %h = all_gather %w
 *   %z = %d @ %g                    %z = %d @ %h
 *
 * Those that cost least for their bytes go first. What a tile is made from then stays, so a long
 * chain is halved in each round. */
#include <math.h>
#include <stdlib.h>

#include "dialect/dialect.h"
#include "ir/manual.h"
#include "ir/rewrites.h"
#include "schedule/form/generics.h"
#include "schedule/form/ops.h"
#include "schedule/passes/passes.h"
#include "schedule/passes/pressure.h"
#include "schedule/verify.h"

/* Costs are in passes over a byte. */
enum { MOST_ROUNDS = 24, LONGEST_CHAIN = 3, STEP_COST = 4, PRODUCT_TERMS_IN_A_PASS = 32 };

typedef struct {
  const rd_schedule *schedule;
  rd_ir *ir;
  rd_map last_uses; /* By tile with memory of its own: the last use of that memory. */
  int peak;         /* The time. */
  double bytes;     /* Then. */
} survey;

typedef struct {
  MlirValue tile;
  int time;
  double saving, cost;
  rd_values remade, needed; /* The tiles that are made again, and those that this starts from. */
} choice;

static int last_use_of(const survey *found, MlirValue tile) {
  const rd_tile *last = rd_map_get(&found->last_uses, tile.ptr);
  return (last ? last : rd_tile_in(found->schedule, tile))->last_use;
}

static survey find_peak(const rd_schedule *schedule) {
  rd_ir *ir = schedule->ir;
  survey found = {.schedule = schedule, .ir = ir, .last_uses = {.arena = ir->arena}};
  rd_ops ops = rd_nested_ops(ir, schedule->function);
  int end = schedule->op_at.count;
  int returns = rd_time_of(schedule, mlirBlockGetTerminator(rd_body(schedule->function, 0))).start;
  double *change = RD_NEW(ir->arena, double, end + 1), alive = 0;
  for (int i = ops.count - 1; i >= 0; i--) {
    MlirOperation op = ops.items[i];
    for (int k = 0; k < mlirOperationGetNumResults(op) && rd_is_tensor(rd_result(op, k)); k++) {
      MlirValue tile = rd_result(op, k);
      int last = last_use_of(&found, tile);
      if (rd_rule_of(op).storage == RD_VIEWS && last > last_use_of(&found, rd_operand(op, 0)))
        rd_map_put(&found.last_uses, rd_operand(op, 0).ptr,
                   RD_COPY(ir->arena, rd_tile, &(rd_tile){.last_use = last}, 1));
      double bytes = last == returns ? 0 : rd_bytes_taken(schedule, tile);
      change[rd_time_of(schedule, op).start] += bytes;
      change[last + 1] -= bytes;
    }
  }
  for (int time = 0; time < end; time++) {
    alive += change[time];
    found.peak = alive > found.bytes ? time : found.peak;
    found.bytes = fmax(alive, found.bytes);
  }
  return found;
}

/* A step where ranks go their own ways would not meet its partners. */
static bool may_add_step(MlirOperation op) {
  while (!mlirOperationIsNull(op) && !rd_has_attribute(op, RD_RANKS_MARK))
    op = mlirOperationGetParentOperation(op);
  return mlirOperationIsNull(op);
}

/* INFINITY if the op cannot run twice. */
static double cost_of(const survey *found, MlirOperation op) {
  redist_step_kind kind;
  if (mlirOperationIsNull(op) || mlirOperationGetNumResults(op) != 1 || rd_keeps_its_place(op))
    return INFINITY;
  double bytes = rd_bytes_taken(found->schedule, rd_result(op, 0));
  if (rd_is_step(op, &kind))
    return may_add_step(op) ? STEP_COST * bytes : INFINITY;
  if (!rd_op_is(op, "linalg.generic") || rd_has_attribute(op, "redist.tree"))
    return INFINITY;
  rd_generic generic = rd_generic_read(found->ir, op);
  double terms = 1;
  for (int loop = 0; loop < generic.loop_count; loop++)
    terms *= generic.reduces[loop] ? (double)rd_typical_trips(found->ir, &generic, loop) : 1;
  return bytes * (1 + terms / (rd_has_attribute(op, RD_PRODUCT) ? PRODUCT_TERMS_IN_A_PASS : 1));
}

/* An operand that is gone by the peak is made again too, or else kept if it is smaller. */
static void plan_remaking(const survey *found, MlirValue tile, int depth, choice *plan) {
  redist_arena *arena = found->ir->arena;
  MlirOperation op = rd_producer(tile);
  plan->cost += cost_of(found, op);
  RD_PUSH(arena, &plan->remade, tile);
  rd_values sources = rd_tiles_behind(found->schedule, op);
  for (const MlirValue *source = sources.items; source < sources.items + sources.count; source++) {
    double extra =
        last_use_of(found, *source) >= found->peak ? 0 : rd_bytes_taken(found->schedule, *source);
    if (extra > plan->saving / 4 && depth < LONGEST_CHAIN &&
        isfinite(cost_of(found, rd_producer(*source)))) {
      plan_remaking(found, *source, depth + 1, plan);
    } else {
      plan->saving -= extra;
      RD_PUSH(arena, &plan->needed, *source);
    }
  }
}

static int cheapest_first(const void *left, const void *right) {
  const choice *a = left, *b = right;
  double difference = a->cost / a->saving - b->cost / b->saving;
  return difference < 0 ? -1 : difference > 0 ? 1 : a->time - b->time;
}

static bool has_any(const rd_map *set, rd_values values) {
  for (int i = 0; i < values.count; i++)
    if (rd_map_get(set, values.items[i].ptr))
      return true;
  return false;
}

static void add_all(rd_map *set, rd_values values) {
  for (int i = 0; i < values.count; i++)
    rd_map_put(set, values.items[i].ptr, values.items[i].ptr);
}

/* Adds to `remade` the tiles that wait across `peak`, in its block, until they save `wanted`. */
static double choose(const survey *found, MlirOperation peak, double wanted, rd_map *remade) {
  const rd_schedule *schedule = found->schedule;
  redist_arena *arena = found->ir->arena;
  rd_map in_use = {.arena = arena}, needed = {.arena = arena};
  add_all(&in_use, rd_tiles_behind(schedule, peak));
  RD_VECTOR(choice) choices = {0};
  for (MlirOperation op = rd_previous_op(schedule, peak); !mlirOperationIsNull(op);
       op = rd_previous_op(schedule, op)) {
    if (!isfinite(cost_of(found, op)))
      continue;
    choice plan = {.tile = rd_result(op, 0),
                   .time = rd_time_of(schedule, op).start,
                   .saving = rd_bytes_taken(schedule, rd_result(op, 0))};
    if (plan.saving == 0 || last_use_of(found, plan.tile) <= found->peak ||
        rd_map_get(&in_use, plan.tile.ptr))
      continue;
    plan_remaking(found, plan.tile, 1, &plan);
    if (plan.saving > found->bytes / 1024)
      RD_PUSH(arena, &choices, plan);
  }
  if (choices.count > 0)
    qsort(choices.items, (size_t)choices.count, sizeof(choice), cheapest_first);
  double saved = 0;
  for (const choice *plan = choices.items; plan < choices.items + choices.count && saved < wanted;
       plan++) {
    if (has_any(remade, plan->needed) || has_any(&needed, plan->remade))
      continue;
    add_all(remade, plan->remade);
    add_all(&needed, plan->needed);
    saved += plan->saving;
  }
  return saved;
}

typedef struct {
  const rd_schedule *schedule;
  const rd_map *remade;
  rd_map twins; /* By value: what later ops use in its place, which may be itself. */
} rewrite;

static void use_twins(rewrite *job, MlirOperation user, MlirOperation before);

static MlirValue twin_of(rewrite *job, MlirValue value, MlirOperation before) {
  rd_ir *ir = job->schedule->ir;
  MlirValue twin = {rd_map_get(&job->twins, value.ptr)};
  if (!mlirValueIsNull(twin) || !rd_tile_in(job->schedule, value))
    return mlirValueIsNull(twin) ? value : twin;
  MlirOperation op = rd_producer(value);
  bool differs = rd_map_get(job->remade, value.ptr) || rd_op_is(op, "redist.empty");
  rd_values inputs =
      !differs && rd_is_transparent(job->schedule, op) ? rd_inputs_of(ir, op) : (rd_values){0};
  for (int i = 0; i < inputs.count; i++)
    differs = differs || (!rd_op_is(rd_producer(inputs.items[i]), "redist.empty") &&
                          !mlirValueEqual(twin_of(job, inputs.items[i], before), inputs.items[i]));
  twin = value;
  if (differs && mlirBlockEqual(mlirOperationGetBlock(op), mlirOperationGetBlock(before))) {
    MlirOperation copy = mlirOperationClone(op);
    rd_builder builder = rd_before(ir, before);
    rd_insert(&builder, copy);
    use_twins(job, copy, copy);
    twin = rd_result(copy, 0);
  }
  rd_map_put(&job->twins, value.ptr, twin.ptr);
  return twin;
}

static void use_twins(rewrite *job, MlirOperation user, MlirOperation before) {
  rd_ops users = rd_nested_ops(job->schedule->ir, user);
  RD_PUSH(job->schedule->ir->arena, &users, user);
  for (const MlirOperation *op = users.items; op < users.items + users.count; op++)
    for (int i = 0; i < mlirOperationGetNumOperands(*op); i++)
      mlirOperationSetOperand(*op, i, twin_of(job, rd_operand(*op, i), before));
}

/* Works outwards from the block of the peak. False if nothing can be saved. */
static bool lower_peak(const survey *found, double goal) {
  const rd_schedule *schedule = found->schedule;
  for (MlirOperation peak = schedule->op_at.items[found->peak]; !rd_op_is(peak, "func.func");
       peak = mlirOperationGetParentOperation(peak)) {
    rd_map remade = {.arena = found->ir->arena};
    if (choose(found, peak, found->bytes - goal, &remade) == 0)
      continue;
    rewrite job = {schedule, &remade, {.arena = found->ir->arena}};
    for (MlirOperation op = mlirOperationGetNextInBlock(peak); !mlirOperationIsNull(op);
         op = mlirOperationGetNextInBlock(op))
      if (!rd_is_transparent(schedule, op))
        use_twins(&job, op, op);
    rd_remove_dead_ops(found->ir, schedule->function);
    return true;
  }
  return false;
}

void rd_recompute(rd_ir *ir, MlirOperation function, const rd_effort *effort) {
  double goal = -1;
  for (int round = 0; effort->part_to_remake > 0 && round < MOST_ROUNDS; round++) {
    const rd_schedule *schedule = rd_read_schedule(ir, function, RD_WITH_KERNELS);
    if (!schedule)
      return;
    survey found = find_peak(schedule);
    goal = round == 0 ? found.bytes * (1 - effort->part_to_remake) : goal;
    if (found.bytes <= goal || !lower_peak(&found, goal))
      return;
  }
}

/* Runs a chain of ops a strip at a time where its intermediates are much larger than its results,
 * so that they stay in the cache and never exist whole:
 *
 *   %s = %q @ %k                    %o = scf.execute_region {redist.strip_size = 64} {
 *   %e = exp %s            ->         %s = %q @ %k       64 rows of %s, %e and %z
 *   %z = sum %e                       ...
 *   %o = (%e @ %v) / %z             }
 *
 * So does a chain whose kernels read one huge tile in turn, as x.T @ f(x @ w) does.
 * The largest tiles go first. A strip that is still large is cut again, along another dimension. */
#include <stdlib.h>

#include "schedule/form/loads.h"
#include "schedule/form/strips.h"
#include "schedule/passes/strips/enclose.h"
#include "schedule/passes/strips/size.h"
#include "schedule/verify.h"

enum { MOST_ROUNDS = 3 * RD_MAX_STRIP_DEPTH };

typedef struct {
  const rd_tile *tile;
  double bytes;
  int time;
} seed;

typedef struct {
  rd_strip_group *group;
  rd_strip_plan plan;
} candidate;

typedef RD_VECTOR(seed) seeds;

static int largest_first(const void *left, const void *right) {
  const seed *a = left, *b = right;
  return a->bytes > b->bytes ? -1 : a->bytes < b->bytes ? 1 : a->time - b->time;
}

/* Whether a kernel streams a tile that another op needs too. What it makes of that may be small. */
static bool shares_a_stream(const rd_schedule *schedule, MlirOperation op) {
  if (!rd_op_is(op, "linalg.generic") || rd_has_attribute(op, RD_FUSED) ||
      rd_stripping_of(schedule, op).depth > 0)
    return false;
  rd_loads loads = rd_loads_of(schedule, op);
  for (int i = 0; i < 2 && rd_has_attribute(op, RD_PRODUCT); i++)
    RD_PUSH(schedule->ir->arena, &loads,
            (rd_load){.tile = rd_tile_in(schedule, rd_operand(op, i))});
  for (int i = 0; i < loads.count; i++)
    if (rd_is_streamed(schedule, loads.items[i].tile) &&
        loads.items[i].tile->last_use > rd_time_of(schedule, op).end)
      return true;
  return false;
}

static seeds find_seeds(const rd_schedule *schedule, const rd_effort *effort) {
  rd_ir *ir = schedule->ir;
  rd_ops ops = rd_nested_ops(ir, schedule->function);
  seeds found = {0};
  for (const MlirOperation *op = ops.items; op < ops.items + ops.count; op++) {
    seed largest = {
        .bytes = shares_a_stream(schedule, *op) ? 0 : RD_STRIPS_OF_A_SEED * effort->strip_bytes,
        .time = rd_time_of(schedule, *op).start};
    for (int k = 0; !rd_is_transparent(schedule, *op) && k < mlirOperationGetNumResults(*op); k++) {
      const rd_tile *tile = rd_tile_in(schedule, rd_result(*op, k));
      double bytes = tile && tile->stored ? rd_bytes_in_strip(schedule, tile) : 0;
      if (bytes > largest.bytes && tile->made.depth < RD_MAX_STRIP_DEPTH)
        largest = (seed){tile, bytes, largest.time};
    }
    if (largest.tile)
      RD_PUSH(ir->arena, &found, largest);
  }
  if (found.count > 0)
    qsort(found.items, (size_t)found.count, sizeof(seed), largest_first);
  return found;
}

/* The outermost dimension, unless another spares clearly more. */
static candidate best_for(const rd_schedule *schedule, const rd_tile *tile,
                          const rd_effort *effort) {
  candidate best = {0};
  for (int dim = 0; dim < tile->shape.count; dim++) {
    rd_strip_group *group =
        tile->shape.items[dim] == 1 ? NULL : rd_find_strip_group(schedule, tile, dim);
    rd_strip_plan plan = group ? rd_plan_strips(group, effort) : (rd_strip_plan){0};
    if (plan.size > 0 && plan.spared > 1.25 * best.plan.spared)
      best = (candidate){group, plan};
  }
  return best;
}

/* Marks the times of the ops that the group moves, unless another has one of them. */
static bool claim(const rd_strip_group *group, bool *claimed) {
  const rd_schedule *schedule = group->schedule;
  rd_strip_members members = group->members;
  for (int marking = 0; marking < 2; marking++)
    for (int m = 0; m < members.count; m++) {
      rd_lifetime time = rd_time_of(schedule, members.items[m]->op);
      if (mlirOperationEqual(members.items[m]->op, group->first))
        time.end = rd_time_of(schedule, members.items[members.count - 1]->op).end;
      for (int t = time.start; t <= time.end; t++) {
        if (!marking && claimed[t])
          return false;
        claimed[t] = marking;
      }
    }
  return true;
}

/* Makes the strip loops that do not touch each other. False if there were none. */
static bool make_round(rd_schedule *schedule, const rd_effort *effort, rd_map *refused) {
  redist_arena *arena = schedule->ir->arena;
  bool *claimed = RD_NEW(arena, bool, rd_time_of(schedule, schedule->function).end + 1);
  RD_VECTOR(candidate) chosen = {0};
  seeds found = find_seeds(schedule, effort);
  for (const seed *each = found.items; each < found.items + found.count; each++) {
    const intptr_t key[] = {(intptr_t)each->tile->value.ptr, each->tile->made.depth};
    if (claimed[each->time] || rd_map_get_bytes(refused, key, sizeof key))
      continue;
    candidate best = best_for(schedule, each->tile, effort);
    if (!best.group)
      rd_map_put_bytes(refused, key, sizeof key, each);
    else if (claim(best.group, claimed))
      RD_PUSH(arena, &chosen, best);
  }
  for (int i = 0; i < chosen.count; i++)
    rd_enclose_in_strips(schedule, chosen.items[i].group, chosen.items[i].plan.size);
  return chosen.count > 0;
}

void rd_make_strips(rd_ir *ir, MlirOperation function, const rd_effort *effort) {
  rd_map refused = {.arena = ir->arena};
  for (int round = 0; effort->strip_bytes > 0 && round < MOST_ROUNDS; round++) {
    rd_schedule *schedule = rd_read_schedule(ir, function, RD_WITH_KERNELS);
    if (!schedule || !make_round(schedule, effort, &refused))
      return;
  }
}

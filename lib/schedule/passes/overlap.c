/* Lets large steps travel while the rank works. Each starts once the step before it has finished,
 * and is waited for where its result is needed, so at most two are in flight:
 *
 *   %a = all_gather %v              %s = all_gather %v {redist.channel = 1}
 *   %y = %x @ %a                    %a = redist.wait %s
 *   %b = all_gather %w      ->      %t = all_gather %w {redist.channel = 1}
 *   %z = %y @ %b                    %y = %x @ %a
 *                                   %b = redist.wait %t
 *                                   %z = %y @ %b
 *
 * The kernel that feeds a step runs in bands, and so does one that has nothing else to wait behind.
 * A stencil starts on its interior, while its halos travel.
 */
#include "dialect/dialect.h"
#include "ir/manual.h"
#include "plan/step.h"
#include "schedule/form/bands.h"
#include "schedule/form/interiors.h"
#include "schedule/form/ops.h"
#include "schedule/passes/passes.h"
#include "schedule/passes/work.h"

typedef struct {
  rd_ir *ir;
  rd_ops ops; /* Of one block, in their present order. */
} block_state;

/* Whether a step may be in flight around it: it calls MPI only through the engine. */
static bool is_quiet(rd_ir *ir, MlirOperation op) {
  static const char *const local[] = {"scf.execute_region", "redist.fft",          "redist.sort",
                                      "redist.insert",      "redist.index_update", "redist.copy"};
  for (size_t i = 0; i < RD_COUNT(local); i++)
    if (rd_op_is(op, local[i]))
      return true;
  redist_step_kind kind;
  if (rd_has_attribute(op, RD_INTERIOR))
    return false;
  if (rd_is_step(op, &kind))
    return !rd_has_attribute(op, RD_CHANNEL) && !rd_is_large_step(ir, op);
  return rd_is_light(ir, op) ||
         (rd_op_is(op, "linalg.generic") && !rd_has_attribute(op, "redist.tree"));
}

static bool reads(rd_ir *ir, MlirOperation user, MlirOperation maker) {
  rd_values inputs = rd_inputs_of(ir, user);
  for (int i = 0; i < inputs.count; i++)
    if (mlirValueIsAOpResult(inputs.items[i]) &&
        mlirOperationEqual(rd_producer(inputs.items[i]), maker))
      return true;
  return false;
}

static bool is_tied(rd_ir *ir, rd_ops party, MlirOperation op, int way) {
  for (int i = 0; i < party.count; i++)
    if (way < 0 ? reads(ir, party.items[i], op) : reads(ir, op, party.items[i]))
      return true;
  return false;
}

static bool is_start(MlirOperation op) {
  return rd_has_attribute(op, RD_CHANNEL);
}

/* Moves the op at `from` up (`way` is -1) or down (1) as far as it may go, with the light ops that
 * it is tied to. Those move only to gain long work, and a start no further than that. */
static void travel(block_state *block, int from, int way) {
  enum { LARGEST_PARTY = 16, FURTHEST = 256 };
  rd_ir *ir = block->ir;
  MlirOperation *ops = block->ops.items;
  rd_ops party = {0}, passed = {0};
  RD_PUSH(ir->arena, &party, ops[from]);
  int party_count = 1, passed_count = 0, starts = 0;
  bool gains = false;
  for (int at = from + way; at >= 0 && at < block->ops.count && passed.count < FURTHEST;
       at += way) {
    if (is_tied(ir, party, ops[at], way)) {
      if (!rd_is_light(ir, ops[at]) || party.count == LARGEST_PARTY)
        break;
      RD_PUSH(ir->arena, &party, ops[at]);
      continue;
    }
    if (!is_quiet(ir, ops[at]) && !(way > 0 && is_start(ops[at]) && starts++ == 0))
      break;
    RD_PUSH(ir->arena, &passed, ops[at]);
    bool is_worth_it = rd_is_long(ir, ops[at]);
    gains = gains || is_worth_it;
    if (is_worth_it || (way > 0 && (gains || party.count == 1))) {
      party_count = party.count;
      passed_count = passed.count;
    }
  }
  for (int i = 0; i < passed_count; i++)
    ops[from + way * i] = passed.items[i];
  for (int i = 0, at = from + way * passed_count; passed_count > 0 && i < party_count;
       i++, at += way) {
    ops[at] = party.items[i];
    (way < 0 ? mlirOperationMoveBefore : mlirOperationMoveAfter)(ops[at], ops[at - way]);
  }
}

static int place_of(const block_state *block, MlirOperation op, int from) {
  while (!mlirOperationEqual(block->ops.items[from], op))
    from++;
  return from;
}

static MlirOperation start(rd_ir *ir, MlirOperation step) {
  rd_set_attribute(step, RD_CHANNEL, rd_i64_attribute(ir, 1));
  rd_builder builder = rd_before(ir, mlirOperationGetNextInBlock(step));
  builder.location = mlirOperationGetLocation(step);
  MlirValue arrived = rd_build_unary(&builder, "redist.wait", rd_result(step, 0));
  mlirValueReplaceAllUsesOfWith(rd_result(step, 0), arrived);
  mlirOperationSetOperand(rd_producer(arrived), 0, rd_result(step, 0));
  rd_set_attribute(rd_producer(arrived), RD_SOURCE, rd_attribute(step, RD_SOURCE));
  return rd_producer(arrived);
}

/* Gives whether any work now runs while the step at `at` is in flight. */
static bool cut_into_bands(const block_state *block, int at, int wait) {
  rd_ir *ir = block->ir;
  const MlirOperation *ops = block->ops.items;
  bool overlaps = false;
  for (int i = at + 1; i < wait; i++)
    overlaps = overlaps || rd_is_long(ir, ops[i]);
  if (!overlaps && rd_is_long(ir, ops[wait + 1]) &&
      rd_arriving_loop(ir, ops[wait], ops[wait + 1]) >= 0) {
    rd_set_attribute(ops[wait + 1], RD_ARRIVING, mlirUnitAttrGet(ir->context));
    return true;
  }
  for (int i = at - 1; i >= 0 && rd_is_long(ir, ops[i]) && rd_may_leave(ir, ops[i], ops[i + 1]);
       i--) {
    rd_set_attribute(ops[i], RD_LEAVING, mlirUnitAttrGet(ir->context));
    overlaps = true;
  }
  return overlaps;
}

static void overlap_block(rd_ir *ir, MlirBlock body) {
  block_state block = {.ir = ir};
  rd_ops given = rd_block_ops(ir, body), steps = {0}, waits = {0};
  for (const MlirOperation *op = given.items; op < given.items + given.count; op++) {
    bool branches = rd_rule_of(*op).storage >= RD_COUNTS && !rd_has_attribute(*op, RD_RANKS_MARK);
    for (int r = 0; branches && r < mlirOperationGetNumRegions(*op); r++)
      if (!mlirBlockIsNull(rd_body(*op, r)))
        overlap_block(ir, rd_body(*op, r));
    if (rd_is_large_step(ir, *op))
      RD_PUSH(ir->arena, &steps, *op);
  }
  for (int i = 0; i < given.count; i++) {
    RD_PUSH(ir->arena, &block.ops, given.items[i]);
    if (waits.count < steps.count && mlirOperationEqual(given.items[i], steps.items[waits.count])) {
      MlirOperation wait = start(ir, given.items[i]);
      travel(&block, block.ops.count - 1, -1);
      RD_PUSH(ir->arena, &block.ops, wait);
      RD_PUSH(ir->arena, &waits, wait);
    }
  }
  for (int k = 0, at = 0; k < steps.count; k++) {
    at = place_of(&block, steps.items[k], at);
    travel(&block, place_of(&block, waits.items[k], at), 1);
  }
  rd_ops idle = {0};
  for (int k = 0, at = 0; k < steps.count; k++) {
    at = place_of(&block, steps.items[k], at);
    if (!cut_into_bands(&block, at, place_of(&block, waits.items[k], at)))
      RD_PUSH(ir->arena, &idle, waits.items[k]);
  }
  for (const MlirOperation *wait = idle.items; wait < idle.items + idle.count; wait++) {
    rd_set_attribute(rd_producer(rd_operand(*wait, 0)), RD_CHANNEL, mlirAttributeGetNull());
    mlirValueReplaceAllUsesOfWith(rd_result(*wait, 0), rd_operand(*wait, 0));
    mlirOperationDestroy(*wait);
  }
}

/* Where much of a tile travels, there is little interior, and an early start gains more. */
static bool leaves_interior(rd_ir *ir, MlirOperation step) {
  rd_change change = rd_change_of(ir->arena, rd_layout_of(ir, rd_operand(step, 0)),
                                  rd_layout_of(ir, rd_result(step, 0)));
  return !change.known || change.traffic.received <= change.traffic.to_tile / 2;
}

static void overlap_stencil(const rd_schedule *schedule, MlirOperation op, rd_ops *steps) {
  rd_ir *ir = schedule->ir;
  rd_values halos = rd_halos_before(schedule, op);
  for (int i = 0; i < halos.count; i++)
    if (rd_op_is(rd_producer(halos.items[i]), "redist.wait") ||
        !leaves_interior(ir, rd_producer(halos.items[i])))
      return;
  rd_interior interior;
  if (halos.count == 0 || !rd_find_interior(schedule, op, halos, &interior))
    return;
  rd_set_attribute(op, RD_INTERIOR, mlirUnitAttrGet(ir->context));
  for (int i = 0; i < halos.count; i++)
    RD_PUSH(ir->arena, steps, rd_producer(halos.items[i]));
}

static void overlap_stencils(rd_ir *ir, MlirOperation function) {
  rd_ops ops = rd_nested_ops(ir, function), steps = {0};
  bool has_halos = false;
  for (int i = 0; i < ops.count && !has_halos; i++)
    has_halos = rd_brings_halo(ir, ops.items[i]);
  const rd_schedule *schedule = has_halos ? rd_read_tiles(ir, function) : NULL;
  for (const MlirOperation *op = ops.items; schedule && op < ops.items + ops.count; op++)
    if (rd_op_is(*op, "linalg.generic") && rd_is_long(ir, *op) &&
        !rd_op_is(mlirOperationGetParentOperation(*op), "scf.execute_region"))
      overlap_stencil(schedule, *op, &steps);
  for (int i = 0; i < steps.count; i++)
    start(ir, steps.items[i]);
}

void rd_overlap(rd_ir *ir, MlirOperation function, const rd_effort *effort) {
  if (!effort->overlaps)
    return;
  overlap_stencils(ir, function);
  overlap_block(ir, rd_body(function, 0));
}

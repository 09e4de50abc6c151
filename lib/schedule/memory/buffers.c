/* Gives tiles buffers in program order. A tile that a loop or a branch yields changes hands by a
 * swap of pointers:
 *
 *   for (...) {
 *     kernel(tile0, tile1);             the body reads the carried tile and makes the next
 *     RT_SWAP(float *, tile0, tile1);
 *   }
 */
#include "schedule/memory/buffers.h"

#include "schedule/form/bands.h"
#include "schedule/form/loads.h"
#include "schedule/form/ops.h"
#include "support/checked.h"

typedef struct {
  rd_schedule *schedule;
  rd_ir *ir;
  bool choosing;
  rd_map numbers;    /* Of the buffers so far. */
  rd_map not_before; /* By tile: an argument that its buffer should not be written before. */
} walker;

static rd_tile *tile_of(const walker *walk, MlirValue value) {
  return rd_tile_in(walk->schedule, value);
}

static int now(const walker *walk, MlirOperation op) {
  return rd_time_of(walk->schedule, op).start;
}

/* What redist.buffers says of that result, or -1. */
static int64_t wanted_number(const walker *walk, MlirOperation op, int result) {
  rd_integers numbers = rd_integers_of(walk->ir, rd_attribute(op, RD_BUFFERS));
  return result < numbers.count ? numbers.items[result] : -1;
}

static void hold(rd_buffer *buffer, rd_tile *tile) {
  tile->buffer = buffer;
  buffer->last_read = (int)rd_max(buffer->last_read, tile->last_read);
  buffer->last = (int)rd_max(buffer->last, tile->last_use);
  buffer->busy_until = (int)rd_max(buffer->busy_until, tile->last_use);
}

static rd_buffer *make_buffer(const walker *walk, const rd_tile *tile) {
  rd_buffer *buffer = RD_NEW(walk->ir->arena, rd_buffer, 1);
  *buffer = (rd_buffer){.number = -1, .tile = tile, .group = buffer, .slot = -1, .result = -1};
  return buffer;
}

static rd_buffer *new_buffer(walker *walk, MlirOperation op, int result) {
  int64_t number = walk->choosing ? walk->schedule->buffers.count : wanted_number(walk, op, result);
  if (number < 0 || number > INT32_MAX)
    rd_op_error(walk->ir, op, RD_BUFFERS " must give result %d a buffer", result);
  else if (rd_map_get_bytes(&walk->numbers, &number, sizeof number))
    rd_op_error(walk->ir, op,
                "result %d cannot be in buffer %d, which is neither new nor one that the op may "
                "overwrite",
                result, (int)number);
  rd_buffer *buffer = make_buffer(walk, tile_of(walk, rd_result(op, result)));
  buffer->number = (int)number;
  buffer->first = buffer->last = buffer->busy_until = now(walk, op);
  rd_map_put_bytes(&walk->numbers, &number, sizeof number, buffer);
  RD_PUSH(walk->ir->arena, &walk->schedule->buffers, buffer);
  return buffer;
}

/* Writes the numbers of the results' buffers, or compares them. */
static void record(const walker *walk, MlirOperation op) {
  rd_integers numbers = {0};
  bool any = false;
  for (int k = 0; k < mlirOperationGetNumResults(op); k++) {
    const rd_tile *tile = tile_of(walk, rd_result(op, k));
    int number = tile && tile->buffer ? tile->buffer->number : -1;
    RD_PUSH(walk->ir->arena, &numbers, number);
    any = any || number >= 0;
    if (!walk->choosing && walk->ir->error_count == 0 && wanted_number(walk, op, k) != number)
      rd_op_error(walk->ir, op, RD_BUFFERS " must be %d for result %d", number, k);
  }
  if (walk->choosing)
    rd_set_attribute(op, RD_BUFFERS,
                     any ? rd_integers_attribute(walk->ir, numbers) : mlirAttributeGetNull());
}

/* Gives the op a copy of that operand, which `why` says that it cannot have. */
static rd_buffer *copy_operand(walker *walk, MlirOperation op, int operand, const char *why) {
  const rd_tile *old = tile_of(walk, rd_operand(op, operand));
  if (!walk->choosing) {
    rd_op_error(walk->ir, op, "operand %d needs a redist.copy: %s", operand, why);
    return old->buffer;
  }
  rd_builder builder = rd_before(walk->ir, op);
  MlirOperation copy = rd_producer(rd_build_unary(&builder, "redist.copy", old->value));
  mlirOperationSetOperand(op, operand, rd_result(copy, 0));
  rd_tile *tile = rd_add_copy(walk->schedule, copy, old, op);
  hold(new_buffer(walk, copy, 0), tile);
  record(walk, copy);
  return tile->buffer;
}

/* Whether the op is the last to use what the buffer holds. */
static bool may_overwrite(const walker *walk, MlirOperation op, const rd_buffer *buffer) {
  return buffer->number >= 0 && buffer->busy_until <= now(walk, op);
}

/* The buffer of an operand that the op changes in place. */
static rd_buffer *take_over(walker *walk, MlirOperation op, int operand) {
  rd_buffer *buffer = tile_of(walk, rd_operand(op, operand))->buffer;
  bool alone = may_overwrite(walk, op, buffer) && buffer->last_read < now(walk, op);
  for (int i = 0; alone && i < mlirOperationGetNumOperands(op); i++) {
    const rd_tile *other = tile_of(walk, rd_operand(op, i));
    alone = i == operand || !other || other->buffer != buffer;
  }
  return alone ? buffer
               : copy_operand(walk, op, operand, "the op changes it, and it is needed as it is");
}

/* Whether a result that may go over what the buffer holds does so. */
static bool overwrites(const walker *walk, MlirOperation op, int result, const rd_buffer *buffer) {
  if (!may_overwrite(walk, op, buffer))
    return false;
  for (int k = 0; k < result; k++)
    if (tile_of(walk, rd_result(op, k))->buffer == buffer)
      return false;
  if (!walk->choosing)
    return wanted_number(walk, op, result) == buffer->number;
  const rd_buffer *argument = rd_map_get(&walk->not_before, rd_result(op, result).ptr);
  return !argument || buffer->first >= argument->last || now(walk, op) < argument->last;
}

static rd_buffer *buffer_for(walker *walk, MlirOperation op, int result, rd_loads loads) {
  rd_storage storage = rd_rule_of(op).storage;
  const rd_tile *tile = tile_of(walk, rd_result(op, result));
  const rd_tile *first = mlirOperationGetNumOperands(op) ? tile_of(walk, rd_operand(op, 0)) : NULL;
  if (tile->whole_from < tile->made.depth) {
    rd_buffer *whole = new_buffer(walk, op, result);
    whole->first =
        now(walk, tile->made.strips[tile->whole_from]->op); /* Earlier strips are in it. */
    return whole;
  }
  int updated = rd_updated_operand(walk->ir, op, result);
  if (updated >= 0)
    return take_over(walk, op, updated);
  if (storage == RD_IS_CONSTANT)
    return make_buffer(walk, tile);
  if (first && (storage == RD_VIEWS || (storage == RD_MAY_OVERWRITE && rd_same_size(first, tile) &&
                                        overwrites(walk, op, result, first->buffer))))
    return first->buffer;
  for (const rd_load *load = loads.items; load < loads.items + loads.count; load++)
    if (overwrites(walk, op, result, load->tile->buffer) &&
        rd_reads_in_step(walk->schedule, op, loads, load->tile->buffer, result))
      return load->tile->buffer;
  return new_buffer(walk, op, result);
}

static void store_results(walker *walk, MlirOperation op) {
  rd_loads loads = rd_loads_of_map(walk->schedule, op);
  for (int k = 0; k < mlirOperationGetNumResults(op); k++) {
    rd_tile *tile = tile_of(walk, rd_result(op, k));
    if (tile && tile->stored)
      hold(buffer_for(walk, op, k, loads), tile);
  }
}

static void view(const walker *walk, MlirValue value, MlirValue of) {
  if (rd_is_tensor(value))
    hold(tile_of(walk, of)->buffer, tile_of(walk, value));
}

rd_buffer *rd_group_of(rd_buffer *buffer) {
  while (buffer->group != buffer)
    buffer = buffer->group = buffer->group->group;
  return buffer;
}

MlirValue rd_receiver_of(MlirOperation terminator, int operand) {
  MlirOperation op = mlirOperationGetParentOperation(terminator);
  if (rd_op_is(op, "scf.if"))
    return rd_result(op, operand);
  return mlirBlockGetArgument(rd_body(op, 0), operand + rd_op_is(op, "scf.for"));
}

static void walk_block(walker *walk, MlirBlock block);

/* Walks a block whose yielded tiles are swapped into the buffers of their receivers. That takes
 * buffers which nothing else needs after `op`. */
static void walk_and_yield(walker *walk, MlirOperation op, MlirBlock block) {
  walk_block(walk, block);
  MlirOperation yield = mlirBlockGetTerminator(block);
  rd_lifetime time = rd_time_of(walk->schedule, op);
  rd_map taken = {.arena = walk->ir->arena};
  for (int i = 0; i < mlirOperationGetNumOperands(yield); i++) {
    const rd_tile *tile = tile_of(walk, rd_operand(yield, i));
    rd_buffer *into = tile ? tile_of(walk, rd_receiver_of(yield, i))->buffer : NULL;
    if (!tile || tile->buffer == into)
      continue;
    rd_buffer *buffer = tile->buffer;
    bool dies =
        buffer->first > time.start || (rd_op_is(op, "scf.if") && buffer->busy_until <= time.end);
    if (buffer->number < 0 || !dies || rd_map_get(&taken, buffer))
      buffer = copy_operand(walk, yield, i, "its memory is handed on, and is not free for that");
    rd_map_put(&taken, buffer, buffer);
    buffer->last = (int)rd_max(buffer->last, time.end);
    buffer->swapped = into->swapped = true;
    rd_buffer *group = rd_group_of(into);
    rd_group_of(buffer)->group = group;
  }
}

/* A loop's argument has the buffer of its first value. If the loop changes it, that must be free.
 */
static void carry(walker *walk, MlirOperation op, int operand, MlirValue argument, bool unchanged) {
  if (!rd_is_tensor(argument))
    return;
  int end = rd_time_of(walk->schedule, op).end;
  rd_buffer *buffer =
      unchanged ? tile_of(walk, rd_operand(op, operand))->buffer : take_over(walk, op, operand);
  hold(buffer, tile_of(walk, argument));
  buffer->last = (int)rd_max(buffer->last, end);
  if (unchanged)
    buffer->busy_until = (int)rd_max(buffer->busy_until, end);
}

static void walk_for(walker *walk, MlirOperation op) {
  enum { BOUNDS = 3 };
  MlirBlock body = rd_body(op, 0);
  int count = (int)mlirOperationGetNumResults(op);
  for (int i = 0; i < count; i++) {
    MlirValue argument = mlirBlockGetArgument(body, 1 + i);
    carry(walk, op, BOUNDS + i, argument,
          mlirValueEqual(argument, rd_operand(mlirBlockGetTerminator(body), i)));
  }
  walk_and_yield(walk, op, body);
  for (int i = 0; i < count; i++)
    view(walk, rd_result(op, i), mlirBlockGetArgument(body, 1 + i));
}

/* Whether the loop's argument comes back to it through both regions. */
static bool goes_round(MlirOperation op, int index) {
  MlirValue back = rd_operand(mlirBlockGetTerminator(rd_body(op, 1)), index);
  if (!mlirValueIsABlockArgument(back) ||
      !mlirBlockEqual(mlirBlockArgumentGetOwner(back), rd_body(op, 1)))
    return false;
  MlirOperation condition = mlirBlockGetTerminator(rd_body(op, 0));
  return mlirValueEqual(rd_operand(condition, 1 + (int)mlirBlockArgumentGetArgNumber(back)),
                        mlirBlockGetArgument(rd_body(op, 0), index));
}

static void walk_while(walker *walk, MlirOperation op) {
  MlirOperation condition = mlirBlockGetTerminator(rd_body(op, 0));
  for (int i = 0; i < mlirOperationGetNumOperands(op); i++)
    carry(walk, op, i, mlirBlockGetArgument(rd_body(op, 0), i), goes_round(op, i));
  walk_block(walk, rd_body(op, 0));
  for (int i = 0; i < mlirOperationGetNumResults(op); i++)
    view(walk, mlirBlockGetArgument(rd_body(op, 1), i), rd_operand(condition, 1 + i));
  walk_and_yield(walk, op, rd_body(op, 1));
  for (int i = 0; i < mlirOperationGetNumResults(op); i++)
    view(walk, rd_result(op, i), rd_operand(condition, 1 + i));
}

static void walk_if(walker *walk, MlirOperation op) {
  for (int i = 0; i < mlirOperationGetNumResults(op); i++)
    if (rd_is_tensor(rd_result(op, i)))
      hold(new_buffer(walk, op, i), tile_of(walk, rd_result(op, i)));
  for (int r = 0; r < 2 && !mlirBlockIsNull(rd_body(op, r)); r++)
    walk_and_yield(walk, op, rd_body(op, r));
}

static void walk_enclosed(walker *walk, MlirOperation op) {
  MlirBlock body = rd_body(op, 0);
  for (int i = 0; i < mlirBlockGetNumArguments(body); i++)
    view(walk, mlirBlockGetArgument(body, i), rd_operand(op, i));
  walk_block(walk, body);
  for (int i = 0; i < mlirOperationGetNumResults(op); i++)
    view(walk, rd_result(op, i), rd_operand(mlirBlockGetTerminator(body), i));
}

/* Leaving kernels and their step all run at once, a band at a time. */
static void reserve_for_bands(const walker *walk, MlirOperation first) {
  MlirOperation step = rd_leaving_step(first);
  for (MlirOperation op = first;; op = mlirOperationGetNextInBlock(op)) {
    rd_buffer *made = tile_of(walk, rd_result(op, 0))->buffer;
    made->first = (int)rd_min(made->first, now(walk, first));
    for (int i = 0; i < mlirOperationGetNumOperands(op); i++) {
      rd_buffer *read = tile_of(walk, rd_operand(op, i))->buffer;
      if (read && rd_uses_of(walk->ir, op)[i] != RD_USE_SHAPE)
        read->last = (int)rd_max(read->last, now(walk, step));
    }
    if (mlirOperationEqual(op, step))
      return;
  }
}

static void walk_block(walker *walk, MlirBlock block) {
  rd_ops ops = rd_block_ops(walk->ir, block);
  for (const MlirOperation *op = ops.items; op < ops.items + ops.count; op++) {
    switch (rd_rule_of(*op).storage) {
    case RD_COUNTS:
      walk_for(walk, *op);
      break;
    case RD_REPEATS:
      walk_while(walk, *op);
      break;
    case RD_CHOOSES:
      walk_if(walk, *op);
      break;
    case RD_ENCLOSES:
      walk_enclosed(walk, *op);
      break;
    default:
      store_results(walk, *op);
    }
    record(walk, *op);
  }
  for (int i = 0; i < ops.count; i++)
    if (rd_has_attribute(ops.items[i], RD_LEAVING))
      reserve_for_bands(walk, ops.items[i]);
}

/* Each result needs a buffer that can start at its memory, and only one of a group can. */
static void return_results(walker *walk, MlirOperation op) {
  rd_map taken = {.arena = walk->ir->arena};
  for (int k = 0; k < mlirOperationGetNumOperands(op); k++) {
    const rd_tile *tile = tile_of(walk, rd_operand(op, k));
    if (!tile)
      continue;
    if (tile->buffer->number < 0 || rd_map_get(&taken, rd_group_of(tile->buffer)))
      copy_operand(walk, op, k, "each result needs memory of its own");
    rd_map_put(&taken, rd_group_of(tile->buffer), tile);
  }
}

static void walk_function(rd_schedule *schedule, bool choosing) {
  rd_ir *ir = schedule->ir;
  walker walk = {schedule, ir, choosing, {.arena = ir->arena}, {.arena = ir->arena}};
  MlirBlock body = rd_body(schedule->function, 0);
  for (int i = 0; i < mlirBlockGetNumArguments(body); i++) {
    rd_tile *tile = rd_tile_in(schedule, mlirBlockGetArgument(body, i));
    if (!tile)
      continue;
    hold(make_buffer(&walk, tile), tile);
    MlirValue heir = rd_heir_of(ir, schedule->function, i);
    if (!mlirValueIsNull(heir))
      rd_map_put(&walk.not_before, heir.ptr, tile->buffer);
  }
  walk_block(&walk, body);
  return_results(&walk, mlirBlockGetTerminator(body));
  /* Swapped pointers may be at any memory of their group. */
  for (int pass = 0; pass < 2; pass++)
    for (int i = 0; i < schedule->buffers.count; i++) {
      rd_buffer *buffer = schedule->buffers.items[i], *group = rd_group_of(buffer);
      buffer->first = group->first = (int)rd_min(group->first, buffer->first);
      buffer->last = group->last = (int)rd_max(group->last, buffer->last);
    }
}

void rd_choose_buffers(rd_schedule *schedule) {
  walk_function(schedule, true);
}

bool rd_read_buffers(rd_schedule *schedule) {
  int errors = schedule->ir->error_count;
  walk_function(schedule, false);
  for (int i = 0; schedule->ir->error_count == errors && i < schedule->buffers.count; i++)
    if (schedule->buffers.items[i]->number >= schedule->buffers.count)
      rd_op_error(schedule->ir, rd_producer(schedule->buffers.items[i]->tile->value),
                  "the function has %d buffers, which must be numbered from 0",
                  schedule->buffers.count);
  return schedule->ir->error_count == errors;
}

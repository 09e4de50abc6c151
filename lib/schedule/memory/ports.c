/* A result may overlap an argument that is no longer read when the result's memory is first
 * written. If one op does both, and goes through the two in step, they may be the same memory. */
#include "schedule/memory/ports.h"

#include "schedule/form/loads.h"
#include "schedule/form/ops.h"
#include "support/checked.h"

static bool is_in_step(const rd_schedule *schedule, MlirOperation op, const rd_buffer *argument) {
  if (rd_op_is(op, "redist.copy"))
    return true;
  if (rd_rule_of(op).storage == RD_MAY_OVERWRITE)
    return rd_same_size(argument->tile, rd_tile_in(schedule, rd_result(op, 0)));
  rd_loads loads = rd_loads_of_map(schedule, op);
  for (int k = 0; loads.count > 0 && k < mlirOperationGetNumResults(op); k++)
    if (rd_tile_in(schedule, rd_result(op, k))->buffer->result >= 0 &&
        !rd_reads_in_step(schedule, op, loads, argument, k))
      return false;
  return loads.count > 0;
}

bool rd_may_be_one_memory(const rd_schedule *schedule, MlirOperation op, const rd_buffer *argument,
                          const rd_buffer *written) {
  int now = rd_time_of(schedule, op).start;
  return argument->number < 0 && mlirValueIsABlockArgument(argument->tile->value) &&
         argument->last == now && written->result >= 0 && written->first == now &&
         is_in_step(schedule, op, argument);
}

/* An op at position p reads at 2p if it is in step with what it writes, and else at 2p + 1. */
void rd_find_port_times(rd_schedule *schedule) {
  rd_ir *ir = schedule->ir;
  MlirBlock body = rd_body(schedule->function, 0);
  int end = rd_time_of(schedule, schedule->function).end;
  rd_integers *times = &schedule->port_times;
  rd_values arguments = rd_arguments(ir, body);
  for (int i = 0; i < arguments.count; i++) {
    const rd_tile *tile = rd_tile_in(schedule, arguments.items[i]);
    int last = tile ? tile->buffer->last : 0; /* Scalars are read first of all. */
    bool in_step = tile && is_in_step(schedule, schedule->op_at.items[last], tile->buffer);
    RD_PUSH(ir->arena, times, 2 * (int64_t)last + !in_step);
  }
  for (int k = 0; k < mlirOperationGetNumOperands(mlirBlockGetTerminator(body)); k++)
    RD_PUSH(ir->arena, times, 2 * (int64_t)end);
  for (int i = 0; i < schedule->buffers.count; i++) {
    const rd_buffer *buffer = schedule->buffers.items[i];
    if (buffer->result >= 0) {
      int64_t *time = &times->items[arguments.count + buffer->result];
      *time = rd_min(*time, 2 * (int64_t)buffer->first);
    }
  }
}

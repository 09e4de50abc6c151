/* Estimates of the memory that tiles take, before they have buffers. */
#include "schedule/passes/pressure.h"

#include "schedule/form/generics.h"
#include "schedule/form/ops.h"
#include "support/checked.h"

bool rd_is_transparent(const rd_schedule *schedule, MlirOperation op) {
  if (rd_op_is(op, "redist.empty"))
    return !rd_tile_in(schedule, rd_result(op, 0))->stored;
  return !mlirOperationIsNull(op) && !rd_op_is(op, "redist.wait") &&
         (rd_has_attribute(op, RD_FUSED) || rd_rule_of(op).storage == RD_VIEWS);
}

double rd_bytes_in_strip(const rd_schedule *schedule, const rd_tile *tile) {
  double bytes = (double)tile->element->size;
  for (int d = 0; d < tile->shape.count; d++) {
    int64_t extent = rd_typical_extent(schedule->ir, tile->value, d);
    for (int level = 0; level < tile->made.depth; level++)
      if (tile->made.along[level] == d)
        extent = rd_min(extent, tile->made.strips[level]->size);
    bytes *= (double)extent;
  }
  return bytes;
}

double rd_bytes_taken(const rd_schedule *schedule, MlirValue value) {
  const rd_tile *tile = rd_tile_in(schedule, value);
  MlirOperation op = rd_producer(value);
  if (!tile || mlirOperationIsNull(op) || rd_is_transparent(schedule, op) ||
      rd_rule_of(op).storage == RD_IS_CONSTANT)
    return 0;
  return rd_bytes_in_strip(schedule, tile);
}

rd_values rd_tiles_behind(const rd_schedule *schedule, MlirOperation op) {
  rd_ir *ir = schedule->ir;
  rd_map seen = {.arena = ir->arena};
  rd_values waiting = rd_inputs_of(ir, op), found = {0};
  while (waiting.count > 0) {
    MlirValue value = waiting.items[--waiting.count];
    const rd_tile *tile = rd_tile_in(schedule, value);
    if (!tile || (!tile->stored && tile->last_read == 0) || rd_map_get(&seen, value.ptr))
      continue;
    rd_map_put(&seen, value.ptr, tile);
    if (!rd_is_transparent(schedule, rd_producer(value))) {
      RD_PUSH(ir->arena, &found, value);
      continue;
    }
    rd_values inputs = rd_inputs_of(ir, rd_producer(value));
    for (int i = 0; i < inputs.count; i++)
      RD_PUSH(ir->arena, &waiting, inputs.items[i]);
  }
  return found;
}

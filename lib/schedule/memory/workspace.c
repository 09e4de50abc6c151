/* Measuring a schedule. */
#include "schedule/memory/workspace.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "dialect/dialect.h"
#include "dialect/routed.h"
#include "dialect/shift.h"
#include "dialect/transposed.h"
#include "layout/compare.h"
#include "layout/print.h"
#include "schedule/form/attributes.h"
#include "schedule/form/ops.h"
#include "schedule/form/routines.h"
#include "schedule/memory/homes.h"
#include "support/checked.h"

enum { MOST_NAMED = 8 };

/* Equal steps share their tables at run time. */
static void count_step(rd_schedule *schedule, MlirOperation op, redist_step_kind kind,
                       rd_map *counted) {
  rd_ir *ir = schedule->ir;
  const rd_tile *from = rd_tile_in(schedule, rd_operand(op, 0));
  const redist_layout *to = rd_step_target(ir, op);
  const intptr_t key[] = {kind,
                          from->layout_index,
                          rd_layout_index(schedule, to),
                          (intptr_t)from->element,
                          (intptr_t)rd_attribute(op, RD_ORDER).ptr,
                          (intptr_t)rd_attribute(op, RD_CHANNEL).ptr};
  if (rd_map_get_bytes(counted, key, sizeof key))
    return;
  rd_map_put_bytes(counted, key, sizeof key, from);
  rd_change change = rd_change_of(ir->arena, from->layout, to);
  rd_workspace_add_step(&schedule->workspace, kind, &change, from->element->size,
                        rd_has_attribute(op, RD_ORDER));
}

/* A routed op has a link to and from each member, and its parcels are never staged. */
static void count_group(rd_schedule *schedule, MlirOperation op) {
  redist_arena *arena = schedule->ir->arena;
  redist_layout members = *rd_routed_group(schedule->ir, op);
  if (!rd_layout_is_static(&members))
    return;
  redist_dim dim = *members.dims;
  dim.extent = redist_block_count(&members, 0);
  members.dims = &dim;
  rd_change change =
      rd_change_of(arena, &members, rd_layout_replicated(arena, members.mesh, 1, &dim.extent));
  rd_workspace_add_step(&schedule->workspace, REDIST_STEP_EXCHANGE, &change, 1, false);
  rd_workspace_add_arrays(&schedule->workspace, 1);
}

static int64_t sum_if_known(int64_t a, int64_t b) {
  return a < 0 || b < 0 ? -1 : rd_capped_sum(a, b);
}

static void count_routine(rd_schedule *schedule, MlirOperation op) {
  rd_routine_bytes bytes = rd_bytes_of_routine(schedule->ir, op, schedule->memory_limit >= 0);
  schedule->common_bytes = rd_max(schedule->common_bytes, bytes.common);
  schedule->scratch_bytes = sum_if_known(schedule->scratch_bytes, bytes.own);
  if (schedule->memory_limit >= 0 && rd_is_routed(op))
    count_group(schedule, op);
}

void rd_measure_schedule(rd_schedule *schedule) {
  rd_ir *ir = schedule->ir;
  rd_map counted = {.arena = ir->arena};
  rd_ops ops = rd_nested_ops(ir, schedule->function);
  int64_t *scratch = &schedule->scratch_bytes;
  schedule->workspace = rd_workspace_start();
  for (const MlirOperation *op = ops.items; op < ops.items + ops.count; op++) {
    rd_op_rule rule = rd_rule_of(*op);
    int64_t bytes = rule.scratch_bytes ? rule.scratch_bytes(ir, *op) : 0;
    *scratch = sum_if_known(*scratch, bytes);
    if (rd_is_routine(*op))
      count_routine(schedule, *op);
    redist_step_kind kind;
    if (schedule->memory_limit >= 0 && rd_is_step(*op, &kind))
      count_step(schedule, *op, kind, &counted);
    if (schedule->memory_limit >= 0 && rd_op_is(*op, "redist.shift")) {
      rd_change change = rd_change_of_shift(ir, *op);
      rd_workspace_add_step(&schedule->workspace, REDIST_STEP_EXCHANGE, &change,
                            rd_tile_in(schedule, rd_result(*op, 0))->element->size, false);
    }
  }
  *scratch = sum_if_known(*scratch, schedule->common_bytes);
  schedule->workspace.tiles = rd_capped_sum(rd_max(schedule->slot_bytes, 0), rd_max(*scratch, 0));
  rd_workspace_add_arrays(&schedule->workspace, schedule->layouts.count + schedule->slot_count);
}

static int64_t bytes_in_slot(const rd_buffer *buffer) {
  return buffer->slot < 0 ? 0 : rd_max(rd_tile_bytes(buffer->tile), 0);
}

static int peak_time(const rd_schedule *schedule) {
  int end = rd_time_of(schedule, schedule->function).end, peak = 0;
  double *change = RD_NEW(schedule->ir->arena, double, end + 2), alive = 0, most = 0;
  for (int i = 0; i < schedule->buffers.count; i++) {
    const rd_buffer *buffer = schedule->buffers.items[i];
    change[buffer->first] += (double)bytes_in_slot(buffer);
    change[buffer->last + 1] -= (double)bytes_in_slot(buffer);
  }
  for (int time = 0; time <= end; time++) {
    alive += change[time];
    peak = alive > most ? time : peak;
    most = alive > most ? alive : most;
  }
  return peak;
}

static int largest_first(const void *left, const void *right) {
  const rd_buffer *a = *(rd_buffer *const *)left, *b = *(rd_buffer *const *)right;
  if (bytes_in_slot(a) == bytes_in_slot(b))
    return a->number - b->number;
  return bytes_in_slot(a) > bytes_in_slot(b) ? -1 : 1;
}

const char *rd_describe_excess(const rd_schedule *schedule) {
  rd_ir *ir = schedule->ir;
  redist_error error;
  rd_workspace_refuse(schedule->workspace, schedule->memory_limit, &error);
  rd_text text = {.arena = ir->arena};
  rd_text_put(&text, error.message);
  rd_buffers alive = {0};
  for (int i = 0, peak = peak_time(schedule); i < schedule->buffers.count; i++) {
    rd_buffer *buffer = schedule->buffers.items[i];
    if (bytes_in_slot(buffer) > 0 && buffer->first <= peak && peak <= buffer->last)
      RD_PUSH(ir->arena, &alive, buffer);
  }
  if (alive.count > 0) {
    qsort((void *)alive.items, (size_t)alive.count, sizeof *alive.items, largest_first);
    rd_text_put(&text, ". Alive at the peak:");
  }
  for (int i = 0; i < alive.count && i < MOST_NAMED; i++) {
    const rd_tile *tile = alive.items[i]->tile;
    rd_text_printf(&text, "\n  %" PRId64 " bytes of %s %.200s, from %s", rd_tile_bytes(tile),
                   tile->element->name, rd_layout_short_string(ir->arena, tile->layout),
                   rd_origin_of(ir, rd_producer(tile->value)));
  }
  if (alive.count > MOST_NAMED)
    rd_text_printf(&text, "\n  and %d more, none of them larger", alive.count - MOST_NAMED);
  return rd_text_string(&text);
}

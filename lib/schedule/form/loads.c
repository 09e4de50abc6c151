/* Which cells a kernel touches, through the producers that are fused into it. */
#include "schedule/form/loads.h"

#include <mlir-c/AffineMap.h>

#include "schedule/form/ops.h"

static MlirAffineExpr constant(rd_ir *ir, int64_t value) {
  return mlirAffineConstantExprGet(ir->context, value);
}

rd_indices rd_own_point(rd_ir *ir, const rd_generic *generic) {
  MlirAffineExpr *point = RD_NEW(ir->arena, MlirAffineExpr, generic->loop_count);
  for (int loop = 0; loop < generic->loop_count; loop++)
    point[loop] = rd_loop_size(generic, loop) == 1 ? constant(ir, 0)
                                                   : mlirAffineDimExprGet(ir->context, loop);
  return point;
}

rd_indices rd_point_of_cell(rd_ir *ir, const rd_generic *generic, rd_indices cell) {
  MlirAffineExpr *point = RD_NEW(ir->arena, MlirAffineExpr, generic->loop_count);
  for (int loop = 0; loop < generic->loop_count; loop++) {
    int dim = rd_dim_of_loop(&generic->accesses[generic->input_count], loop);
    point[loop] = dim >= 0 ? cell[dim] : mlirAffineSymbolExprGet(ir->context, loop);
  }
  return point;
}

static MlirAffineExpr index_at(rd_ir *ir, const rd_subscript *subscript, int loop_count,
                               rd_indices point) {
  if (!subscript->linear)
    return mlirAffineExprCompose(subscript->expression,
                                 mlirAffineMapGet(ir->context, REDIST_MAX_DIMS * REDIST_MAX_DIMS,
                                                  REDIST_MAX_DIMS * REDIST_MAX_DIMS, loop_count,
                                                  (MlirAffineExpr *)point));
  MlirAffineExpr sum = constant(ir, subscript->offset);
  for (int loop = 0; loop < loop_count; loop++)
    if (subscript->strides[loop])
      sum = mlirAffineAddExprGet(
          mlirAffineMulExprGet(point[loop], constant(ir, subscript->strides[loop])), sum);
  return sum;
}

rd_indices rd_cell_at(rd_ir *ir, const rd_generic *generic, const rd_access *access,
                      rd_indices point) {
  MlirAffineExpr *cell = RD_NEW(ir->arena, MlirAffineExpr, access->dim_count);
  for (int d = 0; d < access->dim_count; d++) {
    const rd_subscript *subscript = &access->subscripts[d];
    cell[d] = subscript->loop >= 0 ? point[subscript->loop]
                                   : index_at(ir, subscript, generic->loop_count, point);
  }
  return cell;
}

int rd_depth_of(const rd_access *access) {
  return rd_access_is_linear(access) ? 0 : RD_MAX_FUSED_DEPTH / 4;
}

typedef struct {
  const rd_schedule *schedule;
  rd_map seen; /* By tile and cell. */
  rd_loads loads;
  rd_ops bodies;
} search;

static void visit_body(search *state, MlirOperation op, const rd_generic *generic, rd_indices point,
                       int operand_count);

static void visit_cell(search *state, MlirValue value, rd_indices cell) {
  rd_ir *ir = state->schedule->ir;
  const rd_tile *tile = rd_tile_in(state->schedule, value);
  if (!tile)
    return;
  rd_text key = {.arena = ir->arena};
  rd_text_append(&key, (const char *)&value, sizeof value);
  rd_text_append(&key, (const char *)cell, (size_t)tile->shape.count * sizeof *cell);
  if (rd_map_get_bytes(&state->seen, key.data, key.length))
    return;
  rd_map_put_bytes(&state->seen, key.data, key.length, tile);
  if (!tile->fused) {
    RD_PUSH(ir->arena, &state->loads, (rd_load){tile, cell});
    return;
  }
  rd_generic generic = rd_generic_read(ir, rd_producer(value));
  visit_body(state, rd_producer(value), &generic, rd_point_of_cell(ir, &generic, cell),
             generic.input_count + 1);
}

static rd_indices looked_up_cell(rd_ir *ir, MlirOperation lookup, rd_indices point) {
  int count = (int)mlirOperationGetNumOperands(lookup) - 1;
  MlirAffineExpr *cell = RD_NEW(ir->arena, MlirAffineExpr, count);
  for (int d = 0; d < count; d++) {
    MlirOperation index = rd_producer(rd_operand(lookup, 1 + d));
    cell[d] = rd_op_is(index, "linalg.index") ? point[rd_integer_of(rd_attribute(index, "dim"), 0)]
                                              : mlirAffineSymbolExprGet(ir->context, 0);
  }
  return cell;
}

static void visit_body(search *state, MlirOperation op, const rd_generic *generic, rd_indices point,
                       int operand_count) {
  rd_ir *ir = state->schedule->ir;
  const rd_use *uses = rd_uses_of(ir, op);
  RD_PUSH(ir->arena, &state->bodies, op);
  for (int i = 0; i < operand_count; i++)
    if (uses[i] == RD_USE_CELLS)
      visit_cell(state, rd_operand(op, i), rd_cell_at(ir, generic, &generic->accesses[i], point));
  rd_ops lookups = rd_lookups_in(ir, op);
  for (int i = 0; i < lookups.count; i++)
    visit_cell(state, rd_operand(lookups.items[i], 0), looked_up_cell(ir, lookups.items[i], point));
}

static search search_from(const rd_schedule *schedule, MlirOperation op) {
  rd_ir *ir = schedule->ir;
  search state = {.schedule = schedule, .seen = {.arena = ir->arena}};
  rd_generic generic = rd_generic_read(ir, op);
  bool is_map = rd_form_of(ir, op, &generic) == RD_FORM_MAP;
  visit_body(&state, op, &generic, rd_own_point(ir, &generic),
             generic.input_count + (is_map ? generic.output_count : 0));
  return state;
}

rd_loads rd_loads_of(const rd_schedule *schedule, MlirOperation op) {
  return search_from(schedule, op).loads;
}

rd_ops rd_bodies_of(const rd_schedule *schedule, MlirOperation op) {
  return search_from(schedule, op).bodies;
}

rd_loads rd_loads_of_map(const rd_schedule *schedule, MlirOperation op) {
  if (!rd_op_is(op, "linalg.generic") || rd_has_attribute(op, RD_FUSED))
    return (rd_loads){0};
  rd_generic generic = rd_generic_read(schedule->ir, op);
  bool is_map = rd_form_of(schedule->ir, op, &generic) == RD_FORM_MAP;
  return is_map ? rd_loads_of(schedule, op) : (rd_loads){0};
}

static int next_long_dim(const rd_tile *tile, int dim) {
  while (dim < tile->shape.count && tile->shape.items[dim] == 1)
    dim++;
  return dim;
}

/* For tiles of the same size. */
static bool same_offset(rd_load a, rd_load b) {
  int i = next_long_dim(a.tile, 0), k = next_long_dim(b.tile, 0);
  while (i < a.tile->shape.count && k < b.tile->shape.count) {
    if (a.tile->shape.items[i] != b.tile->shape.items[k] ||
        !mlirAffineExprEqual(a.cell[i], b.cell[k]))
      return false;
    i = next_long_dim(a.tile, i + 1);
    k = next_long_dim(b.tile, k + 1);
  }
  return i == a.tile->shape.count && k == b.tile->shape.count;
}

bool rd_reads_in_step(const rd_schedule *schedule, MlirOperation op, rd_loads loads,
                      const rd_buffer *buffer, int result) {
  rd_ir *ir = schedule->ir;
  rd_generic generic = rd_generic_read(ir, op);
  rd_load store = {rd_tile_in(schedule, rd_result(op, result)),
                   rd_cell_at(ir, &generic, &generic.accesses[generic.input_count + result],
                              rd_own_point(ir, &generic))};
  for (const rd_load *load = loads.items; load < loads.items + loads.count; load++)
    if (load->tile->buffer == buffer &&
        (!rd_same_size(load->tile, store.tile) || !same_offset(*load, store)))
      return false;
  return rd_same_size(buffer->tile, store.tile);
}

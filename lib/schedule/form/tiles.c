/* Numbers a function's ops, and finds how long each tile is needed. Ops are visited last to first,
 * so the uses of a fused tile are known before its operands, which must last as long. */
#include "schedule/form/tiles.h"

#include <string.h>

#include "layout/compare.h"
#include "layout/print.h"
#include "schedule/form/bands.h"
#include "schedule/form/generics.h"
#include "schedule/form/interiors.h"
#include "schedule/form/ops.h"
#include "support/checked.h"

rd_tile *rd_tile_in(const rd_schedule *schedule, MlirValue value) {
  return rd_map_get(&schedule->tiles, value.ptr);
}

rd_lifetime rd_time_of(const rd_schedule *schedule, MlirOperation op) {
  return *(const rd_lifetime *)rd_map_get(&schedule->times, op.ptr);
}

MlirOperation rd_previous_op(const rd_schedule *schedule, MlirOperation op) {
  bool is_first = mlirOperationEqual(op, mlirBlockGetFirstOperation(mlirOperationGetBlock(op)));
  return is_first ? (MlirOperation){NULL}
                  : schedule->op_at.items[rd_time_of(schedule, op).start - 1];
}

static void add_layout(rd_schedule *schedule, const redist_layout *layout, const char *spelling) {
  RD_PUSH(schedule->ir->arena, &schedule->layouts, layout);
  for (int d = 0; d < layout->dim_count; d++)
    if (layout->dims[d].extent == REDIST_DYNAMIC)
      rd_op_error(schedule->ir, schedule->function,
                  "each unknown extent needs the number of its size parameter, as in ?0: %.200s",
                  spelling);
    else if (layout->dims[d].extent < 0)
      schedule->size_count = (int)rd_max(schedule->size_count, -layout->dims[d].extent);
  for (int i = 0; i < schedule->meshes.count; i++)
    if (rd_mesh_equal(schedule->meshes.items[i], layout->mesh))
      return;
  RD_PUSH(schedule->ir->arena, &schedule->meshes, layout->mesh);
}

int rd_changing_layout_index(rd_schedule *schedule, const redist_layout *layout, const char *how) {
  redist_arena *arena = schedule->ir->arena;
  const char *spelling = rd_format(arena, "%s%s", rd_layout_string(arena, layout), how);
  const int *known = rd_map_get_bytes(&schedule->layout_indices, spelling, strlen(spelling));
  if (!known) {
    known = RD_COPY(arena, int, &schedule->layouts.count, 1);
    rd_map_put_bytes(&schedule->layout_indices, spelling, strlen(spelling), known);
    add_layout(schedule, layout, spelling);
  }
  return *known;
}

int rd_layout_index(rd_schedule *schedule, const redist_layout *layout) {
  const int *known = rd_map_get(&schedule->layouts_seen, layout);
  if (known)
    return *known;
  int index = rd_changing_layout_index(schedule, layout, "");
  rd_map_put(&schedule->layouts_seen, layout, RD_COPY(schedule->ir->arena, int, &index, 1));
  return index;
}

int64_t rd_tile_cells(const rd_tile *tile) {
  return rd_layout_is_static(tile->layout) ? rd_largest_tile(tile->layout) : -1;
}

int64_t rd_tile_bytes(const rd_tile *tile) {
  int64_t cells = rd_tile_cells(tile);
  return cells < 0 ? -1 : rd_capped_product(cells, tile->element->size);
}

/* The number of elements that every rank in the mesh has, or -1. */
static int64_t uniform_cells(const rd_tile *tile) {
  int64_t cells = 1;
  for (int d = 0; d < tile->shape.count; d++)
    if (tile->shape.items[d] < 0 || !rd_multiply(cells, tile->shape.items[d], &cells))
      return -1;
  return cells;
}

bool rd_same_size(const rd_tile *a, const rd_tile *b) {
  if (!mlirTypeEqual(rd_element_type(mlirValueGetType(a->value)),
                     rd_element_type(mlirValueGetType(b->value))))
    return false;
  return a->layout_index == b->layout_index ||
         (uniform_cells(a) >= 0 && uniform_cells(a) == uniform_cells(b) &&
          rd_mesh_equal(a->layout->mesh, b->layout->mesh));
}

static void make_tile(rd_schedule *schedule, MlirOperation op, MlirValue value, int time) {
  rd_ir *ir = schedule->ir;
  MlirType type = mlirValueGetType(value);
  const redist_element *element = rd_element_of_type(ir, op, type);
  const redist_layout *layout = rd_is_tensor(value) ? rd_layout_of_type(ir, op, type) : NULL;
  if (!element || !layout)
    return;
  if (rd_is_in_generic(mlirOperationGetParentOperation(op)))
    rd_op_error(ir, op, "cannot translate '%s' on tiles in a linalg.generic", rd_op_name(ir, op));
  bool fused = rd_has_attribute(op, RD_FUSED);
  rd_tile tile = {.value = value,
                  .layout = layout,
                  .layout_index = rd_layout_index(schedule, layout),
                  .whole = layout,
                  .whole_index = rd_layout_index(schedule, layout),
                  .element = element,
                  .shape = rd_shape(ir, type),
                  .fused = fused,
                  .stored = !fused && !rd_op_is(op, "redist.empty"),
                  .last_use = time};
  rd_map_put(&schedule->tiles, value.ptr, RD_COPY(ir->arena, rd_tile, &tile, 1));
}

static void number_op(rd_schedule *schedule, MlirOperation op) {
  rd_ir *ir = schedule->ir;
  rd_lifetime *time = RD_NEW(ir->arena, rd_lifetime, 1);
  rd_map_put(&schedule->times, op.ptr, time);
  time->start = schedule->op_at.count;
  RD_PUSH(ir->arena, &schedule->op_at, op);
  for (int r = 0; r < mlirOperationGetNumRegions(op); r++) {
    MlirBlock block = rd_body(op, r);
    if (mlirBlockIsNull(block))
      continue;
    for (int i = 0; i < mlirBlockGetNumArguments(block); i++)
      make_tile(schedule, op, mlirBlockGetArgument(block, i), time->start);
    rd_ops ops = rd_block_ops(ir, block);
    for (int i = 0; i < ops.count; i++)
      number_op(schedule, ops.items[i]);
    RD_PUSH(ir->arena, &schedule->op_at, op);
  }
  time->end = schedule->op_at.count - 1;
  for (int i = 0; i < mlirOperationGetNumResults(op); i++)
    make_tile(schedule, op, rd_result(op, i), time->end);
}

static bool is_loop(MlirOperation op) {
  rd_storage storage = rd_rule_of(op).storage;
  return storage == RD_COUNTS || storage == RD_REPEATS || rd_has_attribute(op, RD_STRIP_SIZE);
}

/* A tile that is used in a loop and made outside it lives until the loop ends. */
static void use(rd_schedule *schedule, MlirOperation user, MlirValue value, rd_use how, int time) {
  rd_tile *tile = rd_tile_in(schedule, value);
  if (!tile || how == RD_USE_SHAPE)
    return;
  if (how == RD_USE_MEMORY && tile->fused)
    rd_op_error(schedule->ir, user, "'%s' needs in memory a tile that is " RD_FUSED,
                rd_op_name(schedule->ir, user));
  if (how == RD_USE_CELLS)
    tile->last_read = (int)rd_max(tile->last_read, time);
  while (!mlirBlockEqual(mlirOperationGetBlock(user), rd_defining_block(value))) {
    user = mlirOperationGetParentOperation(user);
    if (is_loop(user))
      time = (int)rd_max(time, rd_time_of(schedule, user).end);
  }
  tile->last_use = (int)rd_max(tile->last_use, time);
  tile->stored = !tile->fused;
}

static void find_uses(rd_schedule *schedule, MlirOperation op) {
  rd_ir *ir = schedule->ir;
  int time = rd_time_of(schedule, op).start;
  if (rd_op_is(op, "linalg.generic")) {
    const rd_tile *result = rd_tile_in(schedule, rd_result(op, 0));
    if (result->fused && result->last_read == 0)
      return;
    time = result->fused ? result->last_use : time;
    rd_ops lookups = rd_lookups_in(ir, op);
    for (int i = 0; i < lookups.count; i++)
      use(schedule, op, rd_operand(lookups.items[i], 0), RD_USE_CELLS, time);
  } else {
    for (int r = (int)mlirOperationGetNumRegions(op) - 1; r >= 0; r--) {
      rd_ops ops = rd_block_ops(ir, rd_body(op, r));
      for (int i = ops.count - 1; i >= 0; i--)
        find_uses(schedule, ops.items[i]);
    }
  }
  /* A step reads its operand until it has finished. */
  if (rd_op_is(op, "redist.wait") && !rd_is_put_off(ir, op))
    use(schedule, op, rd_operand(rd_producer(rd_operand(op, 0)), 0), RD_USE_MEMORY,
        time + rd_is_read_in_bands(op));
  /* A stencil must not write over a tile that is still in use. A halo update sends from its result.
   */
  rd_values halos = rd_awaited_halos(schedule, op);
  for (int i = 0; i < halos.count; i++) {
    MlirOperation step = rd_producer(rd_operand(rd_producer(halos.items[i]), 0));
    use(schedule, op, halos.items[i], RD_USE_MEMORY, time + 1);
    if (!rd_op_is(step, "redist.update_halo"))
      use(schedule, op, rd_operand(step, 0), RD_USE_MEMORY, time + 1);
  }
  const rd_use *uses = rd_uses_of(ir, op);
  for (int i = 0; i < mlirOperationGetNumOperands(op); i++)
    use(schedule, op, rd_operand(op, i), uses[i], time);
}

rd_schedule *rd_read_tiles(rd_ir *ir, MlirOperation function) {
  rd_schedule *schedule = RD_NEW(ir->arena, rd_schedule, 1);
  rd_map empty = {.arena = ir->arena};
  *schedule =
      (rd_schedule){.ir = ir,
                    .function = function,
                    .layout_indices = empty,
                    .layouts_seen = empty,
                    .tiles = empty,
                    .times = empty,
                    .strips = empty,
                    .strippings = empty,
                    .memory_limit = rd_integer_of(rd_attribute(function, RD_MEMORY_LIMIT), -1)};
  int errors = ir->error_count;
  RD_PUSH(ir->arena, &schedule->op_at, (MlirOperation){NULL});
  number_op(schedule, function);
  if (ir->error_count == errors)
    find_uses(schedule, function);
  return ir->error_count == errors ? schedule : NULL;
}

rd_tile *rd_add_copy(rd_schedule *schedule, MlirOperation copy, const rd_tile *like,
                     MlirOperation user) {
  redist_arena *arena = schedule->ir->arena;
  int now = rd_time_of(schedule, user).start;
  rd_map_put(&schedule->times, copy.ptr,
             RD_COPY(arena, rd_lifetime, (&(rd_lifetime){now, now}), 1));
  rd_tile *tile = RD_COPY(arena, rd_tile, like, 1);
  tile->value = rd_result(copy, 0);
  tile->last_use = now;
  tile->last_read = 0;
  rd_map_put(&schedule->tiles, tile->value.ptr, tile);
  return tile;
}

/* Ops that give indices and sizes, or one element of a tile. */
#include "emit/kernel/indices.h"

#include <inttypes.h>

#include "emit/kernel/kernel.h"
#include "support/checked.h"

enum { MAX_SIZE_PARAMETERS = 1 << 16 }; /* As in layouts. */
enum { MOST_INDEX_OPS = 64 };

/* Whether cell i of a tile is the index origin + i, for every cell. */
static bool is_plain_block(const redist_dim *dim) {
  return redist_dim_is_contiguous(dim) && !dim->halo_low && !dim->halo_high && !dim->window.stride;
}

const char *rd_global_index(rd_scope *scope, int layout_index, int dim, const char *local) {
  redist_arena *arena = scope->module->arena;
  const redist_dim *along = &scope->function->schedule->layouts.items[layout_index]->dims[dim];
  if (!is_plain_block(along))
    return rd_format(arena, "rt_global_index(&%s, %d, %s)", rd_tile_state(scope, layout_index), dim,
                     local);
  if (along->part_count == 0)
    return local;
  return rd_format(arena, "(%s + %s)", rd_tile_number(scope, layout_index, "origin", dim), local);
}

const char *rd_local_index(rd_scope *scope, int layout_index, int dim, const char *global) {
  redist_arena *arena = scope->module->arena;
  if (!is_plain_block(&scope->function->schedule->layouts.items[layout_index]->dims[dim]))
    return rd_format(arena, "rt_local_index(&%s, %d, %s)", rd_tile_state(scope, layout_index), dim,
                     global);
  rd_require(scope->module, "kernels/scalar.h");
  const char *origin = rd_tile_number(scope, layout_index, "origin", dim);
  return rd_format(arena, "rt_cell_in_block(%s, %s, %s)", global, origin,
                   rd_tile_number(scope, layout_index, "extent", dim));
}

static void emit_conversion(rd_scope *scope, MlirOperation op,
                            const char *(*convert)(rd_scope *, int, int, const char *)) {
  const redist_layout *layout =
      rd_layout_of_attribute(scope->module->ir, op, rd_attribute(op, "layout"));
  if (layout)
    rd_define_result(scope, op,
                     convert(scope, rd_layout_index(scope->function->schedule, layout),
                             (int)rd_integer_of(rd_attribute(op, "dimension"), 0),
                             rd_scalar(scope, rd_operand(op, 0))));
}

void rd_emit_global_index(rd_scope *scope, MlirOperation op) {
  emit_conversion(scope, op, rd_global_index);
}

void rd_emit_local_index(rd_scope *scope, MlirOperation op) {
  emit_conversion(scope, op, rd_local_index);
}

void rd_emit_loop_index(rd_scope *scope, MlirOperation op) {
  rd_index index = scope->loops[rd_integer_of(rd_attribute(op, "dim"), 0)];
  rd_bind(scope, rd_result(op, 0), rd_index_text(scope->module->arena, index));
}

void rd_emit_size(rd_scope *scope, MlirOperation op) {
  redist_arena *arena = scope->module->arena;
  int64_t index = rd_integer_of(rd_attribute(op, "index"), 0);
  if (index >= MAX_SIZE_PARAMETERS) {
    rd_op_error(scope->module->ir, op, "a function has at most %d size parameters",
                MAX_SIZE_PARAMETERS);
    return;
  }
  const char *size = rd_format(arena, "plan->sizes[%" PRId64 "]", index);
  scope->function->size_count = rd_max(scope->function->size_count, index + 1);
  if (scope->kernel)
    size = rd_kernel_parameter(scope->kernel, "int64_t ", rd_format(arena, "size%" PRId64, index),
                               size);
  rd_define_result(scope, op, size);
}

void rd_emit_dim(rd_scope *scope, MlirOperation op) {
  const rd_tile *tile = rd_tile_of(scope->function, rd_operand(op, 0));
  int64_t dim;
  if (rd_constant_integer(rd_operand(op, 1), &dim) && dim >= 0 && dim < tile->shape.count)
    rd_define_result(scope, op, rd_tile_extent(scope, tile, (int)dim));
  else
    rd_op_error(scope->module->ir, op, "tensor.dim needs a constant dimension that the tile has");
}

/* Whether a scalar of a kernel is computed from a cell. It gives up after so many ops. */
static bool comes_from_cells(MlirValue value, int *budget) {
  MlirOperation op = rd_producer(value);
  if (mlirOperationIsNull(op))
    return rd_op_is(mlirBlockGetParentOperation(rd_defining_block(value)), "linalg.generic");
  if (rd_op_is(op, "tensor.extract"))
    return rd_is_in_generic(op);
  for (int i = 0; i < mlirOperationGetNumOperands(op) && --*budget > 0; i++)
    if (comes_from_cells(rd_operand(op, i), budget))
      return true;
  return false;
}

/* The cell that the operands after the first name. */
static const rd_index *named_cell(rd_scope *scope, MlirOperation op, const rd_tile *tile) {
  rd_index *cell = RD_NEW(scope->module->arena, rd_index, tile->shape.count);
  for (int d = 0; d < tile->shape.count; d++)
    if (!rd_constant_integer(rd_operand(op, 1 + d), &cell[d].offset))
      cell[d] =
          (rd_index){.variable = rd_scalar(scope, rd_operand(op, 1 + d)),
                     .is_data = comes_from_cells(rd_operand(op, 1 + d), &(int){MOST_INDEX_OPS})};
  return cell;
}

void rd_emit_extract(rd_scope *scope, MlirOperation op) {
  const rd_tile *tile = rd_tile_of(scope->function, rd_operand(op, 0));
  rd_bind(scope, rd_result(op, 0), rd_tile_element(scope, tile, named_cell(scope, op, tile)));
}

/* Which function lowers which op. A stage may build ops of any later one. */
#include "dialect/dialect.h"
#include "ir/rewrites.h"
#include "lower/function/types.h"
#include "lower/function/views.h"
#include "lower/ops/ops.h"
#include "lower/scalars/scalars.h"
#include "schedule/form/routines.h"

typedef enum {
  SCALARS, /* Before any arithmetic of our own is there. */
  LOOPS,   /* Ops become simpler ones of the per-rank form. */
  TILES,   /* Those become upstream's, and still have tile types. */
  CELLS    /* The types have been lowered, and a cell may differ from its scalar. */
} stage;

static const struct {
  stage stage;
  const char *name;
  rd_op_lowering *lower;
} table[] = {
    {SCALARS, "scf.for", rd_lower_for},
    {SCALARS, "scf.while", rd_lower_while},

    {LOOPS, "arith.constant", rd_lower_splat_tile},
    {LOOPS, "linalg.generic", rd_lower_tree},
    {LOOPS, "redist.index_update", rd_lower_index_update},

    {TILES, "arith.constant", rd_lower_constant_tile},
    {TILES, "linalg.generic", rd_lower_generic},
    {TILES, "redist.barrier", rd_lower_identity},
    {TILES, "redist.call", rd_lower_call},
    {TILES, "redist.combine", rd_lower_combine},
    {TILES, "redist.copy", rd_lower_identity},
    {TILES, "redist.empty", rd_lower_empty},
    {TILES, "redist.fft", rd_lower_fft},
    {TILES, "redist.global_index", rd_lower_global_index},
    {TILES, "redist.insert", rd_lower_tile_insert},
    {TILES, "redist.local_index", rd_lower_local_index},
    {TILES, "redist.reshape", rd_lower_tile_reshape},
    {TILES, "redist.shift", rd_lower_shift},
    {TILES, "redist.size", rd_lower_size},
    {TILES, "redist.unify", rd_lower_unify},

    {CELLS, "arith.bitcast", rd_mend_cast},
    {CELLS, "linalg.generic", rd_mend_generic},
    {CELLS, "memref.load", rd_mend_load},
    {CELLS, "memref.store", rd_mend_store},
    {CELLS, "tensor.cast", rd_mend_cast},
    {CELLS, "tensor.extract", rd_mend_extract},
    {CELLS, "tensor.insert", rd_mend_insert},
};

static rd_op_lowering *lowering_of(stage stage, MlirOperation op) {
  for (size_t i = 0; i < RD_COUNT(table); i++)
    if (table[i].stage == stage && rd_op_is(op, table[i].name))
      return table[i].lower;
  redist_step_kind kind;
  if (stage == TILES && rd_is_step(op, &kind))
    return rd_lower_step;
  if (stage == TILES && rd_is_routine(op))
    return rd_lower_routine;
  return stage == SCALARS ? rd_lower_scalar_op : NULL;
}

/* An op comes after those in it, and a lowering destroys only its own and earlier ones, so none is
 * gone when its turn comes. The exception is the copy of a result, which needs no lowering. */
static void run_stage(rd_lowering *self, MlirOperation function, stage stage) {
  rd_ops ops = rd_nested_ops(self->ir, function);
  rd_op_lowering **lowerings = RD_NEW(self->ir->arena, rd_op_lowering *, ops.count);
  for (int i = 0; i < ops.count; i++)
    lowerings[i] = lowering_of(stage, ops.items[i]);
  for (int i = 0; i < ops.count; i++)
    if (lowerings[i])
      lowerings[i](self, ops.items[i]);
}

static bool refuse_leftovers(rd_ir *ir, MlirOperation function) {
  rd_ops ops = rd_nested_ops(ir, function);
  for (int i = 0; i < ops.count && ir->error_count == 0; i++)
    if (rd_op_in_dialect(ops.items[i], "redist"))
      rd_op_error(ir, ops.items[i], "cannot lower '%s'", rd_op_name(ir, ops.items[i]));
  return ir->error_count == 0;
}

static void lower_function(rd_lowering *self, MlirOperation function) {
  rd_remove_dead_ops(self->ir, function);
  for (stage next = SCALARS; next < CELLS && self->ir->error_count == 0; next++)
    run_stage(self, function, next);
  if (!refuse_leftovers(self->ir, function))
    return;
  rd_lower_types(self, function);
  run_stage(self, function, CELLS);
  rd_remove_dead_ops(self->ir, function);
  rd_copy_views_for_calls(self->ir, function);
}

void rd_lower_functions(rd_lowering *self) {
  rd_ops *functions = &self->target->unlowered;
  for (int i = 0; i < functions->count; i++)
    lower_function(self, functions->items[i]);
  functions->count = 0;
}

/* Which emitter translates which op. */
#include "emit/ops/ops.h"

#include "dialect/dialect.h"
#include "emit/buffers.h"
#include "emit/forms.h"
#include "emit/kernel/scalars.h"
#include "emit/kernel/tree.h"
#include "emit/ops/steps.h"
#include "emit/text/literals.h"

static void emit_empty(rd_scope *run, MlirOperation op) {
  rd_tile *tile = rd_tile_of(run->function, rd_result(op, 0));
  if (tile->stored)
    rd_store_fresh(run->function, op, tile);
}

static void emit_reshape(rd_scope *run, MlirOperation op) {
  rd_hold(rd_tile_of(run->function, rd_operand(op, 0))->buffer,
          rd_tile_of(run->function, rd_result(op, 0)));
}

static void emit_generic(rd_scope *run, MlirOperation op) {
  rd_function *function = run->function;
  rd_generic generic = rd_generic_read(run->module->ir, op);
  rd_tile *result = rd_tile_of(function, rd_result(op, 0));
  rd_form form = rd_form_of(run->module->ir, op, &generic);
  if (form == RD_FORM_CONTRACTION) {
    rd_emit_contraction(run, op);
  } else if (form == RD_FORM_TREE) {
    rd_store_fresh(function, op, result);
    rd_emit_tree(run, op);
  } else if (result->stored) {
    rd_emit_loops(run, op);
  }
}

/* What an op's results are. A tile can only be made in f_run itself. */
typedef enum { SCALARS, TILES, EITHER } result_kind;

static const struct {
  const char *name;
  result_kind results;
  void (*emit)(rd_scope *scope, MlirOperation op);
} emitters[] = {{"linalg.generic", TILES, emit_generic},
                {"redist.empty", TILES, emit_empty},
                {"redist.reshape", TILES, emit_reshape},
                {"redist.insert", TILES, rd_emit_insert},
                {"redist.index_update", TILES, rd_emit_index_update},
                {"redist.sort", TILES, rd_emit_sort},
                {"redist.fft", TILES, rd_emit_fft},
                {"arith.constant", TILES, rd_emit_constant},
                {"scf.for", EITHER, rd_emit_for},
                {"scf.while", EITHER, rd_emit_while},
                {"scf.if", EITHER, rd_emit_if},
                {"linalg.index", SCALARS, rd_emit_loop_index},
                {"redist.global_index", SCALARS, rd_emit_global_index},
                {"redist.local_index", SCALARS, rd_emit_local_index},
                {"redist.size", SCALARS, rd_emit_size},
                {"redist.combine", SCALARS, rd_emit_combine},
                {"tensor.dim", SCALARS, rd_emit_dim},
                {"tensor.extract", SCALARS, rd_emit_extract},
                {"arith.select", SCALARS, rd_emit_select},
                {"arith.bitcast", SCALARS, rd_emit_bitcast},
                {"complex.bitcast", SCALARS, rd_emit_bitcast}};

static bool makes_tiles(MlirOperation op) {
  for (int i = 0; i < mlirOperationGetNumResults(op); i++)
    if (rd_is_tensor(rd_result(op, i)))
      return true;
  return false;
}

static bool try_to_emit(rd_scope *scope, MlirOperation op) {
  result_kind results = makes_tiles(op) ? TILES : SCALARS;
  if (results == TILES && scope->kernel)
    return false;
  for (size_t i = 0; i < RD_COUNT(emitters); i++)
    if (rd_op_is(op, emitters[i].name) &&
        (emitters[i].results == results || emitters[i].results == EITHER)) {
      emitters[i].emit(scope, op);
      return true;
    }
  if (results == SCALARS)
    return rd_is_scalar_constant(op) || rd_emit_by_rule(scope, op);
  redist_step_kind kind;
  bool is_step = rd_is_step(op, &kind);
  if (is_step)
    rd_emit_step(scope, op, kind);
  return is_step;
}

void rd_emit_op(rd_scope *scope, MlirOperation op) {
  rd_ir *ir = scope->module->ir;
  if (try_to_emit(scope, op))
    return;
  /* A fused op may be reached many times. */
  if (!rd_map_get(&scope->module->refused, op.ptr))
    rd_op_error(ir, op, "cannot translate '%s'%s", rd_op_name(ir, op),
                makes_tiles(op) ? " on tiles" : "");
  rd_map_put(&scope->module->refused, op.ptr, op.ptr);
  for (int i = 0; i < mlirOperationGetNumResults(op); i++)
    if (rd_is_tensor(rd_result(op, i)))
      rd_store_fresh(scope->function, op, rd_tile_of(scope->function, rd_result(op, i)));
}

MlirOperation rd_emit_block(rd_scope *scope, MlirBlock block) {
  rd_ops ops = rd_block_ops(scope->module->ir, block);
  for (int i = 0; i + 1 < ops.count; i++)
    rd_emit_op(scope, ops.items[i]);
  return ops.items[ops.count - 1];
}

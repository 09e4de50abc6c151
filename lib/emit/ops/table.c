/* Which emitter translates which op. */
#include "emit/ops/table.h"

#include "dialect/dialect.h"
#include "emit/kernel/indices.h"
#include "emit/kernel/loops.h"
#include "emit/kernel/scalars.h"
#include "emit/kernel/tree.h"
#include "emit/ops/bands.h"
#include "emit/ops/boxes.h"
#include "emit/ops/ops.h"
#include "emit/ops/steps.h"
#include "emit/state/sites.h"
#include "emit/text/literals.h"
#include "schedule/form/generics.h"

/* The schedule has given the result its memory, and there is nothing to do. */
static void emit_nothing(rd_scope *run, MlirOperation op) {
  (void)run;
  (void)op;
}

static void emit_copy(rd_scope *run, MlirOperation op) {
  rd_emit_copy(run->function, rd_tile_of(run->function, rd_result(op, 0))->buffer->name,
               rd_tile_of(run->function, rd_operand(op, 0)));
}

static void emit_generic(rd_scope *run, MlirOperation op) {
  if (rd_has_attribute(op, "redist.tree"))
    rd_emit_tree(run, op);
  else if (rd_has_attribute(op, RD_PRODUCT))
    rd_emit_product(run, op);
  else if (!rd_has_attribute(op, RD_FUSED))
    rd_emit_loops(run, op);
}

/* What an op's results are. A tile can only be made in f_run itself. */
typedef enum { SCALARS, TILES, EITHER } result_kind;

static const struct {
  const char *name;
  result_kind results;
  void (*emit)(rd_scope *scope, MlirOperation op);
} emitters[] = {{"linalg.generic", TILES, emit_generic},
                {"redist.empty", TILES, emit_nothing},
                {"redist.reshape", TILES, emit_nothing},
                {"redist.barrier", TILES, emit_nothing},
                {"redist.wait", TILES, rd_emit_wait},
                {"redist.unify", TILES, rd_emit_unify},
                {"redist.copy", TILES, emit_copy},
                {"redist.insert", TILES, rd_emit_insert},
                {"redist.shift", TILES, rd_emit_shift},
                {"redist.index_update", TILES, rd_emit_index_update},
                {"redist.sort", TILES, rd_emit_routine},
                {"redist.routed_sort", TILES, rd_emit_routine},
                {"redist.routed_lookup", TILES, rd_emit_routine},
                {"redist.routed_update", TILES, rd_emit_routine},
                {"redist.routed_search", TILES, rd_emit_routine},
                {"redist.fft", TILES, rd_emit_fft},
                {"arith.constant", TILES, rd_emit_constant},
                {"redist.call", EITHER, rd_emit_call},
                {"func.call", SCALARS, rd_emit_scalar_call},
                {"scf.execute_region", TILES, rd_emit_strip_loop},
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

/* MPI moves a started step only within its calls. */
static bool try_to_emit_in_run(rd_scope *run, MlirOperation op) {
  rd_function *function = run->function;
  rd_open_bands(run, op);
  rd_open_boxes(run, op);
  bool takes_time = rd_mark_site(function, op), emitted = try_to_emit(run, op);
  rd_close_boxes(run, op);
  rd_close_bands(run, op);
  if (takes_time && function->in_flight > 0 && rd_op_is(op, "linalg.generic") &&
      !rd_has_attribute(op, RD_PRODUCT))
    rd_emit_checked(function, "rt_progress(context)");
  return emitted;
}

void rd_emit_by_table(rd_scope *scope, MlirOperation op) {
  rd_ir *ir = scope->module->ir;
  bool in_run = scope->function && scope->code == &scope->function->run;
  if (in_run ? try_to_emit_in_run(scope, op) : try_to_emit(scope, op))
    return;
  /* A fused op may be reached many times. */
  if (!rd_map_get(&scope->module->refused, op.ptr))
    rd_op_error(ir, op, "cannot translate '%s'%s", rd_op_name(ir, op),
                makes_tiles(op) ? " on tiles" : "");
  rd_map_put(&scope->module->refused, op.ptr, op.ptr);
}

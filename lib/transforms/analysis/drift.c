/* Drift starts at an inexact op whose result has replicas, and passes to every value with replicas
 * that is made from it. Loops carry it round, so the function is visited until it stops growing. */
#include "transforms/analysis/drift.h"

#include "dialect/dialect.h"
#include "dialect/routed.h"
#include "ir/functions.h"
#include "ir/generic.h"
#include "ir/layouts.h"
#include "layout/compare.h"
#include "layout/replicas.h"

enum { MOST_REMEDIES = 4, FOR_BOUNDS = 3 };

#define IS_ONE_OF(op, ...)                                                                         \
  rd_op_is_any(op, (const char *const[]){__VA_ARGS__},                                             \
               RD_COUNT(((const char *const[]){__VA_ARGS__})))

static bool has(MlirOperation op, const char *attribute) {
  return !mlirAttributeIsNull(rd_attribute(op, attribute));
}

bool rd_is_shared_control(MlirOperation op) {
  return IS_ONE_OF(op, "scf.for", "scf.while", "scf.if") && !has(op, "redist.ranks");
}

/* Whether the op needs no other rank, leaving aside the ops inside it. */
static bool is_local(MlirOperation op) {
  if (!rd_op_in_dialect(op, "redist"))
    return !has(op, "redist.tree") && !rd_op_is(op, "cf.assert");
  return IS_ONE_OF(op, "redist.empty", "redist.size", "redist.global_index", "redist.local_index",
                   "redist.reshape", "redist.insert", "redist.index_update", "redist.sort",
                   "redist.fft", "redist.combine", "redist.barrier");
}

static const redist_layout *layout_of(rd_ir *ir, MlirValue tile) {
  return rd_layout_of_type(ir, mlirBlockGetParentOperation(rd_defining_block(tile)),
                           mlirValueGetType(tile));
}

/* Parts of one array must come from one branch, even if no message passes between them. */
static bool binds_ranks(rd_ir *ir, MlirOperation control) {
  rd_values results = rd_results(ir, control);
  for (int i = 0; i < results.count; i++)
    if (rd_is_tensor(results.items[i]) && !rd_is_all_replicas(layout_of(ir, results.items[i])))
      return true;
  rd_ops ops = rd_nested_ops(ir, control);
  for (int i = 0; i < ops.count; i++)
    if (!is_local(ops.items[i]))
      return true;
  return false;
}

static rd_values conditions_of(rd_ir *ir, MlirOperation control) {
  rd_values values = rd_operands(
      ir, rd_op_is(control, "scf.while") ? mlirBlockGetTerminator(rd_body(control, 0)) : control);
  values.count = rd_op_is(control, "scf.for") ? FOR_BOUNDS : 1;
  return values;
}

rd_values rd_steering_values(rd_ir *ir, MlirOperation op) {
  rd_values scalars = {0};
  if (rd_is_shared_control(op))
    return binds_ranks(ir, op) ? conditions_of(ir, op) : scalars;
  if (!rd_op_in_dialect(op, "redist") || is_local(op) || rd_op_is(op, "redist.call"))
    return scalars;
  for (int i = 0; i < mlirOperationGetNumOperands(op); i++)
    if (!rd_is_tensor(rd_operand(op, i)))
      RD_PUSH(ir->arena, &scalars, rd_operand(op, i));
  return scalars;
}

/* A product is summed as suits the CPU, unless a tree fixes its order. */
static bool may_be_product(rd_ir *ir, MlirOperation op) {
  rd_generic generic = rd_generic_read(ir, op);
  bool reduces = false, multiplies = false;
  for (int loop = 0; loop < generic.loop_count; loop++)
    reduces |= generic.reduces[loop];
  rd_ops body = rd_block_ops(ir, rd_body(op, 0));
  for (int i = 0; i < body.count; i++)
    multiplies |= IS_ONE_OF(body.items[i], "arith.mulf", "complex.mul");
  return reduces && multiplies && generic.input_count > 1 && !has(op, "redist.tree");
}

static bool is_exact(rd_ir *ir, MlirOperation op);

static bool holds_only_exact_ops(rd_ir *ir, MlirOperation op) {
  rd_ops ops = rd_nested_ops(ir, op);
  for (int i = 0; i < ops.count; i++)
    if (!is_exact(ir, ops.items[i]))
      return false;
  return true;
}

static bool names_exact_function(rd_ir *ir, MlirOperation op, const char *attribute) {
  MlirOperation function = rd_function_named(op, rd_attribute(op, attribute));
  return mlirOperationIsNull(function) || holds_only_exact_ops(ir, function);
}

/* Whether equal operands give equal results on any machine, leaving aside the ops inside. */
static bool is_exact(rd_ir *ir, MlirOperation op) {
  redist_step_kind kind;
  /* The others are exact, or redist's own. */
  if (rd_op_in_dialect(op, "math"))
    return !IS_ONE_OF(op, "math.cos", "math.fpowi", "math.sin", "math.sincos", "math.tan");
  if (rd_op_in_dialect(op, "complex"))
    return IS_ONE_OF(op, "complex.abs", "complex.add", "complex.angle", "complex.div",
                     "complex.bitcast", "complex.conj", "complex.constant", "complex.create",
                     "complex.eq", "complex.im", "complex.mul", "complex.neg", "complex.neq",
                     "complex.re", "complex.sub");
  if (rd_op_in_dialect(op, "redist"))
    return rd_is_step(op, &kind) ||
           ((is_local(op) || rd_is_routed(op)) && !rd_op_is(op, "redist.fft") &&
            names_exact_function(ir, op, "combiner") && names_exact_function(ir, op, "comparator"));
  if (rd_op_is(op, "linalg.generic"))
    return !may_be_product(ir, op);
  return rd_op_in_dialect(op, "arith") || rd_op_in_dialect(op, "tensor") ||
         (rd_op_in_dialect(op, "scf") && !has(op, "redist.ranks")) ||
         IS_ONE_OF(op, "linalg.index", "linalg.yield", "func.return");
}

rd_values rd_drift_remedy(const rd_drift *drift, MlirValue value) {
  const rd_values *remedy = rd_map_get(&drift->remedies, value.ptr);
  return remedy ? *remedy : (rd_values){0};
}

static bool drifts(const rd_drift *drift, MlirValue value) {
  return rd_drift_remedy(drift, value).count > 0;
}

/* Only compared with others, so any large number does for an unknown extent. */
static double size_of(rd_ir *ir, MlirValue value) {
  rd_integers shape = rd_shape(ir, mlirValueGetType(value));
  double cells = 1;
  for (int d = 0; d < shape.count; d++)
    cells *= shape.items[d] < 0 ? 1024 : (double)shape.items[d];
  return cells;
}

/* The value drifts because `causes` do, or by itself if there are none. They are the better remedy
 * if they are smaller, or if the value is a scalar, which would have to become a tile first. */
static void note_drift(rd_drift *drift, MlirValue value, rd_values causes) {
  rd_ir *ir = drift->ir;
  if (rd_is_tensor(value) && !rd_has_replicas(layout_of(ir, value)))
    return;
  double cells = 0;
  for (int i = 0; i < causes.count; i++)
    cells += size_of(ir, causes.items[i]);
  if (causes.count == 0 || causes.count > MOST_REMEDIES ||
      cells >= size_of(ir, value) + !rd_is_tensor(value))
    causes = (rd_values){RD_COPY(ir->arena, MlirValue, &value, 1), 1, 1};
  drift->grew |= !drifts(drift, value);
  rd_map_put(&drift->remedies, value.ptr, RD_COPY(ir->arena, rd_values, &causes, 1));
}

static void add_causes(const rd_drift *drift, MlirOperation reader, rd_values *causes) {
  for (int i = 0; i < mlirOperationGetNumOperands(reader); i++) {
    rd_values remedy = rd_drift_remedy(drift, rd_operand(reader, i));
    for (int k = 0; k < remedy.count && causes->count <= MOST_REMEDIES; k++) {
      int at = 0;
      while (at < causes->count && !mlirValueEqual(causes->items[at], remedy.items[k]))
        at++;
      if (at == causes->count)
        RD_PUSH(drift->ir->arena, causes, remedy.items[k]);
    }
  }
}

static void visit_op(rd_drift *drift, MlirOperation op) {
  rd_ir *ir = drift->ir;
  rd_values causes = {0};
  bool exact = is_exact(ir, op) && holds_only_exact_ops(ir, op);
  rd_ops inside = rd_nested_ops(ir, op);
  add_causes(drift, op, &causes);
  for (int i = 0; i < inside.count; i++)
    add_causes(drift, inside.items[i], &causes);
  if (exact && causes.count == 0)
    return;
  /* A reshape may lead out of a per-rank region, whose values differ on purpose. */
  if (!exact || rd_op_is(op, "redist.reshape"))
    causes.count = 0;
  for (int i = 0; i < mlirOperationGetNumResults(op); i++)
    note_drift(drift, rd_result(op, i), causes);
}

/* The op's last operands become the last of `to`. */
static void pass_on(rd_drift *drift, MlirOperation op, int count, rd_values to) {
  int operands = (int)mlirOperationGetNumOperands(op);
  for (int i = 1; i <= count; i++)
    if (drifts(drift, rd_operand(op, operands - i)))
      note_drift(drift, to.items[to.count - i], (rd_values){0});
}

static void visit_block(rd_drift *drift, MlirBlock block);

static void visit_control(rd_drift *drift, MlirOperation op) {
  rd_ir *ir = drift->ir;
  rd_values results = rd_results(ir, op), carried = rd_arguments(ir, rd_body(op, 0));
  int carried_count = carried.count - rd_op_is(op, "scf.for");
  pass_on(drift, op, carried_count, carried);
  for (int r = 0; r < mlirOperationGetNumRegions(op) && !mlirBlockIsNull(rd_body(op, r)); r++) {
    visit_block(drift, rd_body(op, r));
    MlirOperation end = mlirBlockGetTerminator(rd_body(op, r));
    if (rd_op_is(end, "scf.condition"))
      pass_on(drift, end, results.count, rd_arguments(ir, rd_body(op, 1)));
    else
      pass_on(drift, end, carried_count, carried);
    if (rd_op_is(end, "scf.condition") || !rd_op_is(op, "scf.while"))
      pass_on(drift, end, results.count, results);
  }
  if (rd_op_is(op, "scf.for"))
    pass_on(drift, op, results.count, results);
  rd_values conditions = conditions_of(ir, op);
  bool parts_ways = false;
  for (int i = 0; i < conditions.count; i++)
    parts_ways |= drifts(drift, conditions.items[i]);
  for (int i = 0; parts_ways && !binds_ranks(ir, op) && i < results.count; i++)
    note_drift(drift, results.items[i], (rd_values){0});
}

static void visit_block(rd_drift *drift, MlirBlock block) {
  for (MlirOperation op = mlirBlockGetFirstOperation(block); !mlirOperationIsNull(op);
       op = mlirOperationGetNextInBlock(op))
    if (rd_is_shared_control(op))
      visit_control(drift, op);
    else
      visit_op(drift, op);
}

rd_drift rd_find_drift(rd_ir *ir, MlirOperation function) {
  rd_drift drift = {.ir = ir, .remedies = {.arena = ir->arena}, .grew = true};
  while (drift.grew) {
    drift.grew = false;
    visit_block(&drift, rd_body(function, 0));
  }
  return drift;
}

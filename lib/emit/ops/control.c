/* scf.for, scf.while and scf.if. A scalar that they pass on is a C variable, and a tile changes
 * hands by a swap of pointers. */
#include "emit/kernel/scalars.h"
#include "emit/ops/ops.h"
#include "emit/text/types.h"
#include "schedule/form/attributes.h"
#include "schedule/memory/buffers.h"
#include "support/checked.h"

/* Binds each scalar among the values to a new variable, which starts as its partner in `first`, if
 * that has any. Gives the names, with NULL for tiles. */
static const char **declare(rd_scope *scope, rd_values values, const MlirValue *first) {
  const char **names = RD_NEW(scope->module->arena, const char *, values.count);
  for (int i = 0; i < values.count; i++) {
    if (rd_is_tensor(values.items[i]))
      continue;
    names[i] = rd_new_variable(scope->function, "v");
    rd_line(scope->code, "%s %s%s%s;",
            rd_value_type(scope->module, rd_element_of(scope->module, values.items[i])), names[i],
            first ? " = " : "", first ? rd_scalar(scope, first[i]) : "");
    rd_bind(scope, values.items[i], names[i]);
  }
  return names;
}

static void swap(rd_scope *scope, MlirValue receiver, MlirValue yielded) {
  const rd_buffer *a = rd_tile_of(scope->function, receiver)->buffer;
  const rd_buffer *b = rd_tile_of(scope->function, yielded)->buffer;
  if (a != b)
    rd_line(scope->code, "RT_SWAP(%s *, %s, %s);", rd_memory_type(scope->module, a->tile->element),
            a->name, b->name);
}

/* Writes a block, and gives every variable its next value at once: all are read before any is
 * written. */
static void emit_and_yield(rd_scope *scope, MlirBlock block, const char **variables) {
  MlirOperation yield = rd_emit_block(scope, block);
  rd_values values = rd_operands(scope->module->ir, yield);
  const char **next = RD_NEW(scope->module->arena, const char *, values.count);
  for (int i = 0; i < values.count; i++) {
    next[i] = variables[i] ? rd_scalar(scope, values.items[i]) : NULL;
    if (next[i] && mlirValueIsABlockArgument(values.items[i]))
      next[i] = rd_define(scope, rd_element_of(scope->module, values.items[i]), next[i]);
  }
  for (int i = 0; i < values.count; i++)
    if (next[i])
      rd_line(scope->code, "%s = %s;", variables[i], next[i]);
    else
      swap(scope, rd_receiver_of(yield, i), values.items[i]);
}

/* The report's counts outside a block that runs `times` times, or -1 if the data decides. */
typedef struct {
  int64_t cost, runs, times;
} counts;

static counts enter_block(rd_function *function, int64_t times) {
  counts outside = {function->cost, function->runs, times};
  function->cost = 0;
  if (times < 0 || function->runs < 0 || !rd_multiply(function->runs, times, &function->runs))
    function->runs = -1;
  return outside;
}

static void leave_block(rd_function *function, counts outside) {
  int64_t *cost = &function->cost;
  if (*cost < 0 || outside.cost < 0 ||
      !rd_multiply(*cost, outside.times < 0 ? 1 : outside.times, cost) ||
      !rd_add(*cost, outside.cost, cost))
    *cost = -1;
  function->runs = outside.runs;
}

static bool compares_unsigned(MlirOperation op) {
  return !mlirAttributeIsNull(rd_attribute(op, "unsignedCmp"));
}

static int64_t trip_count(MlirOperation op) {
  int64_t first, end, step;
  if (!rd_constant_integer(rd_operand(op, 0), &first) ||
      !rd_constant_integer(rd_operand(op, 1), &end) ||
      !rd_constant_integer(rd_operand(op, 2), &step) || step <= 0 ||
      (compares_unsigned(op) && (first < 0 || end < 0)))
    return -1;
  return first < end ? (int64_t)(((uint64_t)end - (uint64_t)first - 1) / (uint64_t)step + 1) : 0;
}

/* Any step but 1 counts trips, so that the index cannot overflow on its way past the end. */
static void open_counted_loop(rd_scope *body, MlirOperation op, MlirValue index) {
  rd_module *module = body->module;
  rd_values bounds = rd_operands(module->ir, op);
  const redist_element *element = rd_element_of(module, index);
  const char *name = rd_new_variable(body->function, "v");
  int64_t step;
  if (!compares_unsigned(op) && rd_constant_integer(bounds.items[2], &step) && step == 1) {
    rd_open(body->code, "for (%s %s = %s; %s < %s; %s++)", rd_value_type(module, element), name,
            rd_scalar(body, bounds.items[0]), name, rd_scalar(body, bounds.items[1]), name);
    rd_bind(body, index, name);
    return;
  }
  rd_require(module, "kernels/scalar.h");
  const char *trips = compares_unsigned(op)
                          ? "rt_trip_count($u0 < $u1, $u1 - $u0, $u2)"
                          : "rt_trip_count($s0 < $s1, (uint64_t)$s1 - (uint64_t)$s0, $u2)";
  rd_open(body->code, "for (uint64_t %s = 0; %s < %s; %s++)", name, name,
          rd_expand(body, trips, bounds), name);
  const char *value = rd_expand(body, rd_format(module->arena, "$u0 + %s * $u2", name), bounds);
  rd_bind(body, index, rd_define(body, element, rd_convert(module, element, value)));
}

/* Takes out of the report's counts what the loop's last trip leaves out. */
static void spare_last_trip(rd_function *function, MlirOperation loop, int first_entry) {
  for (int i = first_entry; i < function->communications.count; i++) {
    rd_communication *entry = &function->communications.items[i];
    if (!rd_has_attribute(entry->op, RD_AHEAD) ||
        !mlirOperationEqual(mlirOperationGetParentOperation(entry->op), loop))
      continue;
    entry->runs -= entry->runs < 0 ? 0 : function->runs;
    function->cost -= function->cost < 0 ? 0 : entry->cost;
  }
}

void rd_emit_for(rd_scope *scope, MlirOperation op) {
  enum { BOUNDS = 3 };
  rd_ir *ir = scope->module->ir;
  MlirBlock block = rd_body(op, 0);
  rd_values results = rd_results(ir, op);
  if (!rd_is_computable(rd_element_of(scope->module, rd_operand(op, 0))))
    rd_op_error(ir, op, "cannot translate a loop whose index has more than 64 bits");
  rd_blank(scope->code);
  const char **carried = declare(scope, results, rd_operands(ir, op).items + BOUNDS);
  rd_scope body = rd_inner_scope(scope);
  for (int i = 0; i < results.count; i++)
    if (carried[i])
      rd_bind(&body, mlirBlockGetArgument(block, 1 + i), carried[i]);
  int first_entry = scope->function->communications.count;
  counts outside = enter_block(scope->function, trip_count(op));
  open_counted_loop(&body, op, mlirBlockGetArgument(block, 0));
  emit_and_yield(&body, block, carried);
  rd_close(scope->code);
  leave_block(scope->function, outside);
  spare_last_trip(scope->function, op, first_entry);
}

void rd_emit_while(rd_scope *scope, MlirOperation op) {
  rd_ir *ir = scope->module->ir;
  rd_scope body = rd_inner_scope(scope);
  rd_blank(scope->code);
  const char **carried =
      declare(&body, rd_arguments(ir, rd_body(op, 0)), rd_operands(ir, op).items);
  const char **passed = declare(scope, rd_results(ir, op), NULL);
  counts outside = enter_block(scope->function, -1);
  rd_open(scope->code, "for (;;)");
  MlirOperation condition = rd_emit_block(&body, rd_body(op, 0));
  for (int i = 0; i < mlirOperationGetNumResults(op); i++)
    if (passed[i]) {
      rd_line(scope->code, "%s = %s;", passed[i], rd_scalar(&body, rd_operand(condition, 1 + i)));
      rd_bind(&body, mlirBlockGetArgument(rd_body(op, 1), i), passed[i]);
    }
  rd_line(scope->code, "if (!%s)", rd_scalar(&body, rd_operand(condition, 0)));
  rd_line(scope->code, "  break;");
  emit_and_yield(&body, rd_body(op, 1), carried);
  rd_close(scope->code);
  leave_block(scope->function, outside);
}

/* Gives the branch's cost. */
static int64_t emit_branch(rd_scope *scope, MlirOperation op, int region, const char **results) {
  rd_scope branch = rd_inner_scope(scope);
  scope->function->cost = 0;
  emit_and_yield(&branch, rd_body(op, region), results);
  return scope->function->cost;
}

void rd_emit_if(rd_scope *scope, MlirOperation op) {
  const char **chosen = declare(scope, rd_results(scope->module->ir, op), NULL);
  counts outside = enter_block(scope->function, -1);
  rd_open(scope->code, "if (%s)", rd_scalar(scope, rd_operand(op, 0)));
  int64_t then_cost = emit_branch(scope, op, 0, chosen), else_cost = 0;
  if (!mlirBlockIsNull(rd_body(op, 1))) {
    rd_else(scope->code);
    else_cost = emit_branch(scope, op, 1, chosen);
  }
  rd_close(scope->code);
  scope->function->cost = then_cost < 0 || else_cost < 0 ? -1 : rd_max(then_cost, else_cost);
  leave_block(scope->function, outside);
}

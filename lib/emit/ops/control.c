/* scf.for, scf.while and scf.if. A value that they pass on is a C variable: a scalar, or the
 * pointer of a buffer. A tile that is yielded changes hands by a swap of pointers:
 *
 *   for (...) {
 *     kernel(tile0, tile1);             the body reads the carried tile and makes the next
 *     RT_SWAP(float *, tile0, tile1);
 *   }
 */
#include "emit/buffers.h"
#include "emit/kernel/scalars.h"
#include "emit/ops/ops.h"
#include "emit/text/types.h"
#include "support/checked.h"

typedef struct {
  const char *scalar;
  rd_buffer *buffer;
  bool unchanged; /* A loop only passes it round, so it keeps its first value. */
} variable;

static variable declare(rd_scope *scope, MlirOperation op, MlirValue value, const char *first) {
  rd_function *function = scope->function;
  rd_tile *tile = rd_tile_of(function, value);
  if (tile)
    return (variable){.buffer = rd_new_buffer(function, tile, rd_span_of(function, op).start)};
  const char *name = rd_new_variable(function, "v");
  rd_line(scope->code, "%s %s%s%s;",
          rd_value_type(scope->module, rd_element_of(scope->module, value)), name,
          first ? " = " : "", first ? first : "");
  return (variable){.scalar = name};
}

static void bind(rd_scope *scope, MlirValue value, variable held) {
  if (held.buffer)
    rd_hold(held.buffer, rd_tile_of(scope->function, value));
  else
    rd_bind(scope, value, held.scalar);
}

static variable start_carried(rd_scope *scope, MlirOperation op, MlirValue first,
                              MlirValue argument, bool unchanged) {
  rd_function *function = scope->function;
  rd_tile *tile = rd_tile_of(function, argument);
  if (!tile)
    return declare(scope, op, argument, rd_scalar(scope, first));
  int end = rd_span_of(function, op).end;
  const rd_tile *old = rd_tile_of(function, first);
  if (unchanged) {
    rd_keep(old->buffer, end);
    return (variable){.buffer = old->buffer, .unchanged = true};
  }
  rd_store_update(function, op, tile, old);
  tile->buffer->last = rd_max(tile->buffer->last, end);
  return (variable){.buffer = tile->buffer};
}

static bool is_among(const variable *variables, int count, const rd_buffer *buffer) {
  for (int i = 0; i < count; i++)
    if (variables[i].buffer == buffer)
      return true;
  return false;
}

/* A buffer with the tile's values that nothing else needs after `op`: its own, or a copy. */
static rd_buffer *give_up(rd_function *function, MlirOperation op, const rd_tile *tile,
                          bool taken) {
  rd_op_span span = rd_span_of(function, op);
  rd_buffer *buffer = tile->buffer;
  bool dies =
      buffer->first > span.start || (rd_op_is(op, "scf.if") && buffer->busy_until <= span.end);
  if (taken || !buffer->writable || !dies) {
    buffer = rd_new_buffer(function, tile, span.start + 1);
    rd_emit_copy(function, buffer->name, tile);
  }
  buffer->last = rd_max(buffer->last, span.end);
  return buffer;
}

/* Gives every variable its next value at once: all are read before any is written. */
static void assign(rd_scope *scope, MlirOperation op, const variable *variables, rd_values values) {
  variable *next = RD_NEW(scope->module->arena, variable, values.count);
  for (int i = 0; i < values.count; i++) {
    const rd_tile *tile = rd_tile_of(scope->function, values.items[i]);
    if (!tile) {
      next[i].scalar = rd_scalar(scope, values.items[i]);
      if (mlirValueIsABlockArgument(values.items[i]))
        next[i].scalar =
            rd_define(scope, rd_element_of(scope->module, values.items[i]), next[i].scalar);
    } else if (tile->buffer != variables[i].buffer && !variables[i].unchanged) {
      next[i].buffer = give_up(scope->function, op, tile, is_among(next, i, tile->buffer));
    }
  }
  for (int i = 0; i < values.count; i++)
    if (next[i].buffer)
      rd_emit_swap(scope->function, variables[i].buffer, next[i].buffer);
    else if (next[i].scalar)
      rd_line(scope->code, "%s = %s;", variables[i].scalar, next[i].scalar);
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

void rd_emit_for(rd_scope *scope, MlirOperation op) {
  enum { BOUNDS = 3 };
  rd_ir *ir = scope->module->ir;
  MlirBlock block = rd_body(op, 0);
  rd_values yielded = rd_operands(ir, mlirBlockGetTerminator(block));
  variable *carried = RD_NEW(ir->arena, variable, yielded.count);
  rd_scope body = rd_inner_scope(scope);
  if (!rd_is_computable(rd_element_of(scope->module, rd_operand(op, 0))))
    rd_op_error(ir, op, "cannot translate a loop whose index has more than 64 bits");
  rd_blank(scope->code);
  for (int i = 0; i < yielded.count; i++) {
    MlirValue argument = mlirBlockGetArgument(block, 1 + i);
    carried[i] = start_carried(scope, op, rd_operand(op, BOUNDS + i), argument,
                               mlirValueEqual(argument, yielded.items[i]));
    bind(&body, argument, carried[i]);
  }
  counts outside = enter_block(scope->function, trip_count(op));
  open_counted_loop(&body, op, mlirBlockGetArgument(block, 0));
  rd_emit_block(&body, block);
  assign(&body, op, carried, yielded);
  rd_close(scope->code);
  leave_block(scope->function, outside);
  for (int i = 0; i < yielded.count; i++)
    bind(scope, rd_result(op, i), carried[i]);
}

/* Whether the loop's argument comes back to it through both regions. */
static bool goes_round(MlirOperation op, int index) {
  MlirValue back = rd_operand(mlirBlockGetTerminator(rd_body(op, 1)), index);
  if (!mlirValueIsABlockArgument(back) ||
      !mlirBlockEqual(mlirBlockArgumentGetOwner(back), rd_body(op, 1)))
    return false;
  MlirOperation condition = mlirBlockGetTerminator(rd_body(op, 0));
  return mlirValueEqual(rd_operand(condition, 1 + (int)mlirBlockArgumentGetArgNumber(back)),
                        mlirBlockGetArgument(rd_body(op, 0), index));
}

void rd_emit_while(rd_scope *scope, MlirOperation op) {
  rd_ir *ir = scope->module->ir;
  rd_values arguments = rd_arguments(ir, rd_body(op, 0)), results = rd_results(ir, op);
  variable *carried = RD_NEW(ir->arena, variable, arguments.count);
  variable *passed = RD_NEW(ir->arena, variable, results.count);
  rd_scope body = rd_inner_scope(scope);
  rd_blank(scope->code);
  for (int i = 0; i < arguments.count; i++) {
    carried[i] = start_carried(scope, op, rd_operand(op, i), arguments.items[i], goes_round(op, i));
    bind(&body, arguments.items[i], carried[i]);
  }
  for (int i = 0; i < results.count; i++)
    if (!rd_is_tensor(results.items[i]))
      passed[i] = declare(scope, op, results.items[i], NULL);

  counts outside = enter_block(scope->function, -1);
  rd_open(scope->code, "for (;;)");
  MlirOperation condition = rd_emit_block(&body, rd_body(op, 0));
  for (int i = 0; i < results.count; i++) {
    MlirValue value = rd_operand(condition, 1 + i);
    if (passed[i].scalar)
      rd_line(scope->code, "%s = %s;", passed[i].scalar, rd_scalar(&body, value));
    else
      passed[i].buffer = rd_tile_of(scope->function, value)->buffer;
    bind(&body, mlirBlockGetArgument(rd_body(op, 1), i), passed[i]);
  }
  rd_line(scope->code, "if (!%s)", rd_scalar(&body, rd_operand(condition, 0)));
  rd_line(scope->code, "  break;");
  assign(&body, op, carried, rd_operands(ir, rd_emit_block(&body, rd_body(op, 1))));
  rd_close(scope->code);
  leave_block(scope->function, outside);
  for (int i = 0; i < results.count; i++)
    bind(scope, results.items[i], passed[i]);
}

/* Gives the branch's cost. */
static int64_t emit_branch(rd_scope *scope, MlirOperation op, int region, const variable *results) {
  rd_scope branch = rd_inner_scope(scope);
  scope->function->cost = 0;
  MlirOperation yield = rd_emit_block(&branch, rd_body(op, region));
  assign(&branch, op, results, rd_operands(scope->module->ir, yield));
  return scope->function->cost;
}

void rd_emit_if(rd_scope *scope, MlirOperation op) {
  rd_values results = rd_results(scope->module->ir, op);
  variable *chosen = RD_NEW(scope->module->arena, variable, results.count);
  for (int i = 0; i < results.count; i++)
    chosen[i] = declare(scope, op, results.items[i], NULL);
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
  for (int i = 0; i < results.count; i++)
    bind(scope, results.items[i], chosen[i]);
}

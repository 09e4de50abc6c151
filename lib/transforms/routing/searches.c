/* A loop that halves an interval for every query becomes one op, so that a query travels once and
 * not in every trip:
 *
 *   for (low = 0, high = n) { middle = low + (high - low) / 2;  left = f(query, table[middle])
 *                             yield left ? (low, middle) : (middle, high) }
 *     ->  high = routed_search(query, table) {comparator = f}
 */
#include "transforms/routing/searches.h"

#include <string.h>

#include "dialect/routed.h"
#include "ir/effects.h"
#include "ir/functions.h"
#include "ir/rewrites.h"
#include "ir/slices.h"
#include "transforms/analysis/cells.h"

enum { MOST_COPIED = 256, LOW = 0, HIGH = 1, BOUNDS = 3 };

typedef struct {
  rd_ir *ir;
  MlirBlock body;
  MlirValue ends[2], middle, goes_left;
  MlirValue queries, lookup; /* What `goes_left` is made from. */
  rd_ops ops;                /* That make it, in order. */
  rd_map seen;
} search;

static MlirValue traced(const search *self, MlirOperation op, int operand) {
  return rd_trace_cell(self->ir, rd_operand(op, operand), self->body);
}

/* Whether the value is that op of these two, in either order if it is a sum. */
static bool is_made_of(const search *self, MlirValue value, const char *name, MlirValue a,
                       MlirValue b) {
  MlirOperation op = rd_producer(value);
  if (!rd_op_is(op, name))
    return false;
  int first = rd_op_is(op, "arith.addi") && !mlirValueEqual(traced(self, op, 0), a);
  return mlirValueEqual(traced(self, op, first), a) &&
         mlirValueEqual(traced(self, op, 1 - first), b);
}

/* What the value is half of; null if it is no half. */
static MlirValue doubled(const search *self, MlirValue value) {
  MlirOperation op = rd_producer(value);
  bool divides = rd_op_is(op, "arith.divui") || rd_op_is(op, "arith.divsi");
  int64_t by;
  bool halves = (divides || rd_op_is(op, "arith.shrui") || rd_op_is(op, "arith.shrsi")) &&
                rd_constant_integer(traced(self, op, 1), &by) && by == 1 + divides;
  return halves ? traced(self, op, 0) : (MlirValue){NULL};
}

static bool is_middle(const search *self, int64_t extent) {
  MlirValue low = self->ends[LOW], high = self->ends[HIGH], sum = doubled(self, self->middle);
  if (!mlirValueIsNull(sum))
    return extent <= INT32_MAX / 2 && is_made_of(self, sum, "arith.addi", low, high);
  MlirOperation op = rd_producer(self->middle);
  for (int i = 0; rd_op_is(op, "arith.addi") && i < 2; i++) {
    MlirValue length = doubled(self, traced(self, op, 1 - i));
    if (mlirValueEqual(traced(self, op, i), low) && !mlirValueIsNull(length))
      return is_made_of(self, length, "arith.subi", high, low);
  }
  return false;
}

static bool halves_interval(search *self, int64_t extent) {
  MlirOperation yield = mlirBlockGetTerminator(self->body);
  MlirOperation low = rd_producer(traced(self, yield, LOW));
  MlirOperation high = rd_producer(traced(self, yield, HIGH));
  if (!rd_op_is(low, "arith.select") || !rd_op_is(high, "arith.select"))
    return false;
  self->goes_left = traced(self, low, 0);
  self->middle = traced(self, low, 2);
  return mlirValueEqual(traced(self, high, 0), self->goes_left) &&
         mlirValueEqual(traced(self, low, 1), self->ends[LOW]) &&
         mlirValueEqual(traced(self, high, 1), self->middle) &&
         mlirValueEqual(traced(self, high, 2), self->ends[HIGH]) && is_middle(self, extent);
}

static bool note_once(MlirValue *noted, MlirValue value) {
  bool is_only = mlirValueIsNull(*noted) || mlirValueEqual(*noted, value);
  *noted = value;
  return is_only;
}

/* Lists the ops that make a value. False if it needs more than one query and one cell. */
static bool collect(search *self, MlirValue value) {
  MlirOperation op = rd_producer(value);
  if (rd_is_tensor(value))
    return !mlirBlockEqual(rd_defining_block(value), self->body) &&
           note_once(&self->queries, value);
  if (rd_op_is(op, "tensor.extract"))
    return rd_is_in_generic(op) && note_once(&self->lookup, value);
  if (mlirOperationIsNull(op) || mlirOperationGetNumRegions(op) > 0 ||
      self->seen.count > MOST_COPIED ||
      !(rd_op_in_dialect(op, "arith") || rd_op_in_dialect(op, "math") ||
        rd_op_in_dialect(op, "complex")))
    return false;
  if (rd_map_get(&self->seen, op.ptr))
    return true;
  rd_map_put(&self->seen, op.ptr, op.ptr);
  for (int i = 0; i < mlirOperationGetNumOperands(op); i++)
    if (!collect(self, traced(self, op, i)))
      return false;
  RD_PUSH(self->ir->arena, &self->ops, op);
  return true;
}

static bool reads_middle(const search *self, int64_t extent) {
  MlirOperation lookup = rd_producer(self->lookup);
  MlirValue table = rd_operand(lookup, 0);
  rd_integers shape = rd_shape(self->ir, mlirValueGetType(table));
  return shape.count == 1 && shape.items[0] == extent &&
         !mlirBlockEqual(rd_defining_block(table), self->body) &&
         mlirValueEqual(rd_trace_index(self->ir, rd_operand(lookup, 1), extent - 1, self->body),
                        self->middle);
}

/* The table's extent if the loop goes from all of it to single cells; otherwise 0. */
static int64_t searched_extent(rd_ir *ir, MlirOperation loop) {
  int64_t numbers[BOUNDS + 2];
  if (mlirOperationGetNumResults(loop) != 2 || rd_is_used(rd_result(loop, LOW)) ||
      !rd_is_tensor(rd_result(loop, HIGH)) || rd_has_effects(loop))
    return 0;
  for (int i = 0; i < BOUNDS + 2; i++)
    if (!rd_constant_integer(rd_trace_cell(ir, rd_operand(loop, i), (MlirBlock){NULL}),
                             &numbers[i]))
      return 0;
  int64_t trips = numbers[1], extent = numbers[BOUNDS + HIGH];
  bool is_whole = numbers[0] == 0 && numbers[2] == 1 && numbers[BOUNDS + LOW] == 0 && extent > 0 &&
                  trips > 0 && (trips >= 63 || extent >> trips == 0) &&
                  rd_is_routable_index(rd_element_type(mlirValueGetType(rd_result(loop, HIGH))));
  return is_whole ? extent : 0;
}

static MlirAttribute define_comparator(const search *self, MlirOperation loop) {
  rd_ir *ir = self->ir;
  rd_scalar_definition function = rd_begin_scalar_function(
      ir, loop, "goes_left",
      RD_TYPES(rd_element_type(mlirValueGetType(self->queries)), mlirValueGetType(self->lookup)));
  rd_map copies = {.arena = ir->arena};
  rd_map_put(&copies, self->queries.ptr, function.arguments.items[0].ptr);
  rd_map_put(&copies, self->lookup.ptr, function.arguments.items[1].ptr);
  for (const MlirOperation *op = self->ops.items; op < self->ops.items + self->ops.count; op++) {
    for (int i = 0; i < mlirOperationGetNumOperands(*op); i++)
      rd_map_put(&copies, rd_operand(*op, i).ptr, rd_copy_of(&copies, traced(self, *op, i)).ptr);
    rd_copy_ops(&function.body, (rd_ops){(MlirOperation *)op, 1, 0}, &copies);
  }
  return rd_end_scalar_function(&function, rd_copy_of(&copies, self->goes_left));
}

static bool has_shape_of(rd_ir *ir, MlirValue tensor, MlirValue other) {
  rd_integers a = rd_shape(ir, mlirValueGetType(tensor)), b = rd_shape(ir, mlirValueGetType(other));
  return a.count == b.count && memcmp(a.items, b.items, (size_t)a.count * sizeof *a.items) == 0;
}

static bool replace_if_search(rd_ir *ir, MlirOperation loop) {
  int64_t extent = searched_extent(ir, loop);
  if (extent == 0)
    return false;
  MlirBlock body = rd_body(loop, 0);
  search self = {ir,
                 body,
                 {mlirBlockGetArgument(body, 1 + LOW), mlirBlockGetArgument(body, 1 + HIGH)},
                 .seen = {.arena = ir->arena}};
  MlirValue answers = rd_result(loop, HIGH);
  if (!halves_interval(&self, extent) || !collect(&self, self.goes_left) ||
      mlirValueIsNull(self.queries) || mlirValueIsNull(self.lookup) ||
      !reads_middle(&self, extent) || rd_shape(ir, mlirValueGetType(answers)).count == 0 ||
      !has_shape_of(ir, self.queries, answers))
    return false;
  rd_builder at = rd_before(ir, loop);
  MlirOperation found = rd_build(
      &at,
      (rd_op_spec){"redist.routed_search",
                   RD_VALUES(self.queries, rd_operand(rd_producer(self.lookup), 0)),
                   RD_TYPES(mlirValueGetType(answers)),
                   .attributes = RD_ATTRIBUTES({"comparator", define_comparator(&self, loop)})});
  mlirValueReplaceAllUsesOfWith(answers, rd_result(found, 0));
  mlirOperationDestroy(loop);
  return true;
}

void rd_find_searches(rd_ir *ir, MlirOperation function) {
  rd_ops ops = rd_nested_ops(ir, function);
  bool found = false;
  for (int i = 0; i < ops.count; i++)
    found |= rd_op_is(ops.items[i], "scf.for") && replace_if_search(ir, ops.items[i]);
  if (found)
    rd_remove_dead_ops(ir, function);
}

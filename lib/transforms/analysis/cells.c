#include "transforms/analysis/cells.h"

static rd_integers long_dims(rd_ir *ir, MlirValue tensor) {
  rd_integers shape = rd_shape(ir, mlirValueGetType(tensor)), extents = {0};
  for (int d = 0; d < shape.count; d++)
    if (shape.items[d] != 1)
      RD_PUSH(ir->arena, &extents, shape.items[d]);
  return extents;
}

/* The loops of the dimensions that are longer than 1; -1 for one that has no plain subscript. */
static rd_integers long_loops(rd_ir *ir, const rd_access *access) {
  rd_integers shape = rd_shape(ir, mlirValueGetType(access->value)), loops = {0};
  for (int d = 0; d < shape.count; d++)
    if (shape.items[d] != 1)
      RD_PUSH(ir->arena, &loops, access->subscripts[d].loop);
  return loops;
}

static bool are_equal_and_known(rd_integers a, rd_integers b) {
  bool equal = a.count == b.count;
  for (int i = 0; equal && i < a.count; i++)
    equal = a.items[i] == b.items[i] && a.items[i] >= 0;
  return equal;
}

bool rd_is_cellwise(rd_ir *ir, MlirOperation op) {
  if (!rd_op_is(op, "linalg.generic") || mlirOperationGetNumResults(op) != 1)
    return false;
  rd_generic generic = rd_generic_read(ir, op);
  rd_integers loops = long_loops(ir, &generic.accesses[generic.input_count]);
  bool cellwise = !rd_is_used(mlirBlockGetArgument(rd_body(op, 0), generic.input_count));
  for (int l = 0; l < generic.loop_count; l++)
    cellwise &= !generic.reduces[l];
  for (int i = 0; i < generic.input_count; i++)
    cellwise &= !rd_is_tensor(generic.accesses[i].value) ||
                are_equal_and_known(loops, long_loops(ir, &generic.accesses[i]));
  return cellwise;
}

static MlirValue step_back(rd_ir *ir, MlirValue value, MlirBlock within) {
  MlirOperation op = rd_producer(value);
  if (rd_is_tensor(value)) {
    if (!mlirBlockIsNull(within) && !mlirBlockEqual(rd_defining_block(value), within))
      return value;
    if (rd_op_is(op, "redist.reshape") &&
        are_equal_and_known(long_dims(ir, value), long_dims(ir, rd_operand(op, 0))))
      return rd_operand(op, 0);
    return rd_is_cellwise(ir, op) ? rd_operand(mlirBlockGetTerminator(rd_body(op, 0)), 0) : value;
  }
  if (!mlirValueIsABlockArgument(value))
    return value;
  op = mlirBlockGetParentOperation(rd_defining_block(value));
  return rd_is_cellwise(ir, op) ? rd_operand(op, (int)mlirBlockArgumentGetArgNumber(value)) : value;
}

MlirValue rd_trace_cell(rd_ir *ir, MlirValue value, MlirBlock within) {
  for (MlirValue earlier; !mlirValueEqual(earlier = step_back(ir, value, within), value);)
    value = earlier;
  return value;
}

static bool holds(MlirValue value, int64_t number) {
  MlirType type = mlirValueGetType(value);
  unsigned width = mlirTypeIsAIndex(type) ? 64 : mlirIntegerTypeGetWidth(type);
  return width >= 64 || number < INT64_C(1) << (width - 1);
}

/* Whether the condition is that an index, which this gives, is negative. */
static MlirValue tested_for_sign(rd_ir *ir, MlirValue condition, MlirBlock within) {
  enum { SIGNED_LESS = 2 };
  MlirOperation test = rd_producer(rd_trace_cell(ir, condition, within));
  int64_t bound;
  bool is_test = rd_op_is(test, "arith.cmpi") &&
                 rd_integer_of(rd_attribute(test, "predicate"), -1) == SIGNED_LESS &&
                 rd_constant_integer(rd_trace_cell(ir, rd_operand(test, 1), within), &bound) &&
                 bound == 0;
  return is_test ? rd_trace_cell(ir, rd_operand(test, 0), within) : (MlirValue){NULL};
}

/* The operand that the op gives back if that is from 0 to `last`; otherwise -1. */
static int kept_operand(rd_ir *ir, MlirOperation op, int64_t last, MlirBlock within) {
  if (rd_op_is(op, "arith.index_cast") || rd_op_is(op, "arith.index_castui") ||
      rd_op_is(op, "arith.extsi") || rd_op_is(op, "arith.extui") || rd_op_is(op, "arith.trunci"))
    return holds(rd_result(op, 0), last) ? 0 : -1;
  if (rd_op_is(op, "arith.select"))
    return mlirValueEqual(tested_for_sign(ir, rd_operand(op, 0), within),
                          rd_trace_cell(ir, rd_operand(op, 2), within))
               ? 2
               : -1;
  bool is_least = rd_op_is(op, "arith.minsi") || rd_op_is(op, "arith.minui");
  for (int i = 0; i < 2 && (is_least || rd_op_is(op, "arith.maxsi")); i++) {
    int64_t bound;
    if (rd_constant_integer(rd_trace_cell(ir, rd_operand(op, i), within), &bound))
      return (is_least ? bound >= last : bound <= 0) ? 1 - i : -1;
  }
  return -1;
}

MlirValue rd_trace_index(rd_ir *ir, MlirValue index, int64_t last, MlirBlock within) {
  for (;;) {
    index = rd_trace_cell(ir, index, within);
    int kept = kept_operand(ir, rd_producer(index), last, within);
    if (kept < 0)
      return index;
    index = rd_operand(rd_producer(index), kept);
  }
}

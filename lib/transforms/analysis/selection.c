/* An associative choice between two elements ranks them, and breaks ties by their order. */
#include "transforms/analysis/selection.h"

static bool picks(MlirBlock body, int output, int count) {
  MlirOperation select = rd_producer(rd_operand(mlirBlockGetTerminator(body), output));
  if (!rd_op_is(select, "arith.select"))
    return false;
  MlirValue element = mlirBlockGetArgument(body, output),
            kept = mlirBlockGetArgument(body, count + output);
  MlirValue a = rd_operand(select, 1), b = rd_operand(select, 2);
  return (mlirValueEqual(a, element) && mlirValueEqual(b, kept)) ||
         (mlirValueEqual(a, kept) && mlirValueEqual(b, element));
}

/* The loop whose index the scalar is, unchanged by any cast; or -1. */
static int counted_loop(MlirValue value, int64_t extent) {
  static const char *const casts[] = {"arith.index_cast", "arith.index_castui", "arith.trunci",
                                      "arith.extsi", "arith.extui"};
  MlirOperation op = rd_producer(value);
  if (rd_op_is(op, "linalg.index"))
    return (int)rd_integer_of(rd_attribute(op, "dim"), -1);
  MlirType type = mlirValueGetType(value);
  unsigned bits = mlirTypeIsAInteger(type) ? mlirIntegerTypeGetWidth(type) : 64;
  for (size_t i = 0; i < RD_COUNT(casts); i++)
    if (rd_op_is(op, casts[i]) && (bits >= 64 || extent <= (int64_t)1 << (bits - 1)))
      return counted_loop(rd_operand(op, 0), extent);
  return -1;
}

static bool counts_along(rd_ir *ir, const rd_access *input, int loop) {
  MlirOperation iota = rd_producer(input->value);
  if (!rd_op_is(iota, "linalg.generic") || mlirOperationGetNumOperands(iota) != 1)
    return false;
  const rd_access *made = rd_generic_read(ir, iota).accesses;
  MlirValue yielded = rd_operand(mlirBlockGetTerminator(rd_body(iota, 0)), 0);
  for (int d = 0; d < input->dim_count; d++)
    if (input->subscripts[d].loop == loop && made->subscripts[d].loop >= 0)
      return made->subscripts[d].loop ==
             counted_loop(yielded, mlirShapedTypeGetDimSize(mlirValueGetType(input->value), d));
  return false;
}

int rd_position_output(rd_ir *ir, MlirOperation op, const rd_generic *generic) {
  int count = generic->output_count, loop = -1, position = -1;
  if (rd_has_attribute(op, RD_POSITION))
    return (int)rd_integer_of(rd_attribute(op, RD_POSITION), -1);
  if (!rd_has_attribute(op, "redist.associative") || generic->input_count != count)
    return -1;
  for (int l = 0; l < generic->loop_count; l++) {
    if (generic->reduces[l] && loop >= 0)
      return -1;
    loop = generic->reduces[l] ? l : loop;
  }
  for (int o = 0; o < count; o++) {
    if (!picks(rd_body(op, 0), o, count))
      return -1;
    if (counts_along(ir, &generic->accesses[o], loop))
      position = o;
  }
  return position;
}

/* Once types are lowered, a cell may be wider than its scalar, or be a row of bytes. */
#include "lower/build/tensors.h"
#include "lower/ops/ops.h"

static MlirType cell_type(MlirValue shaped) {
  return mlirShapedTypeGetElementType(mlirValueGetType(shaped));
}

static MlirValue build_resized(rd_builder *builder, MlirValue value, MlirType type) {
  if (mlirTypeEqual(mlirValueGetType(value), type))
    return value;
  bool widens = mlirIntegerTypeGetWidth(type) > mlirIntegerTypeGetWidth(mlirValueGetType(value));
  return rd_build_value(builder, widens ? "arith.extsi" : "arith.trunci", type, RD_VALUES(value));
}

/* Gives the value the cell's type, and its users the one that it had. */
static void widen_value(rd_builder after, MlirValue value, MlirType cell) {
  MlirType scalar = mlirValueGetType(value);
  if (mlirTypeEqual(scalar, cell))
    return;
  mlirValueSetType(value, cell);
  MlirValue narrow = build_resized(&after, value, scalar);
  mlirValueReplaceAllUsesOfWith(value, narrow);
  mlirOperationSetOperand(rd_producer(narrow), 0, value);
}

static void widen_operand(rd_ir *ir, MlirOperation op, int operand, MlirType cell) {
  rd_builder at = rd_before(ir, op);
  mlirOperationSetOperand(op, operand, build_resized(&at, rd_operand(op, operand), cell));
}

/* The row at the op's indices, which start at that operand. */
static rd_slice build_row(rd_builder *builder, MlirOperation op, int first, MlirValue row) {
  rd_slice slice = {0};
  for (int i = first; i < mlirOperationGetNumOperands(op); i++)
    rd_slice_add(builder, &slice, rd_operand(op, i), rd_build_index(builder, 1), 1);
  MlirValue bytes = rd_build_index(builder, mlirShapedTypeGetDimSize(mlirValueGetType(row), 0));
  rd_slice_add(builder, &slice, rd_build_index(builder, 0), bytes, 1);
  return slice;
}

void rd_mend_extract(rd_lowering *self, MlirOperation op) {
  rd_builder at = rd_before(self->ir, op);
  MlirValue tensor = rd_operand(op, 0), scalar = rd_result(op, 0);
  if (!rd_is_tensor(scalar)) {
    widen_value(rd_after(self->ir, op), scalar, cell_type(tensor));
    return;
  }
  rd_slice row = build_row(&at, op, 1, scalar);
  rd_replace(op, RD_VALUES(rd_build_extract_slice(&at, tensor, row, row.sizes.count - 1)));
}

void rd_mend_insert(rd_lowering *self, MlirOperation op) {
  rd_builder at = rd_before(self->ir, op);
  MlirValue scalar = rd_operand(op, 0), tensor = rd_operand(op, 1);
  if (rd_is_tensor(scalar))
    rd_replace(
        op, RD_VALUES(rd_build_insert_slice(&at, scalar, tensor, build_row(&at, op, 2, scalar))));
  else
    widen_operand(self->ir, op, 0, cell_type(tensor));
}

void rd_mend_load(rd_lowering *self, MlirOperation op) {
  rd_builder at = rd_before(self->ir, op);
  MlirValue memref = rd_operand(op, 0), scalar = rd_result(op, 0);
  if (rd_is_tensor(scalar))
    rd_replace(op, RD_VALUES(rd_build_to_tensor(&at, memref, mlirValueGetType(scalar), false)));
  else
    widen_value(rd_after(self->ir, op), scalar, cell_type(memref));
}

void rd_mend_store(rd_lowering *self, MlirOperation op) {
  rd_builder at = rd_before(self->ir, op);
  MlirValue scalar = rd_operand(op, 0), memref = rd_operand(op, 1);
  if (!rd_is_tensor(scalar)) {
    widen_operand(self->ir, op, 0, cell_type(memref));
    return;
  }
  rd_build_copy_out(&at, scalar, memref, false);
  mlirOperationDestroy(op);
}

void rd_mend_generic(rd_lowering *self, MlirOperation op) {
  MlirBlock body = rd_body(op, 0);
  for (int i = 0; i < mlirOperationGetNumOperands(op); i++)
    widen_value(rd_before(self->ir, mlirBlockGetFirstOperation(body)),
                mlirBlockGetArgument(body, i),
                rd_element_type(mlirValueGetType(rd_operand(op, i))));
  for (int k = 0; k < mlirOperationGetNumResults(op); k++)
    widen_operand(self->ir, mlirBlockGetTerminator(body), k, cell_type(rd_result(op, k)));
}

/* A cast has nothing left to do if its two types have become one, or integers of two widths. */
void rd_mend_cast(rd_lowering *self, MlirOperation op) {
  rd_builder at = rd_before(self->ir, op);
  MlirType from = mlirValueGetType(rd_operand(op, 0)), to = mlirValueGetType(rd_result(op, 0));
  bool integers = mlirTypeIsAInteger(from) && mlirTypeIsAInteger(to);
  /* The wider one holds the bits of a narrow float, which has no sign to extend. */
  if (integers && mlirIntegerTypeGetWidth(to) > mlirIntegerTypeGetWidth(from))
    rd_replace(op, RD_VALUES(rd_build_value(&at, "arith.extui", to, RD_VALUES(rd_operand(op, 0)))));
  else if (integers || mlirTypeEqual(from, to))
    rd_replace(op, RD_VALUES(build_resized(&at, rd_operand(op, 0), to)));
}

#include "schedule/passes/work.h"

#include <math.h>

#include "dialect/dialect.h"
#include "ir/effects.h"
#include "ir/layouts.h"
#include "schedule/form/generics.h"
#include "schedule/form/ops.h"

/* Less than this is over before there is time to do anything else. */
enum { LEAST_BYTES = 64 << 10, LEAST_POINTS = 32 << 10 };

bool rd_is_large_step(rd_ir *ir, MlirOperation op) {
  redist_step_kind kind;
  if (!rd_is_step(op, &kind) || rd_op_is(op, "redist.slice") ||
      rd_op_is(op, "redist.update_halo") || mlirOperationGetNumOperands(op) != 1 ||
      rd_has_attribute(op, RD_CHANNEL) || rd_has_attribute(op, RD_CLEAR_EDGES))
    return false;
  const redist_element *element = rd_element_of_type(ir, op, mlirValueGetType(rd_result(op, 0)));
  double cells =
      fmax(rd_typical_cells(ir, rd_operand(op, 0)), rd_typical_cells(ir, rd_result(op, 0)));
  return element && cells * (double)element->size >= LEAST_BYTES;
}

static bool is_scalar_work(MlirOperation op) {
  return mlirOperationGetNumResults(op) > 0 && mlirOperationGetNumRegions(op) == 0 &&
         !rd_is_tensor(rd_result(op, 0)) && !rd_has_effects(op) && !rd_op_is(op, "redist.call");
}

bool rd_is_light(rd_ir *ir, MlirOperation op) {
  if (rd_has_attribute(op, RD_INTERIOR))
    return false;
  if (rd_op_is(op, "linalg.generic"))
    return rd_has_attribute(op, RD_FUSED) || rd_is_single_map(ir, op);
  return is_scalar_work(op) || rd_op_is(op, "redist.slice") || rd_op_is(op, "redist.empty") ||
         rd_op_is(op, "redist.reshape") || rd_op_is(op, "arith.constant");
}

bool rd_is_long(rd_ir *ir, MlirOperation op) {
  if (rd_op_is(op, "redist.fft") || rd_op_is(op, "redist.sort"))
    return 4 * rd_typical_cells(ir, rd_result(op, 0)) >= LEAST_POINTS;
  if (!rd_op_is(op, "linalg.generic") || rd_has_attribute(op, RD_FUSED))
    return rd_op_is(op, "scf.execute_region");
  rd_generic generic = rd_generic_read(ir, op);
  return rd_typical_points(ir, &generic) >= LEAST_POINTS;
}

bool rd_is_free(MlirOperation op) {
  static const char *const names[] = {"linalg.yield",     "linalg.index",
                                      "arith.constant",   "complex.constant",
                                      "arith.index_cast", "redist.global_index"};
  return rd_op_is_any(op, names, RD_COUNT(names));
}

bool rd_is_function(MlirOperation op) {
  static const char *const plain[] = {
      "complex.create",   "complex.re",   "complex.im",  "complex.add",   "complex.sub",
      "complex.neg",      "complex.conj", "complex.mul", "complex.eq",    "complex.neq",
      "complex.constant", "math.absf",    "math.absi",   "math.copysign", "math.floor",
      "math.ceil",        "math.sqrt",    "math.rsqrt"};
  return (rd_op_in_dialect(op, "complex") || rd_op_in_dialect(op, "math")) &&
         !rd_op_is_any(op, plain, RD_COUNT(plain));
}

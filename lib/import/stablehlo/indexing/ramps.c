/* Follows the source's ops backwards, with a ramp for each coordinate of the value at hand. */
#include "import/stablehlo/indexing/ramps.h"

#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/walk/blocks.h"
#include "support/checked.h"

enum { MAX_DEPTH = 8 };

typedef struct {
  rd_hlo_ramp items[REDIST_MAX_DIMS];
} coordinates;

static bool find(rd_hlo *hlo, MlirValue source, coordinates at, int depth, rd_hlo_ramp *ramp);

static bool from_constant(rd_ir *ir, const rd_hlo_value *value, coordinates at, rd_hlo_ramp *ramp) {
  MlirAttribute cells = rd_attribute(rd_producer(value->value), "value");
  if (!value->uniform &&
      (!mlirAttributeIsADenseElements(cells) || value->shape.count != 1 || at.items[0].step != 0))
    return false;
  *ramp =
      (rd_hlo_ramp){.start = value->uniform ? rd_integer_of(cells, -1)
                                            : rd_integers_of(ir, cells).items[at.items[0].start]};
  return true;
}

static bool from_broadcast(rd_hlo *hlo, MlirOperation op, coordinates at, int depth,
                           rd_hlo_ramp *ramp) {
  rd_integers dims = rd_integers_of(hlo->ir, rd_attribute(op, "broadcast_dimensions"));
  rd_integers shape = rd_shape(hlo->ir, mlirValueGetType(rd_operand(op, 0)));
  coordinates inner = {0};
  for (int d = 0; d < dims.count; d++)
    if (shape.items[d] > 1)
      inner.items[d] = at.items[dims.items[d]];
  return find(hlo, rd_operand(op, 0), inner, depth, ramp);
}

static bool from_pieces(rd_hlo *hlo, MlirOperation op, coordinates at, int depth,
                        rd_hlo_ramp *ramp) {
  int64_t dim = rd_integer_of(rd_attribute(op, "dimension"), 0);
  for (int i = 0; at.items[dim].step == 0 && i < mlirOperationGetNumOperands(op); i++) {
    int64_t extent = rd_shape(hlo->ir, mlirValueGetType(rd_operand(op, i))).items[dim];
    if (at.items[dim].start < extent)
      return find(hlo, rd_operand(op, i), at, depth, ramp);
    at.items[dim].start -= extent;
  }
  return false;
}

/* Of a sum or a product, in which one side must be constant. */
static bool from_arithmetic(rd_hlo *hlo, MlirOperation op, coordinates at, int depth,
                            rd_hlo_ramp *ramp) {
  rd_hlo_ramp a, b;
  if (!find(hlo, rd_operand(op, 0), at, depth, &a) ||
      !find(hlo, rd_operand(op, 1), at, depth, &b) || (a.step != 0 && b.step != 0))
    return false;
  *ramp = a.step != 0 ? a : b;
  int64_t constant = a.step != 0 ? b.start : a.start;
  return rd_op_is(op, "stablehlo.add") ? rd_add(ramp->start, constant, &ramp->start)
                                       : rd_multiply(ramp->start, constant, &ramp->start) &&
                                             rd_multiply(ramp->step, constant, &ramp->step);
}

static bool find(rd_hlo *hlo, MlirValue source, coordinates at, int depth, rd_hlo_ramp *ramp) {
  const rd_hlo_value *value = rd_hlo_lowered(hlo, source);
  if (!value || ++depth > MAX_DEPTH)
    return false;
  if (rd_op_is(rd_producer(value->value), "arith.constant"))
    return from_constant(hlo->ir, value, at, ramp);
  MlirOperation op = rd_producer(source);
  if (rd_op_is(op, "redist.annotate"))
    return find(hlo, rd_operand(op, 0), at, depth, ramp);
  if (rd_op_is(op, "stablehlo.broadcast_in_dim"))
    return from_broadcast(hlo, op, at, depth, ramp);
  if (rd_op_is(op, "stablehlo.concatenate"))
    return from_pieces(hlo, op, at, depth, ramp);
  if (rd_op_is(op, "stablehlo.add") || rd_op_is(op, "stablehlo.multiply"))
    return from_arithmetic(hlo, op, at, depth, ramp);
  if (!rd_op_is(op, "stablehlo.iota"))
    return false;
  *ramp = at.items[rd_integer_of(rd_attribute(op, "iota_dimension"), 0)];
  return true;
}

bool rd_hlo_find_ramp(rd_hlo *hlo, MlirValue source, int fixed, int64_t place, rd_hlo_ramp *ramp) {
  rd_integers shape = rd_shape(hlo->ir, mlirValueGetType(source));
  /* Only lowering has checked the ops' attributes, and it skips empty and refused ones. */
  if (hlo->ir->error_count > 0 || rd_list_product(shape) == 0)
    return false;
  coordinates at = {0};
  for (int d = 0; d < shape.count; d++)
    at.items[d] = d == fixed ? (rd_hlo_ramp){.start = place}
                             : (rd_hlo_ramp){.step = shape.items[d] > 1, .dim = d};
  return find(hlo, source, at, 0, ramp);
}

/* Sums of products. */
#include "import/stablehlo/reductions/contraction.h"

#include "import/stablehlo/arrays/arrays.h"
#include "import/stablehlo/base/lists.h"

/* Floats accumulate in at least f32, and in no less than the operands' precision. */
static MlirType accumulator_type(MlirType operand, MlirType result) {
  if (rd_hlo_kind_of(operand) == RD_HLO_FLOAT && rd_hlo_kind_of(result) == RD_HLO_FLOAT &&
      rd_hlo_width(operand) > rd_hlo_width(result))
    result = operand;
  return rd_hlo_working_type(result);
}

rd_hlo_scalar *rd_hlo_enter_products(rd_hlo_nest *nest, rd_integers shape, MlirType element) {
  rd_hlo *hlo = nest->hlo;
  MlirType type = element;
  for (int i = 0; i < 2; i++)
    type = accumulator_type(nest->read.items[i].element, type);
  rd_hlo_write(nest, rd_hlo_uniform(rd_hlo_number(hlo, type, 0), shape),
               rd_list_range(hlo->ir, 0, shape.count));
  rd_hlo_scalar *cells = rd_hlo_enter(nest);
  for (int i = 0; i < 2; i++)
    cells[i] = rd_hlo_convert(hlo, cells[i], type);
  return cells;
}

rd_hlo_value rd_hlo_leave_products(rd_hlo_nest *nest, const rd_hlo_scalar *cells,
                                   MlirType element) {
  rd_hlo_scalar sum = rd_hlo_evaluate(nest->hlo, "c + a * b", cells, 3);
  return rd_hlo_convert_all(nest->hlo, *rd_hlo_leave(nest, &sum), element);
}

void rd_hlo_widen_factors(rd_hlo *hlo, rd_hlo_values factors) {
  for (int i = 0; i < factors.count; i++)
    if (rd_hlo_kind_of(factors.items[i].element) == RD_HLO_FLOAT8)
      factors.items[i] =
          rd_hlo_convert_all(hlo, factors.items[i], rd_hlo_working_type(factors.items[i].element));
}

bool rd_hlo_sums_nothing(rd_hlo *hlo, rd_hlo_values factors, rd_hlo_value *result) {
  if (rd_list_product(factors.items[0].shape) > 0 && rd_list_product(factors.items[1].shape) > 0)
    return false;
  *result = rd_hlo_uniform(rd_hlo_number(hlo, result->element, 0), result->shape);
  return true;
}

typedef struct {
  rd_hlo_value value;
  rd_integers batch, summed, free;
} dot_side;

static dot_side read_side(rd_hlo *hlo, rd_hlo_value value, rd_integers batch, rd_integers summed) {
  rd_integers named = rd_list_join(hlo->ir, batch, summed);
  rd_hlo_require(hlo, rd_list_is_dims(named, value.shape.count),
                 "needs distinct batching and contracting dimensions below %d", value.shape.count);
  return (dot_side){value, batch, summed, rd_list_others(hlo->ir, value.shape.count, named)};
}

static void read_factor(rd_hlo_nest *nest, dot_side side, int first_free) {
  rd_integers loops = rd_list_filled(nest->hlo->ir, side.value.shape.count, 0);
  for (int i = 0; i < side.batch.count; i++)
    loops.items[side.batch.items[i]] = i;
  for (int i = 0; i < side.free.count; i++)
    loops.items[side.free.items[i]] = first_free + i;
  for (int i = 0; i < side.summed.count; i++)
    loops.items[side.summed.items[i]] = nest->loop_count - side.summed.count + i;
  rd_hlo_read(nest, side.value, loops);
}

rd_hlo_value rd_hlo_dot(rd_hlo *hlo, rd_hlo_value left, rd_hlo_value right, rd_hlo_dot_dims dims,
                        MlirType element) {
  rd_ir *ir = hlo->ir;
  rd_hlo_values factors = RD_HLO_VALUES(left, right);
  rd_hlo_widen_factors(hlo, factors);
  dot_side lhs = read_side(hlo, factors.items[0], dims.batch[0], dims.summed[0]);
  dot_side rhs = read_side(hlo, factors.items[1], dims.batch[1], dims.summed[1]);
  if (hlo->failed)
    return left;
  rd_integers shape = rd_list_pick(ir, left.shape, lhs.batch);
  rd_hlo_require(hlo,
                 rd_list_equal(shape, rd_list_pick(ir, right.shape, rhs.batch)) &&
                     rd_list_equal(rd_list_pick(ir, left.shape, lhs.summed),
                                   rd_list_pick(ir, right.shape, rhs.summed)),
                 "needs equal extents in the batching and contracting dimensions of its operands");
  shape = rd_list_join(ir, shape, rd_list_pick(ir, left.shape, lhs.free));
  shape = rd_list_join(ir, shape, rd_list_pick(ir, right.shape, rhs.free));
  rd_hlo_value zeros = {.shape = shape, .element = element};
  if (hlo->failed || rd_hlo_sums_nothing(hlo, factors, &zeros))
    return zeros;
  rd_hlo_nest nest = rd_hlo_start_nest(hlo, shape.count + lhs.summed.count,
                                       rd_list_range(ir, shape.count, lhs.summed.count));
  read_factor(&nest, lhs, lhs.batch.count);
  read_factor(&nest, rhs, lhs.batch.count + lhs.free.count);
  return rd_hlo_leave_products(&nest, rd_hlo_enter_products(&nest, shape, element), element);
}

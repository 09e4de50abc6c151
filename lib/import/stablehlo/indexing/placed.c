/* Ops of a fixed shape whose cells are placed by values at run time. Each is a lookup. */
#include "import/stablehlo/indexing/placed.h"

#include "import/stablehlo/arrays/arrays.h"
#include "import/stablehlo/base/attributes.h"
#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/base/nest.h"
#include "import/stablehlo/walk/ops.h"

const rd_hlo_scalar *rd_hlo_list_of(rd_hlo *hlo, rd_hlo_value list, rd_integers shape) {
  rd_hlo_scalar *cells = RD_NEW(hlo->ir->arena, rd_hlo_scalar, rd_list_product(shape));
  if (!rd_hlo_require(hlo, rd_hlo_is_integer(list.element) && rd_list_equal(list.shape, shape),
                      "needs integers for each dimension in its operands"))
    return cells;
  list = rd_hlo_reshape(hlo, list, RD_INTEGERS(rd_list_product(shape)));
  for (int64_t i = 0; i < list.shape.items[0]; i++)
    cells[i] =
        rd_hlo_convert(hlo, rd_hlo_cell_at(hlo, list, RD_VALUES(rd_build_index(&hlo->at, i))),
                       rd_hlo_integer_type(hlo, 64));
  return cells;
}

static MlirValue clamped_subscript(rd_hlo *hlo, rd_hlo_scalar place, int64_t extent) {
  return rd_hlo_index(hlo, rd_hlo_clamp(hlo, place, extent - 1));
}

rd_hlo_value rd_hlo_pad_at(rd_hlo *hlo, rd_hlo_value value, rd_hlo_scalar filler,
                           const rd_hlo_scalar *low, const rd_hlo_scalar *interior,
                           rd_integers shape) {
  if (rd_list_product(value.shape) == 0)
    return rd_hlo_uniform(filler, shape);
  rd_hlo_nest nest = rd_hlo_parallel_nest(hlo, shape, value.element);
  rd_hlo_enter(&nest);
  rd_hlo_scalar inside = rd_hlo_number(hlo, rd_hlo_integer_type(hlo, 1), 1);
  rd_values subscripts = {0};
  for (int d = 0; d < shape.count; d++) {
    if (mlirValueIsNull(low[d].value)) {
      RD_PUSH(hlo->ir->arena, &subscripts, rd_build_loop_index(&hlo->at, d));
      continue;
    }
    rd_hlo_scalar distance = RD_HLO_EVALUATE(hlo, "a - b", rd_hlo_iteration(hlo, d), low[d]);
    rd_hlo_scalar place = RD_HLO_EVALUATE(hlo, "a / (b + 1)", distance, interior[d]);
    inside = RD_HLO_EVALUATE(hlo, "a & b * (c + 1) == d & cmp.ult(b, e)", inside, place,
                             interior[d], distance, rd_hlo_i64(hlo, value.shape.items[d]));
    RD_PUSH(hlo->ir->arena, &subscripts, clamped_subscript(hlo, place, value.shape.items[d]));
  }
  rd_hlo_scalar cell =
      RD_HLO_EVALUATE(hlo, "a ? b : c", inside, rd_hlo_cell_at(hlo, value, subscripts), filler);
  return *rd_hlo_leave(&nest, &cell);
}

static bool keeps_rank(rd_hlo *hlo, rd_hlo_value value, rd_hlo_value result) {
  return rd_hlo_require(hlo, value.shape.count == result.shape.count,
                        "must keep its operand's rank") &&
         !hlo->failed;
}

/* The result's type says how much is added at the far end. */
void rd_hlo_lower_dynamic_pad(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  enum { VALUE, FILLER, LOW, HIGH, INTERIOR };
  rd_hlo_value value = operands.items[VALUE];
  rd_hlo_scalar filler = rd_hlo_scalar_of(hlo, operands.items[FILLER]);
  const rd_hlo_scalar *low =
      rd_hlo_list_of(hlo, operands.items[LOW], RD_INTEGERS(value.shape.count));
  const rd_hlo_scalar *interior =
      rd_hlo_list_of(hlo, operands.items[INTERIOR], RD_INTEGERS(value.shape.count));
  rd_hlo_require(hlo, mlirTypeEqual(filler.type, value.element),
                 "needs a padding value of its operand's element type");
  if (keeps_rank(hlo, value, *results))
    *results = rd_hlo_pad_at(hlo, value, filler, low, interior, results->shape);
}

void rd_hlo_lower_real_dynamic_slice(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  enum { VALUE, STARTS, LIMITS, STRIDES };
  rd_hlo_value value = operands.items[VALUE];
  const rd_hlo_scalar *starts =
      rd_hlo_list_of(hlo, operands.items[STARTS], RD_INTEGERS(value.shape.count));
  const rd_hlo_scalar *strides =
      rd_hlo_list_of(hlo, operands.items[STRIDES], RD_INTEGERS(value.shape.count));
  rd_hlo_require(hlo, rd_list_product(value.shape) > 0, "takes cells from an empty tensor");
  if (!keeps_rank(hlo, value, *results))
    return;
  rd_hlo_nest nest = rd_hlo_parallel_nest(hlo, results->shape, value.element);
  rd_hlo_enter(&nest);
  rd_values subscripts = {0};
  for (int d = 0; d < value.shape.count; d++)
    RD_PUSH(hlo->ir->arena, &subscripts,
            results->shape.items[d] == value.shape.items[d]
                ? rd_build_loop_index(&hlo->at, d)
                : clamped_subscript(hlo,
                                    RD_HLO_EVALUATE(hlo, "a + b * c", starts[d], strides[d],
                                                    rd_hlo_iteration(hlo, d)),
                                    value.shape.items[d]));
  rd_hlo_scalar cell = rd_hlo_cell_at(hlo, value, subscripts);
  *results = *rd_hlo_leave(&nest, &cell);
}

/* The indices' dimensions after their batch take the place of the table's dimension `dim`. */
void rd_hlo_lower_torch_index_select(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_ir *ir = hlo->ir;
  rd_hlo_value table = operands.items[0], indices = operands.items[1];
  int64_t dim = rd_hlo_integer(hlo, "dim", -table.shape.count);
  int64_t batch = rd_hlo_integer(hlo, "batch_dims", -indices.shape.count);
  dim += dim < 0 ? table.shape.count : 0;
  batch += batch < 0 ? indices.shape.count : 0;
  if (hlo->failed ||
      !rd_hlo_require(hlo,
                      dim < table.shape.count && batch <= dim && batch <= indices.shape.count &&
                          rd_hlo_is_integer(indices.element) && table.shape.items[dim] > 0 &&
                          rd_list_equal((rd_integers){table.shape.items, (int)batch, 0},
                                        (rd_integers){indices.shape.items, (int)batch, 0}),
                      "has a 'dim', 'batch_dims' or indices that do not fit its table"))
    return;
  rd_integers picks = {indices.shape.items + batch, indices.shape.count - (int)batch, 0};
  rd_hlo_nest nest =
      rd_hlo_parallel_nest(hlo, rd_list_splice(ir, table.shape, (int)dim, picks), table.element);
  rd_hlo_read(
      &nest, indices,
      rd_list_join(ir, rd_list_range(ir, 0, (int)batch), rd_list_range(ir, dim, picks.count)));
  rd_hlo_scalar cell = *rd_hlo_enter(&nest);
  rd_values subscripts = {0};
  for (int d = 0; d < table.shape.count; d++)
    RD_PUSH(ir->arena, &subscripts,
            d == dim ? clamped_subscript(hlo, cell, table.shape.items[d])
                     : rd_build_loop_index(&hlo->at, d < dim ? d : d + picks.count - 1));
  cell = rd_hlo_cell_at(hlo, table, subscripts);
  *results = *rd_hlo_leave(&nest, &cell);
}

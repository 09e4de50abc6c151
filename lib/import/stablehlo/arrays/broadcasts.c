/* The older and the implicit ways to broadcast. */
#include <string.h>

#include "import/stablehlo/arrays/arrays.h"
#include "import/stablehlo/base/attributes.h"
#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/walk/ops.h"

void rd_hlo_lower_broadcast(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_hlo_value value = operands.items[0];
  int added = results->shape.count - value.shape.count;
  if (rd_hlo_require(hlo, added >= 0, "cannot drop a dimension"))
    *results = rd_hlo_stretch(hlo, value, results->shape,
                              rd_list_range(hlo->ir, added, value.shape.count));
}

void rd_hlo_lower_constant_like(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  MlirAttribute cell = rd_attribute(hlo->op, "value");
  bool is_number =
      !mlirAttributeIsNull(cell) && (mlirAttributeIsAFloat(cell) || mlirAttributeIsAInteger(cell));
  if (rd_hlo_require(hlo, is_number && mlirTypeEqual(mlirAttributeGetType(cell), results->element),
                     "needs a real 'value' of its result's element type"))
    *results =
        rd_hlo_uniform(rd_hlo_constant(hlo, cell, results->element), operands.items[0].shape);
}

/* As in NumPy, unless `broadcast_dimensions` places the operand of lower rank. */
void rd_hlo_lower_broadcasting_op(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  int rank = results->shape.count;
  for (int i = 0; i < operands.count && !hlo->failed; i++) {
    int own = operands.items[i].shape.count;
    bool is_placed =
        own < rank && !mlirAttributeIsNull(rd_attribute(hlo->op, "broadcast_dimensions"));
    if (rd_hlo_require(hlo, own <= rank, "cannot drop a dimension"))
      operands.items[i] =
          rd_hlo_stretch(hlo, operands.items[i], results->shape,
                         is_placed ? rd_hlo_dimensions(hlo, "broadcast_dimensions", rank)
                                   : rd_list_range(hlo->ir, rank - own, own));
  }
  (rd_op_is(hlo->op, "chlo.broadcast_compare") ? rd_hlo_lower_compare
                                               : rd_hlo_lower_elementwise)(hlo, operands, results);
}

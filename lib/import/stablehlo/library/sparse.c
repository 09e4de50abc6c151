/* JAX's product of compressed sparse rows and a dense matrix or vector. */
#include "import/stablehlo/arrays/arrays.h"
#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/library/kernel.h"
#include "import/stablehlo/walk/ops.h"

static bool is_word(MlirType type) {
  return rd_hlo_is_integer(type) && (rd_hlo_width(type) == 32 || rd_hlo_width(type) == 64);
}

void rd_hlo_lower_csr_product(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_hlo_value values = operands.items[0], offsets = operands.items[1];
  rd_hlo_value columns = operands.items[2], dense = operands.items[3];
  rd_integers shape = results->shape;
  MlirType element = results->element;
  int type = is_word(element) ? 4 + (rd_hlo_width(element) == 64) : rd_hlo_blas_type(element);
  rd_hlo_require(hlo,
                 type >= 0 && mlirTypeEqual(values.element, element) &&
                     mlirTypeEqual(dense.element, element) && is_word(columns.element) &&
                     mlirTypeEqual(offsets.element, columns.element),
                 "needs numbers of one type, and indices of one type, with 32 or 64 bits each");
  rd_hlo_require(hlo,
                 (shape.count == 1 || shape.count == 2) && dense.shape.count == shape.count &&
                     (shape.count == 1 || dense.shape.items[1] == shape.items[1]) &&
                     values.shape.count == 1 && rd_list_equal(columns.shape, values.shape) &&
                     rd_list_equal(offsets.shape, RD_INTEGERS(shape.items[0] + 1)),
                 "needs values, offsets of rows, columns and a dense factor that fit its result");
  if (hlo->failed)
    return;
  rd_hlo_value starts = rd_hlo_slice_dim(hlo, offsets, 0, 0, shape.items[0]);
  rd_hlo_value ends = rd_hlo_slice_dim(hlo, offsets, 0, 1, shape.items[0]);
  rd_call call = {.callee = "rt_csr_product",
                  .header = "kernels/sparse.h",
                  .rule = shape.count == 1 ? "p, p, i, i, k -> i" : "p, p, i, i, kj -> ij",
                  .constants = RD_INTEGERS(rd_hlo_width(columns.element) / 8, type)};
  rd_hlo_call_kernel(hlo, call, RD_HLO_VALUES(values, columns, starts, ends, dense),
                     (rd_hlo_values){results, 1, 0});
}

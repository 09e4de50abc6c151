/* stablehlo.optimization_barrier keeps what follows it apart from equal work before it, which is
 * how jax.checkpoint has values made again. */
#include "import/stablehlo/walk/ops.h"

void rd_hlo_lower_barrier(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  rd_hlo_lower_identity(hlo, operands, results);
  for (int i = 0; i < operands.count && !hlo->failed; i++) {
    rd_hlo_value value = operands.items[i];
    if (!value.uniform && value.shape.count > 0)
      results[i] = (rd_hlo_value){
          .value = rd_build_unary(&hlo->at, "redist.barrier", rd_hlo_tensor_of(hlo, value)),
          .shape = value.shape,
          .element = value.element};
  }
}

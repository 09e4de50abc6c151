/* Steps that store their result transposed. */
#include "dialect/transposed.h"

#include "dialect/dialect.h"

rd_integers rd_inverse_order(rd_ir *ir, rd_integers order) {
  rd_integers inverse = {RD_NEW(ir->arena, int64_t, order.count), order.count, order.count};
  for (int d = 0; d < order.count; d++)
    inverse.items[order.items[d]] = d;
  return inverse;
}

const redist_layout *rd_transposed_layout(rd_ir *ir, const redist_layout *layout,
                                          rd_integers order) {
  redist_layout *transposed = RD_COPY(ir->arena, redist_layout, layout, 1);
  redist_dim *dims = RD_NEW(ir->arena, redist_dim, order.count);
  for (int d = 0; d < order.count; d++)
    dims[d] = layout->dims[order.items[d]];
  transposed->dims = dims;
  return transposed;
}

bool rd_has_halo_or_window(const redist_layout *layout) {
  for (const redist_dim *dim = layout->dims; dim < layout->dims + layout->dim_count; dim++)
    if (dim->halo_low || dim->halo_high || dim->window.stride)
      return true;
  return false;
}

static const redist_layout *stored_layout(rd_ir *ir, MlirOperation step) {
  return rd_layout_of_type(ir, step, mlirValueGetType(rd_result(step, 0)));
}

bool rd_step_can_transpose(rd_ir *ir, MlirOperation step) {
  redist_step_kind kind;
  return rd_is_step(step, &kind) && kind < REDIST_STEP_UPDATE_HALO &&
         mlirOperationGetNumOperands(step) == 1 && !rd_has_halo_or_window(stored_layout(ir, step));
}

static bool is_permutation(rd_integers order, int count) {
  uint64_t seen = 0;
  for (int d = 0; d < order.count; d++)
    if (order.items[d] >= 0 && order.items[d] < count)
      seen |= (uint64_t)1 << order.items[d];
  return order.count == count && __builtin_popcountll(seen) == count;
}

const redist_layout *rd_step_target(rd_ir *ir, MlirOperation step) {
  const redist_layout *stored = stored_layout(ir, step);
  if (!stored || !rd_has_attribute(step, RD_ORDER))
    return stored;
  rd_integers order = rd_integers_of(ir, rd_attribute(step, RD_ORDER));
  if (rd_step_can_transpose(ir, step) && is_permutation(order, stored->dim_count))
    return rd_transposed_layout(ir, stored, rd_inverse_order(ir, order));
  rd_op_error(ir, step,
              RD_ORDER " must name each dimension once, on a step that reduces nothing "
                       "and whose result has no halo or window");
  return NULL;
}

/* The pass, the verifier and the emitter share these rules. */
#include "schedule/form/interiors.h"

#include "dialect/dialect.h"
#include "dialect/transposed.h"
#include "ir/layouts.h"
#include "schedule/form/attributes.h"
#include "schedule/form/bands.h"
#include "schedule/form/loads.h"
#include "schedule/form/loops.h"
#include "support/checked.h"
#include "support/tables.h"

static bool has_fringe(const redist_dim *dim) {
  return dim->part_count > 0 && (dim->halo_low || dim->halo_high || dim->window.stride);
}

bool rd_brings_halo(rd_ir *ir, MlirOperation op) {
  if (!(rd_op_is(op, "redist.update_halo") || rd_op_is(op, "redist.exchange")) ||
      rd_has_attribute(op, RD_ORDER) || mlirOperationGetNumOperands(op) != 1)
    return false;
  const redist_layout *to = rd_layout_of_type(ir, op, mlirValueGetType(rd_result(op, 0)));
  for (int d = 0; to && d < to->dim_count; d++)
    if (has_fringe(&to->dims[d]))
      return true;
  return false;
}

static bool is_halo_wait(rd_ir *ir, MlirOperation op) {
  return rd_op_is(op, "redist.wait") && rd_brings_halo(ir, rd_producer(rd_operand(op, 0)));
}

static bool may_be_late(rd_ir *ir, MlirValue tile) {
  return rd_brings_halo(ir, rd_producer(tile)) || is_halo_wait(ir, rd_producer(tile));
}

/* Whether the op may come between a stencil and the waits that it puts off. */
static bool is_passive(rd_ir *ir, MlirOperation op) {
  if (mlirOperationIsNull(op))
    return false;
  if (rd_brings_halo(ir, op) || rd_op_is(op, "redist.copy"))
    return !may_be_late(ir, rd_operand(op, 0)) && !rd_leaves(rd_producer(rd_operand(op, 0)));
  if (is_halo_wait(ir, op) || rd_op_is(op, "redist.empty") || rd_op_is(op, "tensor.dim") ||
      rd_has_attribute(op, RD_FUSED))
    return true;
  for (int i = 0; i < mlirOperationGetNumOperands(op); i++)
    if (rd_is_tensor(rd_operand(op, i)))
      return false;
  return rd_op_in_dialect(op, "arith");
}

rd_values rd_halos_before(const rd_schedule *schedule, MlirOperation op) {
  rd_ir *ir = schedule->ir;
  rd_values halos = {0};
  while (is_passive(ir, op = rd_previous_op(schedule, op)))
    if (is_halo_wait(ir, op) || (rd_brings_halo(ir, op) && !rd_has_attribute(op, RD_CHANNEL)))
      RD_PUSH(ir->arena, &halos, rd_result(op, 0));
  return halos;
}

rd_values rd_awaited_halos(const rd_schedule *schedule, MlirOperation op) {
  rd_values all =
      rd_has_attribute(op, RD_INTERIOR) ? rd_halos_before(schedule, op) : (rd_values){0};
  rd_values awaited = {0};
  for (int i = 0; i < all.count; i++)
    if (rd_op_is(rd_producer(all.items[i]), "redist.wait"))
      RD_PUSH(schedule->ir->arena, &awaited, all.items[i]);
  return awaited;
}

bool rd_is_put_off(rd_ir *ir, MlirOperation wait) {
  if (!is_halo_wait(ir, wait))
    return false;
  MlirOperation op = wait;
  while (is_passive(ir, op))
    op = mlirOperationGetNextInBlock(op);
  return !mlirOperationIsNull(op) && rd_has_attribute(op, RD_INTERIOR);
}

static rd_loads cells_read(const rd_schedule *schedule, MlirOperation op,
                           const rd_generic *generic) {
  rd_ir *ir = schedule->ir;
  if (!rd_has_attribute(op, RD_PRODUCT))
    return rd_loads_of(schedule, op);
  rd_loads loads = {0};
  for (int i = 0; i < generic->input_count; i++)
    RD_PUSH(ir->arena, &loads,
            (rd_load){rd_tile_in(schedule, rd_operand(op, i)),
                      rd_cell_at(ir, generic, &generic->accesses[i], rd_own_point(ir, generic))});
  return loads;
}

static bool follows_only(const rd_generic *generic, const rd_subscript *subscript, int loop) {
  for (int other = 0; subscript->linear && other < generic->loop_count; other++)
    if ((subscript->strides[other] != 0) != (other == loop))
      return false;
  return subscript->linear;
}

/* Whether different trips of the loop write different cells, also inside a larger tile. */
static bool is_parallel(const rd_generic *generic, int loop) {
  for (int k = 0; k < generic->output_count; k++) {
    const rd_access *output = &generic->accesses[generic->input_count + k];
    int d = 0;
    while (d < output->dim_count && !follows_only(generic, &output->subscripts[d], loop))
      d++;
    if (d == output->dim_count)
      return false;
  }
  return true;
}

static bool is_cellwise(rd_form form, const rd_generic *generic) {
  bool is = form == RD_FORM_MAP || form == RD_FORM_UPDATE;
  for (int loop = 0; is && loop < generic->loop_count; loop++)
    is = rd_loop_size(generic, loop) == 1 || is_parallel(generic, loop);
  return is;
}

static int place_among_loops(rd_ir *ir, rd_interior *interior, int loop) {
  int place = 0;
  while (place < interior->loops.count && interior->loops.items[place] != loop)
    place++;
  if (place == interior->loops.count)
    RD_PUSH(ir->arena, &interior->loops, loop);
  return place;
}

/* The index must be a multiple of one loop of the result, plus a constant and loops over a window.
 */
static bool add_reach(rd_ir *ir, const rd_generic *generic, const rd_load *load, int dim,
                      rd_interior *interior) {
  rd_subscript index = rd_subscript_of(ir, load->cell[dim], generic->loop_count);
  rd_reach reach = {-1, load->tile, dim, 0, index.offset, index.offset};
  for (int loop = 0; index.linear && loop < generic->loop_count; loop++) {
    int64_t stride = index.strides[loop], size = rd_loop_size(generic, loop);
    if (stride > 0 && is_parallel(generic, loop) && reach.loop < 0) {
      reach.loop = place_among_loops(ir, interior, loop);
      reach.stride = stride;
    } else if (stride > 0 && !is_parallel(generic, loop) && size > 0) {
      reach.highest = rd_capped_sum(reach.highest, rd_capped_product(stride, size - 1));
    } else if (stride != 0) {
      return false;
    }
  }
  for (int i = 0; i < interior->reaches.count; i++) {
    rd_reach *other = &interior->reaches.items[i];
    if (other->loop == reach.loop && other->tile == reach.tile && other->dim == dim &&
        other->stride == reach.stride) {
      other->lowest = rd_min(other->lowest, reach.lowest);
      other->highest = rd_max(other->highest, reach.highest);
      return true;
    }
  }
  RD_PUSH(ir->arena, &interior->reaches, reach);
  return reach.loop >= 0;
}

static bool add_reaches(rd_ir *ir, const rd_generic *generic, const rd_load *load,
                        rd_interior *interior) {
  const redist_layout *layout = load->tile->layout;
  for (int d = 0; d < layout->dim_count; d++)
    if (has_fringe(&layout->dims[d]) && !add_reach(ir, generic, load, d, interior))
      return false;
  return true;
}

static bool is_among(rd_values values, MlirValue value) {
  for (int i = 0; i < values.count; i++)
    if (mlirValueEqual(values.items[i], value))
      return true;
  return false;
}

bool rd_find_interior(const rd_schedule *schedule, MlirOperation op, rd_values halos,
                      rd_interior *interior) {
  rd_ir *ir = schedule->ir;
  *interior = (rd_interior){0};
  if (!rd_op_is(op, "linalg.generic") || rd_has_attribute(op, RD_FUSED) ||
      rd_has_attribute(op, RD_STRIP_LOOPS) || rd_has_attribute(op, RD_ARRIVING) ||
      rd_has_attribute(op, RD_LEAVING))
    return false;
  rd_generic generic = rd_generic_read(ir, op);
  rd_form form = rd_form_of(ir, op, &generic);
  if (is_cellwise(form, &generic)) {
    rd_loop_order order = rd_loop_order_of(ir, op, &generic);
    if (order.across >= 0 || order.lanes > 0 || order.all.count == 0)
      return false;
    RD_PUSH(ir->arena, &interior->loops, order.all.items[0]);
  } else if (form != RD_FORM_PRODUCT || !rd_has_attribute(op, RD_FROM_ZERO)) {
    return false;
  }
  for (int k = 0; k < generic.output_count; k++)
    if (may_be_late(ir, generic.accesses[generic.input_count + k].value))
      return false;
  rd_loads loads = cells_read(schedule, op, &generic);
  for (const rd_load *load = loads.items; load < loads.items + loads.count; load++)
    if (is_among(halos, load->tile->value) && !add_reaches(ir, &generic, load, interior))
      return false;
  return interior->reaches.count > 0 && interior->loops.count <= RD_MOST_BOX_LOOPS;
}

void rd_check_interior(const rd_schedule *schedule, MlirOperation op) {
  rd_interior interior;
  if (!rd_find_interior(schedule, op, rd_awaited_halos(schedule, op), &interior))
    rd_op_error(schedule->ir, op,
                RD_INTERIOR " needs a map or a product from zero that reads neighbouring cells, "
                            "just after the redist.wait for their halo");
}

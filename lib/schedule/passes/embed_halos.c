/* Making a tile inside its halo, so that only the halo has to be moved. A step that just adds a
 * halo is a copy of the whole tile, and becomes a halo update in place:
 *
 *   %x = map ...                      %x = map ...          fused into the next
 *   %h = exchange %x           ->     %e = embed %x         writes the inside of a larger tile
 *   ... %x ... %h ...                 %h = update_halo %e
 *                                     ... (inside %h) ... %h ...      fused into its readers
 *
 * A loop that carries such a tile carries the larger one instead. */
#include "dialect/transposed.h"
#include "ir/rewrites.h"
#include "layout/compare.h"
#include "schedule/form/generics.h"
#include "schedule/passes/passes.h"

typedef struct {
  rd_ir *ir;
  MlirType plain, padded;
  const redist_layout *layout; /* With the halo. */
  rd_map *insides;             /* The tiles that this pass reads out of larger ones. */
} halo;

static bool only_adds_halo(rd_ir *ir, const redist_layout *from, const redist_layout *to) {
  redist_layout bare = *to;
  redist_dim *dims = RD_COPY(ir->arena, redist_dim, to->dims, to->dim_count);
  bool has_halo = false;
  for (int d = 0; d < to->dim_count; d++) {
    if (dims[d].window.stride || dims[d].edge == REDIST_EDGE_CLIP)
      return false;
    has_halo = has_halo || dims[d].halo_low || dims[d].halo_high;
    dims[d].halo_low = dims[d].halo_high = 0;
    dims[d].edge = REDIST_EDGE_ZERO;
  }
  bare.dims = dims;
  return has_halo && to->partial_count == 0 && rd_layouts_equivalent(from, &bare);
}

static rd_access inside_of(const halo *state, MlirValue padded) {
  rd_ir *ir = state->ir;
  int count = state->layout->dim_count;
  rd_subscript *subscripts = RD_NEW(ir->arena, rd_subscript, count);
  for (int d = 0; d < count; d++) {
    const redist_dim *dim = &state->layout->dims[d];
    int64_t *strides = RD_NEW(ir->arena, int64_t, count);
    strides[d] = 1;
    subscripts[d] = dim->halo_low || dim->halo_high
                        ? rd_inner_subscript(ir, count, strides, dim->halo_low)
                        : rd_linear_subscript(ir, count, strides, 0);
  }
  return (rd_access){padded, count, subscripts};
}

static MlirValue build_inside(const halo *state, rd_builder *builder, MlirValue padded) {
  MlirValue inside =
      rd_build_move(builder, inside_of(state, padded),
                    rd_access_identity(state->ir, rd_build_empty(builder, state->plain),
                                       state->layout->dim_count));
  rd_map_put(state->insides, inside.ptr, inside.ptr);
  return inside;
}

/* The padded tile that `plain` was read from, or null. */
static MlirValue padded_source(const halo *state, MlirValue plain) {
  MlirOperation op = rd_producer(plain);
  bool found = rd_map_get(state->insides, plain.ptr) &&
               mlirTypeEqual(mlirValueGetType(rd_operand(op, 0)), state->padded);
  return found ? rd_operand(op, 0) : (MlirValue){NULL};
}

static MlirValue build_embedded(const halo *state, rd_builder *builder, MlirValue plain) {
  if (!mlirValueIsNull(padded_source(state, plain)))
    return padded_source(state, plain);
  return rd_build_move(builder, rd_access_identity(state->ir, plain, state->layout->dim_count),
                       inside_of(state, rd_build_empty(builder, state->padded)));
}

static void redirect_uses(rd_ir *ir, rd_ops users, MlirValue old, MlirValue new) {
  for (int i = 0; i < users.count; i++) {
    rd_values operands = rd_operands(ir, users.items[i]);
    for (int k = 0; k < operands.count; k++)
      if (mlirValueEqual(operands.items[k], old))
        mlirOperationSetOperand(users.items[i], k, new);
  }
}

static rd_builder just_after(rd_ir *ir, MlirValue value) {
  return mlirValueIsABlockArgument(value)
             ? rd_before(ir, mlirBlockGetFirstOperation(mlirBlockArgumentGetOwner(value)))
             : rd_after(ir, rd_producer(value));
}

/* Gives a loop's argument or result the padded type; its users read the inside. */
static void pad_value(const halo *state, MlirValue value) {
  rd_ops users = rd_users(state->ir, value);
  rd_builder builder = just_after(state->ir, value);
  mlirValueSetType(value, state->padded);
  redirect_uses(state->ir, users, value, build_inside(state, &builder, value));
}

static void pad_operand(const halo *state, MlirOperation op, int index) {
  rd_builder builder = rd_before(state->ir, op);
  mlirOperationSetOperand(op, index, build_embedded(state, &builder, rd_operand(op, index)));
}

/* False if `argument` is not a tile that a loop carries from one trip to the next. */
static bool pad_carried(const halo *state, MlirValue argument) {
  MlirBlock body = mlirBlockArgumentGetOwner(argument);
  MlirOperation loop = mlirBlockGetParentOperation(body), yield = mlirBlockGetTerminator(body);
  int index = (int)mlirBlockArgumentGetArgNumber(argument);
  if (rd_op_is(loop, "scf.for")) {
    pad_value(state, argument);
    pad_value(state, rd_result(loop, index - 1));
    pad_operand(state, loop, index + 2);
    pad_operand(state, yield, index - 1);
    return true;
  }
  if (!rd_op_is(loop, "scf.while") || !mlirBlockEqual(body, rd_body(loop, 1)))
    return false;
  MlirOperation condition = mlirBlockGetTerminator(rd_body(loop, 0));
  MlirValue tested = rd_operand(condition, 1 + index);
  if (!mlirValueIsABlockArgument(tested) ||
      !mlirBlockEqual(mlirBlockArgumentGetOwner(tested), rd_body(loop, 0)))
    return false;
  int first = (int)mlirBlockArgumentGetArgNumber(tested);
  pad_value(state, tested);
  pad_value(state, argument);
  pad_value(state, rd_result(loop, index));
  pad_operand(state, loop, first);
  pad_operand(state, condition, 1 + index);
  pad_operand(state, yield, first);
  return true;
}

/* Whether the tile can be made in a larger one, and read from there by all but the step. */
static bool can_embed(const halo *state, MlirOperation step, MlirValue plain) {
  if (mlirValueIsABlockArgument(plain))
    return mlirBlockEqual(mlirBlockArgumentGetOwner(plain), mlirOperationGetBlock(step)) &&
           pad_carried(state, plain);
  MlirOperation producer = rd_producer(plain);
  return rd_is_single_map(state->ir, producer) &&
         mlirBlockEqual(mlirOperationGetBlock(producer), mlirOperationGetBlock(step));
}

static void embed_halo(rd_ir *ir, MlirOperation op, rd_map *insides) {
  halo state = {ir, mlirValueGetType(rd_operand(op, 0)), mlirValueGetType(rd_result(op, 0)),
                rd_layout_of(ir, rd_result(op, 0)), insides};
  if (rd_has_attribute(op, RD_ORDER) || rd_has_attribute(op, RD_CHANNEL) ||
      mlirOperationGetNumOperands(op) != 1 ||
      !only_adds_halo(ir, rd_layout_of_type(ir, op, state.plain), state.layout) ||
      !can_embed(&state, op, rd_operand(op, 0)))
    return;
  MlirValue plain = rd_operand(op, 0);
  rd_ops users = rd_users(ir, plain);
  rd_builder builder = just_after(ir, plain);
  builder.location = mlirOperationGetLocation(op);
  rd_op_spec update = {.name = "redist.update_halo",
                       .operands = RD_VALUES(build_embedded(&state, &builder, plain)),
                       .results = RD_TYPES(state.padded),
                       .attributes = RD_ATTRIBUTES({RD_CLEAR_EDGES, mlirUnitAttrGet(ir->context)},
                                                   {RD_SOURCE, rd_attribute(op, RD_SOURCE)})};
  MlirValue padded = rd_result(rd_build(&builder, update), 0);
  mlirValueReplaceAllUsesOfWith(rd_result(op, 0), padded);
  redirect_uses(ir, users, plain, build_inside(&state, &builder, padded));
}

void rd_embed_halos(rd_ir *ir, MlirOperation function, const rd_effort *effort) {
  (void)effort;
  rd_map insides = {.arena = ir->arena};
  rd_ops ops = rd_nested_ops(ir, function);
  for (int i = 0; i < ops.count; i++)
    if (rd_op_is(ops.items[i], "redist.exchange") || rd_op_is(ops.items[i], "redist.slice"))
      embed_halo(ir, ops.items[i], &insides);
  rd_remove_dead_ops(ir, function);
}

/* Subscripts into windows and halos. A tile starts at the lowest index that its block reads, so
 * with u in `[12{x} halo(1,1)]`, the global u[i - 1] and u[i + 1] become u[i] and u[i + 2]. */
#include "transforms/partition/local_subscripts.h"

#include <mlir-c/AffineMap.h>

#include "support/checked.h"
#include "transforms/partition/tiles.h"

/* How far the longest block of a backward loop is from the start of its tile. */
static int64_t backward_sweep(const rd_cut *held) {
  return held->reach.stride < 0 ? -held->reach.stride * rd_max((int64_t)held->readers->tile - 1, 0)
                                : 0;
}

static rd_subscript local_subscript(rd_ir *ir, const rd_pin *pin, int dim, rd_subscript global,
                                    int loop_count) {
  const rd_loop *loops = pin->node->loops.items;
  const rd_cut *held = pin->held->cuts[dim];
  rd_dim_rule rule = pin->dims[dim];
  /* Another reader of a shared halo may have widened a dimension that this one reads plainly. */
  if (!rule.shifted && !held->readers)
    return global;
  int64_t offset = rule.reach.first - held->reach.first + backward_sweep(held);
  for (int l = 0; l < loop_count; l++)
    if (global.strides[l] < 0 && l != rule.first_loop)
      offset -= global.strides[l] * rd_max(loops[l].extent - 1, 0);
  bool spans_tile = held->readers
                        ? held->reach.first == held->reach.last
                        : rule.loop_count && held->dim.extent == loops[rule.first_loop].extent;
  return (spans_tile ? rd_linear_subscript : rd_inner_subscript)(ir, loop_count, global.strides,
                                                                 offset);
}

/* A backward loop starts from the end of its tile, and that differs between uneven blocks. */
static bool depends_on_rank(const rd_cut *held) {
  return held->reach.stride < 0 && !rd_cut_is_even(held->readers);
}

static MlirValue build_subscript(rd_builder *body, rd_subscript subscript, int loop_count) {
  MlirValue sum = rd_build_index(body, subscript.offset);
  for (int l = 0; l < loop_count; l++) {
    if (subscript.strides[l] == 0)
      continue;
    MlirValue stride = rd_build_index(body, subscript.strides[l]);
    MlirValue term = rd_build_binary(body, "arith.muli", rd_build_loop_index(body, l), stride);
    sum = rd_build_binary(body, "arith.addi", sum, term);
  }
  return sum;
}

/* No affine map can say that, so the body looks the cell up, and the map reads the first cell. */
static void read_by_lookup(rd_ir *ir, const rd_pin *pin, rd_subscript *subscripts, int loop_count) {
  MlirValue tile = rd_operand(pin->user, pin->operand);
  MlirValue argument = mlirBlockGetArgument(rd_body(pin->user, 0), pin->operand);
  rd_builder outside = rd_before(ir, pin->user);
  rd_builder body = rd_before(ir, mlirBlockGetFirstOperation(rd_body(pin->user, 0)));
  rd_values operands = {0};
  RD_PUSH(ir->arena, &operands, tile);
  for (int d = 0; d < pin->tensor->dim_count; d++) {
    const rd_cut *held = pin->held->cuts[d];
    rd_subscript subscript = subscripts[d];
    if (!depends_on_rank(held)) {
      RD_PUSH(ir->arena, &operands, build_subscript(&body, subscript, loop_count));
      continue;
    }
    subscript.offset -= backward_sweep(held) + 1 + held->reach.last - held->reach.first;
    MlirValue length = rd_build_value(&outside, "tensor.dim", mlirIndexTypeGet(ir->context),
                                      RD_VALUES(tile, rd_build_index(&outside, d)));
    MlirValue from_end = build_subscript(&body, subscript, loop_count);
    RD_PUSH(ir->arena, &operands, rd_build_binary(&body, "arith.addi", length, from_end));
    subscripts[d] = rd_subscript_of(ir, mlirAffineConstantExprGet(ir->context, 0), loop_count);
  }
  mlirValueReplaceAllUsesOfWith(
      argument, rd_build_value(&body, "tensor.extract", mlirValueGetType(argument), operands));
}

void rd_localize_subscripts(rd_graph *graph, const rd_pin *pin) {
  rd_ir *ir = graph->ir;
  MlirAffineMap map = mlirAffineMapAttrGetValue(
      mlirArrayAttrGetElement(rd_attribute(pin->user, "indexing_maps"), pin->operand));
  int loop_count = (int)mlirAffineMapGetNumDims(map), dim_count = pin->tensor->dim_count;
  rd_subscript subscripts[REDIST_MAX_DIMS];
  bool affine = true;
  for (int d = 0; d < dim_count; d++) {
    rd_subscript global = rd_subscript_of(ir, mlirAffineMapGetResult(map, d), loop_count);
    subscripts[d] = local_subscript(ir, pin, d, global, loop_count);
    affine &= !depends_on_rank(pin->held->cuts[d]);
  }
  if (!affine)
    read_by_lookup(ir, pin, subscripts, loop_count);
  rd_set_access(ir, pin->user, pin->operand,
                (rd_access){rd_operand(pin->user, pin->operand), dim_count, subscripts});
}

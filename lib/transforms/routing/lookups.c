/*   y[i, j] = f(table[g(at[i]), j])
 *     ->  indices[i] = g(at[i]);  rows = routed_lookup(table, indices);  y[i, j] = f(rows[i, j])
 */
#include "transforms/routing/lookups.h"

#include "ir/generic.h"
#include "ir/rewrites.h"
#include "ir/shapes.h"
#include "ir/slices.h"

static rd_values indices_of(rd_ir *ir, const rd_lookup *lookup) {
  rd_values indices = {0};
  for (int d = 0; d < lookup->tied.count; d++)
    if (lookup->tied.items[d] < 0)
      RD_PUSH(ir->arena, &indices, rd_operand(lookup->extract, 1 + d));
  return indices;
}

/* The linalg.index ops among these and inside them. */
static rd_ops loop_indices_in(rd_ir *ir, rd_ops ops) {
  rd_ops found = {0};
  for (int i = 0; i < ops.count; i++) {
    rd_ops all = rd_nested_ops(ir, ops.items[i]);
    RD_PUSH(ir->arena, &all, ops.items[i]);
    for (int k = 0; k < all.count; k++)
      if (rd_op_is(all.items[k], "linalg.index"))
        RD_PUSH(ir->arena, &found, all.items[k]);
  }
  return found;
}

static int loop_of(MlirOperation index) {
  return (int)rd_integer_of(rd_attribute(index, "dim"), 0);
}

/* The operand and its dimension that give the loop its extent; null if there is none. */
static MlirValue range_of(const rd_generic *generic, int64_t loop, int *dim) {
  for (int a = generic->input_count + generic->output_count - 1; a >= 0; a--)
    for (*dim = 0; *dim < generic->accesses[a].dim_count; ++*dim)
      if (generic->accesses[a].subscripts[*dim].loop == loop)
        return generic->accesses[a].value;
  return (MlirValue){NULL};
}

bool rd_read_lookup(rd_ir *ir, rd_lookup *lookup) {
  MlirOperation op = mlirOperationGetParentOperation(lookup->extract);
  if (!rd_op_is(op, "linalg.generic") || rd_has_attribute(op, "redist.tree"))
    return false;
  rd_generic generic = rd_generic_read(ir, op);
  rd_block_slice slice = rd_backward_slice(ir, rd_body(op, 0), indices_of(ir, lookup));
  bool *spans = RD_NEW(ir->arena, bool, generic.loop_count), possible = true;
  for (int a = 0; a < generic.input_count + generic.output_count; a++) {
    if (!rd_slice_needs(&slice, mlirBlockGetArgument(rd_body(op, 0), a)))
      continue;
    possible &= a < generic.input_count;
    for (int d = 0; d < generic.accesses[a].dim_count; d++) {
      const rd_subscript *subscript = &generic.accesses[a].subscripts[d];
      possible &= subscript->linear;
      for (int l = 0; possible && l < generic.loop_count; l++)
        spans[l] |= subscript->strides[l] != 0;
    }
  }
  rd_ops counters = loop_indices_in(ir, slice.ops);
  for (int i = 0; i < counters.count; i++)
    spans[loop_of(counters.items[i])] = true;
  lookup->spanned = (rd_integers){0};
  for (int l = 0, dim; l < generic.loop_count; l++) {
    if (spans[l])
      RD_PUSH(ir->arena, &lookup->spanned, l);
    possible &= !mlirValueIsNull(range_of(&generic, l, &dim));
  }
  return possible && lookup->spanned.count > 0;
}

static int64_t position_in(rd_integers loops, int64_t loop) {
  int position = loops.count - 1;
  while (position >= 0 && loops.items[position] != loop)
    position--;
  return position;
}

static MlirValue build_empty(rd_builder *at, const rd_generic *generic, rd_integers loops,
                             MlirType element) {
  rd_integers shape = {0};
  rd_values sizes = {0};
  for (int i = 0, dim = 0; i < loops.count; i++) {
    MlirValue range = range_of(generic, loops.items[i], &dim);
    RD_PUSH(at->ir->arena, &shape, rd_shape(at->ir, mlirValueGetType(range)).items[dim]);
    if (shape.items[i] < 0)
      RD_PUSH(at->ir->arena, &sizes, rd_build_dim(at, range, dim));
  }
  return rd_build_value(at, "tensor.empty", rd_tensor_type(shape, element), sizes);
}

/* The same cells, in a generic that has only these loops. */
static rd_access narrowed(rd_ir *ir, rd_access access, rd_integers loops) {
  rd_subscript *subscripts = RD_NEW(ir->arena, rd_subscript, access.dim_count);
  for (int d = 0; d < access.dim_count; d++) {
    int64_t *strides = RD_NEW(ir->arena, int64_t, loops.count);
    for (int l = 0; l < loops.count; l++)
      strides[l] = access.subscripts[d].strides[loops.items[l]];
    subscripts[d] = (access.subscripts[d].loop < 0 ? rd_inner_subscript : rd_linear_subscript)(
        ir, loops.count, strides, access.subscripts[d].offset);
  }
  access.subscripts = subscripts;
  return access;
}

static MlirValue build_indices(rd_builder *at, MlirOperation op, rd_integers loops, MlirValue index,
                               MlirType element) {
  rd_ir *ir = at->ir;
  rd_generic source = rd_generic_read(ir, op);
  rd_block_slice slice = rd_backward_slice(ir, rd_body(op, 0), RD_VALUES(index));
  RD_VECTOR(rd_access) accesses = {0};
  rd_values cells = {0};
  for (int a = 0; a < source.input_count; a++)
    if (rd_slice_needs(&slice, mlirBlockGetArgument(rd_body(op, 0), a))) {
      RD_PUSH(ir->arena, &cells, mlirBlockGetArgument(rd_body(op, 0), a));
      RD_PUSH(ir->arena, &accesses, narrowed(ir, source.accesses[a], loops));
    }
  RD_PUSH(ir->arena, &accesses,
          rd_access_identity(ir, build_empty(at, &source, loops, element), loops.count));
  MlirOperation made =
      rd_build_generic(at, &(rd_generic){loops.count, NULL, cells.count, 1, accesses.items});
  rd_builder body = rd_at_end(ir, rd_body(made, 0), at->location);
  rd_map copies = {.arena = ir->arena};
  for (int i = 0; i < cells.count; i++)
    rd_map_put(&copies, cells.items[i].ptr, mlirBlockGetArgument(body.block, i).ptr);
  rd_copy_ops(&body, slice.ops, &copies);
  rd_ops counters = loop_indices_in(ir, rd_block_ops(ir, body.block));
  for (int i = 0; i < counters.count; i++)
    rd_set_attribute(counters.items[i], "dim",
                     rd_i64_attribute(ir, position_in(loops, loop_of(counters.items[i]))));
  rd_build_yield(&body, RD_VALUES(rd_build_value(&body, "arith.index_cast", element,
                                                 RD_VALUES(rd_copy_of(&copies, index)))));
  return rd_result(made, 0);
}

static MlirType index_type(rd_ir *ir, MlirValue table) {
  rd_integers shape = rd_shape(ir, mlirValueGetType(table));
  bool is_wide = false;
  for (int d = 0; d < shape.count; d++)
    is_wide |= shape.items[d] < 0 || shape.items[d] > INT32_MAX;
  return mlirIntegerTypeGet(ir->context, is_wide ? 64 : 32);
}

/* Whether the generic does nothing but store the cells that it looks up, in their own order. */
static bool only_stores(MlirOperation op, const rd_generic *generic, MlirValue cell) {
  const rd_access *output = &generic->accesses[generic->input_count];
  bool stores = generic->output_count == 1 && output->dim_count == generic->loop_count &&
                mlirValueEqual(rd_operand(mlirBlockGetTerminator(rd_body(op, 0)), 0), cell);
  for (int d = 0; stores && d < output->dim_count; d++)
    stores = output->subscripts[d].loop == d;
  return stores;
}

static void read_as_input(rd_builder *at, MlirOperation op, MlirOperation extract, rd_access rows) {
  rd_ir *ir = at->ir;
  rd_generic generic = rd_generic_read(ir, op);
  RD_VECTOR(rd_access) accesses = {0};
  RD_PUSH(ir->arena, &accesses, rows);
  for (int a = 0; a < generic.input_count + generic.output_count; a++)
    RD_PUSH(ir->arena, &accesses, generic.accesses[a]);
  generic.accesses = accesses.items;
  generic.input_count++;
  MlirOperation made = rd_build_generic(at, &generic);
  rd_set_attribute(made, "redist.associative", rd_attribute(op, "redist.associative"));
  rd_builder body = rd_at_end(ir, rd_body(made, 0), at->location);
  for (int a = 1; a < accesses.count; a++)
    mlirValueReplaceAllUsesOfWith(mlirBlockGetArgument(rd_body(op, 0), a - 1),
                                  mlirBlockGetArgument(body.block, a));
  rd_replace(extract, RD_VALUES(mlirBlockGetArgument(body.block, 0)));
  rd_build_yield(&body, rd_take_ops(&body, rd_body(op, 0)));
  rd_replace(op, rd_results(ir, made));
}

MlirOperation rd_route_lookup(rd_ir *ir, rd_lookup lookup) {
  MlirOperation op = mlirOperationGetParentOperation(lookup.extract);
  rd_generic generic = rd_generic_read(ir, op);
  rd_builder at = rd_before(ir, op);
  rd_integers loops = {0}, dimensions = {0}, spanned = {0};
  for (int l = 0; l < generic.loop_count; l++)
    if (rd_is_listed(lookup.tied, l) || rd_is_listed(lookup.spanned, l))
      RD_PUSH(ir->arena, &loops, l);
  for (int d = 0; d < lookup.tied.count; d++)
    RD_PUSH(ir->arena, &dimensions, position_in(loops, lookup.tied.items[d]));
  for (int i = 0; i < lookup.spanned.count; i++)
    RD_PUSH(ir->arena, &spanned, position_in(loops, lookup.spanned.items[i]));

  MlirValue table = rd_operand(lookup.extract, 0), cell = rd_result(lookup.extract, 0);
  rd_values operands = RD_VALUES(table), indices = indices_of(ir, &lookup);
  for (int i = 0; i < indices.count; i++)
    RD_PUSH(ir->arena, &operands,
            build_indices(&at, op, lookup.spanned, indices.items[i], index_type(ir, table)));
  MlirType type = mlirValueGetType(build_empty(&at, &generic, loops, mlirValueGetType(cell)));
  MlirOperation routed =
      rd_build(&at, (rd_op_spec){"redist.routed_lookup", operands, RD_TYPES(type),
                                 .attributes = RD_ATTRIBUTES(
                                     {"dimensions", rd_integers_attribute(ir, dimensions)},
                                     {"index_dimensions", rd_integers_attribute(ir, spanned)})});
  if (only_stores(op, &generic, cell) && mlirTypeEqual(type, mlirValueGetType(rd_result(op, 0))))
    mlirValueReplaceAllUsesOfWith(rd_result(op, 0), rd_result(routed, 0));
  else
    read_as_input(&at, op, lookup.extract,
                  rd_access_loops(ir, rd_result(routed, 0), generic.loop_count, loops));
  return routed;
}

/* A flattened tensor is known by its unflattened form. Each reader that can takes that form
 * instead, and what it makes is flattened in turn, until a reshape or a reduction ends the chain:
 *
 *   f = reshape(x: 4x6);  s = sum(exp(f))    ->    s = sum(exp(x))
 */
#include "transforms/rewrite/flattened.h"

#include "ir/rewrites.h"
#include "redist/layout.h"
#include "transforms/analysis/algebra.h"
#include "transforms/analysis/selection.h"
#include "transforms/rewrite/factored_loops.h"

enum { MAX_REMADE_DEPTH = 4, CELLS_PER_LOOKUP = 16 };

typedef struct {
  MlirValue value;
  rd_factoring factoring; /* Of the flattened shape. */
} unflattened;

typedef struct {
  rd_ir *ir;
  rd_map forms; /* From a flattened tensor to its `unflattened`. */
  bool changed;
} sinking;

static const unflattened *form_of(const sinking *self, MlirValue value) {
  return rd_map_get(&self->forms, value.ptr);
}

/* 1 for a scalar, and 0 unless the shape is static. */
static int64_t cells_of(rd_ir *ir, MlirValue value) {
  rd_integers shape = rd_shape(ir, mlirValueGetType(value));
  int64_t cells = 1;
  for (int d = 0; d < shape.count; d++)
    cells *= shape.items[d] < 0 ? 0 : shape.items[d];
  return cells;
}

static bool lacks_cells(rd_ir *ir, MlirOperation op) {
  for (int i = 0; i < mlirOperationGetNumOperands(op); i++)
    if (cells_of(ir, rd_operand(op, i)) == 0)
      return true;
  return false;
}

static MlirValue build_reshape(rd_builder *builder, MlirValue value, rd_integers shape) {
  MlirType type = rd_tensor_type(shape, rd_element_type(mlirValueGetType(value)));
  return mlirTypeEqual(type, mlirValueGetType(value))
             ? value
             : rd_build_value(builder, "redist.reshape", type, RD_VALUES(value));
}

/* Gives the uses of `old` to a flattening of `value`. */
static void replace_by_flattened(sinking *self, rd_builder *builder, MlirValue old, MlirValue value,
                                 rd_factoring factoring) {
  MlirValue flat = build_reshape(builder, value, rd_shape(self->ir, mlirValueGetType(old)));
  mlirValueReplaceAllUsesOfWith(old, flat);
  if (!mlirValueEqual(flat, value))
    rd_map_put(&self->forms, flat.ptr,
               RD_COPY(self->ir->arena, unflattened, (&(unflattened){value, factoring}), 1));
}

/* Empty tensors, fills, iotas and short chains on them, which are best made anew in any shape. */
static bool is_remade(rd_ir *ir, MlirValue value, int depth) {
  MlirOperation op = rd_producer(value);
  if (!rd_is_tensor(value) || rd_op_is(op, "tensor.empty"))
    return true;
  if (!rd_op_is(op, "linalg.generic") || mlirOperationGetNumResults(op) != 1 ||
      depth == MAX_REMADE_DEPTH)
    return false;
  rd_generic generic = rd_generic_read(ir, op);
  for (int a = 0; a <= generic.input_count; a++) {
    for (int d = 0; d < generic.accesses[a].dim_count; d++)
      if (generic.accesses[a].subscripts[d].loop < 0)
        return false;
    if (!is_remade(ir, generic.accesses[a].value, depth + 1))
      return false;
  }
  return generic.accesses[generic.input_count].dim_count == generic.loop_count;
}

static MlirOperation build_factored(sinking *self, rd_builder *builder, MlirOperation op,
                                    const rd_integers *loops);

static MlirValue unflatten(sinking *self, rd_builder *builder, MlirValue value,
                           rd_factoring factoring) {
  rd_ir *ir = self->ir;
  rd_integers shape = rd_factored_shape(ir, factoring);
  if (shape.count == factoring.dim_count)
    return value;
  if (form_of(self, value) || !is_remade(ir, value, 0))
    return build_reshape(builder, form_of(self, value) ? form_of(self, value)->value : value,
                         shape);
  MlirOperation op = rd_producer(value);
  if (rd_op_is(op, "tensor.empty"))
    return rd_build_value(builder, "tensor.empty",
                          rd_tensor_type(shape, rd_element_type(mlirValueGetType(value))),
                          (rd_values){0});
  rd_generic generic = rd_generic_read(ir, op);
  rd_integers *loops = RD_NEW(ir->arena, rd_integers, generic.loop_count);
  for (int d = 0; d < factoring.dim_count; d++)
    loops[generic.accesses[generic.input_count].subscripts[d].loop] = factoring.factors[d];
  return rd_result(build_factored(self, builder, op, loops), 0);
}

static MlirOperation build_factored(sinking *self, rd_builder *builder, MlirOperation op,
                                    const rd_integers *loops) {
  rd_generic generic = rd_generic_read(self->ir, op);
  rd_values operands = rd_operands(self->ir, op);
  for (int a = 0; a < operands.count; a++)
    operands.items[a] = unflatten(self, builder, operands.items[a],
                                  rd_factors_of_access(self->ir, &generic.accesses[a], loops));
  return rd_build_factored(builder, op, loops, operands.items);
}

static void sink_reshape(sinking *self, MlirOperation op) {
  rd_ir *ir = self->ir;
  const unflattened *form = form_of(self, rd_operand(op, 0));
  MlirValue source = form ? form->value : rd_operand(op, 0);
  rd_factoring factoring;
  if (lacks_cells(ir, op) ||
      !rd_factor_shape(ir, rd_shape(ir, mlirValueGetType(rd_result(op, 0))),
                       rd_shape(ir, mlirValueGetType(source)), &factoring) ||
      rd_factored_shape(ir, factoring).count > REDIST_MAX_DIMS)
    return;
  rd_builder builder = rd_before(ir, op);
  replace_by_flattened(self, &builder, rd_result(op, 0),
                       build_reshape(&builder, source, rd_factored_shape(ir, factoring)),
                       factoring);
  self->changed |= form != NULL;
}

/* Whether the index of the loop is by itself that of a table, which is then split as the loop is.
 */
static bool is_tied_to_a_table(rd_ir *ir, MlirOperation op, int loop) {
  rd_ops nested = rd_nested_ops(ir, op);
  for (int i = 0; i < nested.count; i++)
    for (int o = 1; rd_op_is(nested.items[i], "tensor.extract") &&
                    o < mlirOperationGetNumOperands(nested.items[i]);
         o++) {
      MlirOperation index = rd_producer(rd_operand(nested.items[i], o));
      if (rd_op_is(index, "linalg.index") && rd_integer_of(rd_attribute(index, "dim"), 0) == loop)
        return true;
    }
  return false;
}

/* The factors of the largest operand on the loop, if that is flattened and all can follow. */
static rd_integers factors_of_loop(const sinking *self, const rd_generic *generic, int loop) {
  rd_integers best = {0};
  int64_t most_cells = 0;
  for (int a = 0; a < generic->input_count + generic->output_count; a++) {
    const rd_access *access = &generic->accesses[a];
    const unflattened *form = form_of(self, access->value);
    for (int d = 0; d < access->dim_count; d++) {
      const rd_subscript *subscript = &access->subscripts[d];
      if (!subscript->linear || (subscript->strides[loop] && subscript->loop != loop))
        return (rd_integers){0};
      if (subscript->loop != loop || (!form && is_remade(self->ir, access->value, 0)))
        continue;
      bool offers = form && form->factoring.factors[d].count > 1;
      int64_t cells = cells_of(self->ir, access->value);
      if (cells > most_cells || (cells == most_cells && best.count == 0)) {
        best = offers ? form->factoring.factors[d] : (rd_integers){0};
        most_cells = cells;
      }
    }
  }
  return best;
}

static bool has_standard_combiners(MlirOperation op, const rd_generic *generic) {
  MlirBlock body = rd_body(op, 0);
  redist_reduction unused;
  for (int o = 0; o < generic->output_count; o++)
    if (!rd_step_reduction(mlirBlockGetArgument(body, generic->input_count + o),
                           rd_operand(mlirBlockGetTerminator(body), o), &unused))
      return false;
  return true;
}

static bool reads_flattened(const sinking *self, MlirOperation op) {
  for (int i = 0; i < mlirOperationGetNumOperands(op); i++)
    if (form_of(self, rd_operand(op, i)))
      return !lacks_cells(self->ir, op);
  return false;
}

/* Blocks of a minor factor interleave, so a fold must not care for the order of its elements. */
static void sink_past_generic(sinking *self, MlirOperation op) {
  rd_ir *ir = self->ir;
  rd_generic generic = rd_generic_read(ir, op);
  int position = rd_position_output(ir, op, &generic), loop_count = generic.loop_count;
  bool any_order = position >= 0 || has_standard_combiners(op, &generic);
  rd_integers *loops = RD_NEW(ir->arena, rd_integers, generic.loop_count);
  for (int l = 0; l < generic.loop_count; l++) {
    if ((generic.reduces[l] && (!any_order || rd_has_attribute(op, "redist.tree"))) ||
        is_tied_to_a_table(ir, op, l))
      continue;
    loops[l] = factors_of_loop(self, &generic, l);
    loop_count += loops[l].count ? loops[l].count - 1 : 0;
  }
  if (loop_count == generic.loop_count || loop_count > REDIST_MAX_DIMS / 2)
    return;
  rd_builder builder = rd_before(ir, op);
  MlirOperation factored = build_factored(self, &builder, op, loops);
  rd_set_attribute(factored, "redist.tree", rd_attribute(op, "redist.tree"));
  if (position >= 0)
    rd_set_attribute(factored, RD_POSITION, rd_i64_attribute(ir, position));
  for (int o = 0; o < generic.output_count; o++)
    replace_by_flattened(
        self, &builder, rd_result(op, o), rd_result(factored, o),
        rd_factors_of_access(ir, &generic.accesses[generic.input_count + o], loops));
  mlirOperationDestroy(op);
  self->changed = true;
}

/* A few cells are cheaper to find by division than to move the table for. */
static void sink_past_lookup(sinking *self, MlirOperation lookup) {
  rd_ir *ir = self->ir;
  MlirOperation generic = mlirOperationGetParentOperation(lookup);
  while (!rd_op_is(generic, "linalg.generic"))
    generic = mlirOperationGetParentOperation(generic);
  const unflattened *form = form_of(self, rd_operand(lookup, 0));
  if (!form || cells_of(ir, rd_result(generic, 0)) > cells_of(ir, form->value) / CELLS_PER_LOOKUP)
    return;
  rd_builder builder = rd_before(ir, lookup);
  int count = 1 + rd_factored_shape(ir, form->factoring).count, at = count;
  MlirValue *operands = RD_NEW(ir->arena, MlirValue, count);
  for (int d = form->factoring.dim_count - 1; d >= 0; d--) {
    MlirValue rest = rd_operand(lookup, 1 + d);
    for (int f = form->factoring.factors[d].count - 1; f > 0; f--) {
      MlirValue extent = rd_build_index(&builder, form->factoring.factors[d].items[f]);
      operands[--at] = rd_build_binary(&builder, "arith.remui", rest, extent);
      rest = rd_build_binary(&builder, "arith.divui", rest, extent);
    }
    operands[--at] = rest;
  }
  operands[0] = form->value;
  mlirOperationSetOperands(lookup, count, operands);
  self->changed = true;
}

/* Cuts the dimensions of the updates that only number them, as the indices or updates are cut. */
static void sink_past_scatter(sinking *self, MlirOperation op) {
  rd_ir *ir = self->ir;
  rd_integers dimensions = rd_integers_of(ir, rd_attribute(op, "dimensions"));
  rd_integers indexed = rd_integers_of(ir, rd_attribute(op, "index_dimensions")), finer = {0};
  rd_integers shape = rd_shape(ir, mlirValueGetType(rd_operand(op, 1)));
  rd_factoring updates = {shape.count, RD_NEW(ir->arena, rd_integers, shape.count)};
  rd_factoring indices = {indexed.count, RD_NEW(ir->arena, rd_integers, indexed.count)};
  for (int d = 0; d < shape.count; d++)
    updates.factors[d] = (rd_integers){shape.items + d, 1, 0};
  for (int o = 1; o < mlirOperationGetNumOperands(op); o++) {
    const unflattened *form = form_of(self, rd_operand(op, o));
    for (int i = 0; form && i < indexed.count; i++)
      if (updates.factors[indexed.items[i]].count == 1 &&
          !rd_is_listed(dimensions, indexed.items[i]))
        updates.factors[indexed.items[i]] = form->factoring.factors[o == 1 ? indexed.items[i] : i];
  }
  int *firsts = RD_NEW(ir->arena, int, shape.count + 1);
  for (int d = 0; d < shape.count; d++)
    firsts[d + 1] = firsts[d] + updates.factors[d].count;
  if (firsts[shape.count] == shape.count || firsts[shape.count] > REDIST_MAX_DIMS / 2)
    return;
  for (int i = 0; i < indexed.count; i++) {
    indices.factors[i] = updates.factors[indexed.items[i]];
    for (int f = 0; f < indices.factors[i].count; f++)
      RD_PUSH(ir->arena, &finer, firsts[indexed.items[i]] + f);
  }
  for (int d = 0; d < dimensions.count; d++)
    dimensions.items[d] = dimensions.items[d] < 0 ? -1 : firsts[dimensions.items[d]];
  rd_builder builder = rd_before(ir, op);
  for (int o = 1; o < mlirOperationGetNumOperands(op); o++)
    mlirOperationSetOperand(
        op, o, unflatten(self, &builder, rd_operand(op, o), o == 1 ? updates : indices));
  rd_set_attribute(op, "dimensions", rd_integers_attribute(ir, dimensions));
  rd_set_attribute(op, "index_dimensions", rd_integers_attribute(ir, finer));
  self->changed = true;
}

bool rd_sink_reshapes(rd_ir *ir, MlirOperation function, const rd_map *reshapes) {
  sinking self = {.ir = ir, .forms = {.arena = ir->arena}};
  rd_ops ops = rd_nested_ops(ir, function);
  for (int i = 0; i < ops.count; i++) {
    MlirOperation op = ops.items[i];
    if (!rd_map_get(reshapes, op.ptr) && !reads_flattened(&self, op))
      continue;
    if (rd_op_is(op, "redist.reshape"))
      sink_reshape(&self, op);
    else if (rd_op_is(op, "linalg.generic"))
      sink_past_generic(&self, op);
    else if (rd_op_is(op, "redist.index_update"))
      sink_past_scatter(&self, op);
    else if (rd_op_is(op, "tensor.extract") && rd_is_in_generic(op))
      sink_past_lookup(&self, op);
  }
  rd_remove_dead_ops(ir, function);
  return self.changed;
}

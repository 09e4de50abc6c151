/* A linalg.generic with redist.tree communicates, so it comes apart. The run time asks for leaves,
 * combines them in the tree's order, and gives the roots; a plain generic then brings in `outs`. */
#include <math.h>
#include <string.h>

#include "ir/layouts.h"
#include "lower/build/scf.h"
#include "lower/build/tensors.h"
#include "lower/function/tile_calls.h"
#include "lower/function/types.h"
#include "lower/ops/indices.h"
#include "lower/ops/ops.h"
#include "lower/ops/points.h"
#include "schedule/form/generics.h"

/* As in lowered/kernels/kernels.h. */
enum { FIRST_LEAF, LEAF_COUNT, FIRST_RESULT, RESULT_COUNT };

typedef struct {
  rd_lowering *lowering;
  MlirOperation op, combine;
  rd_generic generic;
  const rd_access *output;
  const redist_layout *input;
  int loop, input_dim; /* The reduction, and its dimension in `input`. */
  MlirType scalar;     /* Of a node. Sums and products of 16-bit floats have nodes of f32. */
  int state;
} tree;

/* Gives what is wrong with the op, or NULL. */
static const char *analyse(tree *self) {
  const rd_generic *generic = &self->generic;
  int reductions = 0;
  for (int loop = 0; loop < generic->loop_count; loop++) {
    reductions += generic->reduces[loop];
    self->loop = generic->reduces[loop] ? loop : self->loop;
  }
  if (reductions != 1 || generic->output_count != 1)
    return "one reduction loop and one output";
  self->output = &generic->accesses[generic->input_count];
  for (const rd_access *input = generic->accesses; input < self->output && !self->input; input++)
    for (int d = 0; d < input->dim_count && !self->input; d++) {
      const redist_layout *layout = rd_layout_of_tile(self->lowering, input->value);
      self->input_dim = d;
      if (input->subscripts[d].loop == self->loop && rd_is_plain_block(&layout->dims[d]))
        self->input = layout;
    }
  if (!self->input)
    return "an input that holds the reduction loop in contiguous blocks with no halo";
  self->combine = rd_combiner_of(self->op, generic, 0);
  return mlirOperationIsNull(self->combine) ? "a body that yields op(out, term)" : NULL;
}

static MlirValue build_pair(const tree *self, rd_builder *builder, MlirValue left,
                            MlirValue right) {
  MlirOperation pair = mlirOperationClone(self->combine);
  mlirOperationSetOperand(pair, 0, left);
  mlirOperationSetOperand(pair, 1, right);
  mlirValueSetType(rd_result(pair, 0), self->scalar);
  if (rd_has_attribute(pair, "fastmath"))
    rd_set_attribute(pair, "fastmath", rd_parsed_attribute(builder->ir, "#arith.fastmath<none>"));
  rd_insert(builder, pair);
  return rd_result(pair, 0);
}

static MlirValue build_as(rd_builder *builder, const char *cast, MlirType type, MlirValue value) {
  return mlirTypeEqual(mlirValueGetType(value), type)
             ? value
             : rd_build_value(builder, cast, type, RD_VALUES(value));
}

/* left[i] = pair(left[i], right[i]) */
static const char *define_absorb(const tree *self) {
  rd_target *target = self->lowering->target;
  rd_definition absorb =
      rd_define_function(target, mlirOperationGetLocation(self->op), "redist_absorb", RD_INTERNAL,
                         RD_TYPES(target->pointer, target->pointer, target->index));
  rd_scf loop = rd_scf_for(&absorb.body, absorb.arguments.items[2], (rd_values){0});
  MlirValue cells[2], values[2];
  for (int side = 0; side < 2; side++) {
    cells[side] = rd_build_cell_view(self->lowering, &loop.body, self->scalar,
                                     absorb.arguments.items[side], loop.index);
    values[side] = rd_build_load(&loop.body, cells[side], self->scalar);
  }
  rd_build_store(&loop.body, build_pair(self, &loop.body, values[0], values[1]), cells[0]);
  rd_scf_end(&loop, (rd_values){0});
  rd_end_function(target, &absorb, (rd_values){0});
  RD_PUSH(target->ir->arena, &target->unlowered, absorb.op);
  return absorb.name;
}

static MlirValue build_request(const tree *self, rd_builder *builder, int number) {
  rd_target *target = self->lowering->target;
  rd_values numbers = rd_build_indices(builder, RD_INTEGERS(self->state, number));
  return rd_build_call_for(target, builder, "rt_lowered_tree_request", target->index,
                           RD_VALUES(self->lowering->plan, numbers.items[0], numbers.items[1]));
}

/* The index of each loop but the reduction, for a result's place in its tile. */
static rd_values build_loops_at(const tree *self, rd_builder *builder, MlirValue place) {
  int count = self->generic.loop_count;
  rd_values loops = {RD_NEW(builder->ir->arena, MlirValue, count), count, count};
  const redist_layout *layout = rd_layout_of_tile(self->lowering, self->output->value);
  for (int d = layout->dim_count - 1; d >= 0; d--) {
    if (self->output->subscripts[d].loop < 0)
      continue;
    MlirValue extent = rd_build_local_extent(self->lowering, builder, layout, d);
    /* A rank with no results never gets here, but a division may be moved to where it does. */
    extent = rd_build_binary(builder, "arith.maxui", extent, rd_build_index(builder, 1));
    loops.items[self->output->subscripts[d].loop] =
        rd_build_binary(builder, "arith.remui", place, extent);
    place = rd_build_binary(builder, "arith.divui", place, extent);
  }
  return loops;
}

/* Takes the op's body, and leaves out the op that combines. */
static void build_leaves(const tree *self, rd_builder *builder) {
  rd_lowering *lowering = self->lowering;
  MlirValue request[RESULT_COUNT + 1];
  for (int number = 0; number <= RESULT_COUNT; number++)
    request[number] = build_request(self, builder, number);
  MlirValue leaves = rd_build_call_for(
      lowering->target, builder, "rt_lowered_tree_leaves", lowering->target->pointer,
      RD_VALUES(lowering->plan, rd_build_index(builder, self->state)));
  rd_scf result = rd_scf_for(builder, request[RESULT_COUNT], (rd_values){0});
  rd_values loops = build_loops_at(
      self, &result.body,
      rd_build_binary(&result.body, "arith.addi", request[FIRST_RESULT], result.index));
  rd_scf leaf = rd_scf_for(&result.body, request[LEAF_COUNT], (rd_values){0});
  rd_builder *body = &leaf.body;
  loops.items[self->loop] = rd_build_binary(body, "arith.addi", request[FIRST_LEAF], leaf.index);
  rd_replace(self->combine, RD_VALUES(rd_term_of(self->op, &self->generic, 0)));
  MlirValue value = rd_take_point(body, self->op, &self->generic, loops, (rd_values){0}).items[0];
  MlirValue row = rd_build_binary(body, "arith.muli", leaf.index, request[RESULT_COUNT]);
  MlirValue place = rd_build_binary(body, "arith.addi", row, result.index);
  rd_build_store(body, build_as(body, "arith.extf", self->scalar, value),
                 rd_build_cell_view(lowering, body, self->scalar, leaves, place));
  rd_scf_end(&leaf, (rd_values){0});
  rd_scf_end(&result, (rd_values){0});
}

static void build_walk(const tree *self, rd_builder *builder, MlirValue roots) {
  rd_ir *ir = builder->ir;
  MlirOperation loop = rd_build(builder, (rd_op_spec){"scf.while", .region_count = 2});
  rd_builder test = rd_at_end(ir, rd_add_block(loop, 0, (rd_types){0}), builder->location);
  rd_build_tile_call(self->lowering, &test,
                     (rd_tile_call){"tree", RD_VALUES(rd_build_index(&test, self->state)),
                                    .buffers = RD_VALUES(roots)});
  MlirValue count = build_request(self, &test, LEAF_COUNT);
  MlirValue more = rd_build_compare(&test, "ne", count, rd_build_index(&test, 0));
  rd_build(&test, (rd_op_spec){"scf.condition", .operands = RD_VALUES(more)});
  rd_builder body = rd_at_end(ir, rd_add_block(loop, 1, (rd_types){0}), builder->location);
  build_leaves(self, &body);
  rd_build(&body, (rd_op_spec){.name = "scf.yield"});
}

/* Which of two NaNs a sum keeps is the compiler's choice, so all become the same one. */
static MlirValue build_one_nan(rd_builder *builder, MlirValue value) {
  MlirType type = mlirValueGetType(value);
  if (mlirTypeIsAComplex(type)) {
    MlirType part = mlirComplexTypeGetElementType(type);
    MlirValue re =
        build_one_nan(builder, rd_build_value(builder, "complex.re", part, RD_VALUES(value)));
    MlirValue im =
        build_one_nan(builder, rd_build_value(builder, "complex.im", part, RD_VALUES(value)));
    return rd_build_value(builder, "complex.create", type, RD_VALUES(re, im));
  }
  if (!mlirTypeIsAFloat(type))
    return value;
  MlirValue is_nan = rd_build_compare(builder, "uno", value, value);
  return rd_build_select(builder, is_nan, rd_build_float(builder, type, NAN), value);
}

/* With a custom combiner, `outs` counts only if there are no leaves. */
static MlirValue build_results(const tree *self, rd_builder *builder, MlirValue roots,
                               bool custom) {
  rd_ir *ir = builder->ir;
  MlirValue extent =
      rd_build_size(self->lowering, builder, self->input->dims[self->input_dim].extent);
  MlirValue has_leaves = rd_build_compare(builder, "ne", extent, rd_build_index(builder, 0));
  int count = self->output->dim_count;
  const rd_access accesses[] = {rd_access_identity(ir, roots, count),
                                rd_access_identity(ir, self->output->value, count)};
  MlirOperation op = rd_build_generic(builder, &(rd_generic){count, NULL, 1, 1, accesses});
  rd_builder body = rd_at_end(ir, rd_body(op, 0), builder->location);
  MlirValue root = mlirBlockGetArgument(body.block, 0), out = mlirBlockGetArgument(body.block, 1);
  MlirValue first = build_as(&body, "arith.extf", self->scalar, out);
  MlirValue value = rd_build_select(&body, has_leaves,
                                    custom ? root : build_pair(self, &body, first, root), first);
  value = build_as(&body, "arith.truncf", mlirValueGetType(out), value);
  rd_build_yield(&body, RD_VALUES(custom ? value : build_one_nan(&body, value)));
  return rd_result(op, 0);
}

void rd_lower_tree(rd_lowering *lowering, MlirOperation op) {
  rd_ir *ir = lowering->ir;
  if (mlirAttributeIsNull(rd_attribute(op, "redist.tree")))
    return;
  tree self = {lowering, op, .generic = rd_generic_read(ir, op)};
  const char *kind = rd_string_of(ir, rd_attribute(op, "redist.tree"));
  const char *lack = kind ? analyse(&self) : "a string value";
  if (lack) {
    rd_op_error(ir, op, "redist.tree needs %s", lack);
    return;
  }
  MlirValue result = rd_result(op, 0);
  MlirType type = mlirValueGetType(result);
  const redist_layout *layout = rd_layout_of_tile(lowering, result);
  bool custom = strcmp(kind, "custom") == 0;
  self.scalar = rd_element_type(type);
  if (!custom && (mlirTypeIsAF16(self.scalar) || mlirTypeIsABF16(self.scalar))) {
    self.scalar = mlirF32TypeGet(ir->context);
    rd_integers shape = rd_shape(ir, type);
    type = mlirRankedTensorTypeGet(shape.count, shape.items, self.scalar,
                                   mlirRankedTensorTypeGetEncoding(type));
  }
  rd_integers settings = RD_INTEGERS(
      rd_layout_number(lowering, self.input), self.input_dim, rd_layout_number(lowering, layout),
      rd_element_number(lowering, rd_element_of_type(ir, op, self.scalar)));
  self.state = rd_add_state(lowering, "tree", settings, define_absorb(&self));

  /* The walk comes first, but is built last, as it uses up the op's body. */
  rd_builder at = rd_before(ir, op);
  MlirValue memory =
      rd_build_alloc(&at, rd_buffer_type(lowering, type), rd_open_extents(lowering, layout));
  MlirValue roots = rd_build_to_tensor(&at, memory, type, true);
  result = build_results(&self, &at, roots, custom);
  rd_builder first = rd_before(ir, rd_producer(roots));
  build_walk(&self, &first, memory);
  rd_replace(op, RD_VALUES(result));
}

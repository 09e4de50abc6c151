/* Loops and branches, as `scf` ops. */
#include "import/stablehlo/walk/control.h"

#include <string.h>

#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/scalars/scalar.h"
#include "import/stablehlo/walk/blocks.h"
#include "import/stablehlo/walk/ops.h"

/* The values that pass through an scf op's regions. */
typedef struct {
  /* One for each of the op's results: its type, and whether it travels as a scalar. */
  rd_hlo_values forms;
  rd_integers places; /* Which of them travel at all. */
  rd_types types;
} carried;

static carried carry(rd_hlo *hlo, rd_hlo_values values, rd_integers places) {
  carried c = {.places = places};
  for (int i = 0; i < values.count; i++)
    RD_PUSH(hlo->ir->arena, &c.forms, values.items[i]);
  for (int i = 0; i < places.count; i++) {
    rd_hlo_value *form = &c.forms.items[places.items[i]];
    bool is_counter = form->uniform && !mlirTypeIsAFloat(form->element);
    form->uniform = form->shape.count == 0 && (is_counter || hlo->scalars_only);
    MlirType element = rd_hlo_signless(form->element);
    RD_PUSH(hlo->ir->arena, &c.types,
            form->uniform ? element : rd_tensor_type(form->shape, element));
  }
  return c;
}

/* Appends those of `values` that travel. */
static void pack(rd_hlo *hlo, const carried *c, rd_hlo_values values, rd_values *packed) {
  bool valid = values.count == c->forms.count;
  for (int i = 0; valid && i < values.count; i++)
    valid = rd_list_equal(values.items[i].shape, c->forms.items[i].shape) &&
            mlirTypeEqual(values.items[i].element, c->forms.items[i].element);
  rd_hlo_require(hlo, valid, "needs regions that return the types of its results");
  for (int i = 0; i < c->places.count && !hlo->failed; i++) {
    rd_hlo_value value = values.items[c->places.items[i]];
    RD_PUSH(hlo->ir->arena, packed,
            c->forms.items[c->places.items[i]].uniform ? rd_hlo_scalar_of(hlo, value).value
                                                       : rd_hlo_tensor_of(hlo, value));
  }
}

/* All the values, with those that travel taken from the end of `packed`. */
static rd_hlo_values unpack(rd_hlo *hlo, const carried *c, rd_values packed) {
  rd_hlo_values values = {RD_COPY(hlo->ir->arena, rd_hlo_value, c->forms.items, c->forms.count),
                          c->forms.count, 0};
  for (int i = 0; i < c->places.count; i++) {
    rd_hlo_value *value = &values.items[c->places.items[i]];
    *value = (rd_hlo_value){packed.items[packed.count - c->places.count + i], value->uniform,
                            value->shape, .element = value->element};
  }
  return values;
}

static void yield(rd_hlo *hlo, const carried *c, rd_hlo_values values) {
  rd_values packed = {0};
  pack(hlo, c, values, &packed);
  rd_build(&hlo->at, (rd_op_spec){.name = "scf.yield", .operands = packed});
}

/* Gives the new block's arguments. */
static rd_values enter(rd_hlo *hlo, MlirOperation op, int region, rd_types arguments) {
  hlo->at = rd_at_end(hlo->ir, rd_add_block(op, region, arguments), hlo->at.location);
  return rd_arguments(hlo->ir, hlo->at.block);
}

static rd_hlo_scalar only_scalar(rd_hlo *hlo, rd_hlo_values values, rd_hlo_kind kind) {
  if (!rd_hlo_require(hlo,
                      values.count == 1 && values.items[0].shape.count == 0 &&
                          rd_hlo_kind_of(values.items[0].element) == kind,
                      "needs %s",
                      kind == RD_HLO_BOOLEAN ? "a condition of tensor<i1>"
                                             : "an index of tensor<i32>"))
    return rd_hlo_i64(hlo, 0);
  return rd_hlo_scalar_of(hlo, values.items[0]);
}

typedef struct {
  MlirBlock condition, body;
  rd_values returned; /* By the body. */
  rd_hlo_values initial;
} loop;

static rd_values returned_by(rd_ir *ir, MlirBlock block) {
  rd_ops ops = rd_block_ops(ir, block);
  return rd_operands(ir, ops.items[ops.count - 1]);
}

static MlirValue unannotated(MlirValue value) {
  /* The bound is for unverified input, in which annotations could form a cycle. */
  for (int i = 0; i < 8 && rd_op_is(rd_producer(value), "redist.annotate"); i++)
    value = rd_operand(rd_producer(value), 0);
  return value;
}

/* The value's place among the block's arguments, or -1. */
static int argument_place(MlirValue value, MlirBlock block) {
  return mlirValueIsABlockArgument(value) && mlirBlockEqual(mlirBlockArgumentGetOwner(value), block)
             ? (int)mlirBlockArgumentGetArgNumber(value)
             : -1;
}

static bool is_invariant(const loop *l, int place) {
  return argument_place(l->returned.items[place], l->body) == place;
}

static bool constant_integer(rd_ir *ir, MlirValue value, int64_t *integer) {
  MlirOperation producer = rd_producer(unannotated(value));
  if (!rd_op_is(producer, "stablehlo.constant") || rd_shape(ir, mlirValueGetType(value)).count > 0)
    return false;
  rd_integers items = rd_integers_of(ir, rd_attribute(producer, "value"));
  *integer = items.count == 1 ? items.items[0] : 0;
  return items.count == 1;
}

static bool counts_up(rd_ir *ir, const loop *l, int place) {
  MlirOperation next = rd_producer(unannotated(l->returned.items[place]));
  int64_t step;
  return l->initial.items[place].shape.count == 0 &&
         rd_hlo_kind_of(l->initial.items[place].element) == RD_HLO_SIGNED &&
         rd_op_is(next, "stablehlo.add") &&
         argument_place(unannotated(rd_operand(next, 0)), l->body) == place &&
         constant_integer(ir, rd_operand(next, 1), &step) && step == 1;
}

/* For `while (i < end) { ...; i += 1; }`, which is how JAX writes scan and fori_loop: the place of
 * i among the loop's values. Otherwise -1. */
static int find_counter(rd_hlo *hlo, const loop *l, rd_hlo_scalar *end) {
  rd_values tested = returned_by(hlo->ir, l->condition);
  MlirOperation test =
      tested.count == 1 ? rd_producer(unannotated(tested.items[0])) : (MlirOperation){NULL};
  if (!rd_op_is(test, "stablehlo.compare") ||
      mlirAttributeIsNull(rd_attribute(test, "comparison_direction")) ||
      !strstr(rd_attribute_text(hlo->ir, rd_attribute(test, "comparison_direction")), " LT>"))
    return -1;
  int place = argument_place(unannotated(rd_operand(test, 0)), l->condition);
  if (place < 0 || !counts_up(hlo->ir, l, place))
    return -1;
  MlirValue bound = unannotated(rd_operand(test, 1));
  int bound_place = argument_place(bound, l->condition);
  const rd_hlo_value *known = bound_place < 0                ? rd_hlo_lowered(hlo, bound)
                              : is_invariant(l, bound_place) ? &l->initial.items[bound_place]
                                                             : NULL;
  int64_t constant;
  if (constant_integer(hlo->ir, bound, &constant))
    *end = rd_hlo_i64(hlo, constant);
  else if (known)
    *end = rd_hlo_scalar_of(hlo, *known);
  else
    return -1;
  *end = rd_hlo_convert(hlo, *end, l->initial.items[place].element);
  return place;
}

/* A value that the body passes on unchanged is used from outside, so its uses can be hoisted. */
static carried carry_changing(rd_hlo *hlo, const loop *l, int counter) {
  rd_integers places = {0};
  for (int i = 0; i < l->initial.count; i++)
    if (i != counter && !is_invariant(l, i))
      RD_PUSH(hlo->ir->arena, &places, i);
  return carry(hlo, l->initial, places);
}

static rd_hlo_values build_for(rd_hlo *hlo, const carried *c, const loop *l, int counter,
                               rd_hlo_scalar end) {
  rd_ir *ir = hlo->ir;
  rd_hlo_scalar start = rd_hlo_scalar_of(hlo, l->initial.items[counter]);
  rd_values operands = {0};
  RD_PUSH(ir->arena, &operands, rd_hlo_index(hlo, start));
  RD_PUSH(ir->arena, &operands, rd_hlo_index(hlo, end));
  RD_PUSH(ir->arena, &operands, rd_build_index(&hlo->at, 1));
  pack(hlo, c, l->initial, &operands);
  MlirOperation op = rd_build(&hlo->at, (rd_op_spec){.name = "scf.for",
                                                     .operands = operands,
                                                     .results = c->types,
                                                     .region_count = 1});
  rd_builder outside = hlo->at;
  rd_values arguments =
      enter(hlo, op, 0, rd_types_of(ir, (rd_values){operands.items + 2, operands.count - 2, 0}));
  rd_hlo_values values = unpack(hlo, c, arguments);
  MlirValue iteration = rd_build_value(&hlo->at, "arith.index_cast", rd_hlo_signless(start.type),
                                       RD_VALUES(arguments.items[0]));
  values.items[counter] = rd_hlo_uniform((rd_hlo_scalar){iteration, start.type}, (rd_integers){0});
  yield(hlo, c, rd_hlo_lower_block(hlo, l->body, values));
  hlo->at = outside;
  values = unpack(hlo, c, rd_results(ir, op));
  values.items[counter] =
      rd_hlo_uniform(RD_HLO_EVALUATE(hlo, "maximum(a, b)", start, end), (rd_integers){0});
  return values;
}

/* Without a body, the loop goes on with the values that `test` leaves. */
static rd_hlo_values build_while(rd_hlo *hlo, const carried *c, rd_hlo_values initial,
                                 rd_hlo_round *test, const void *data, MlirBlock body) {
  rd_values operands = {0}, passed = {0};
  pack(hlo, c, initial, &operands);
  MlirOperation op = rd_build(&hlo->at, (rd_op_spec){.name = "scf.while",
                                                     .operands = operands,
                                                     .results = c->types,
                                                     .region_count = 2});
  rd_builder outside = hlo->at;
  rd_hlo_values values = unpack(hlo, c, enter(hlo, op, 0, c->types));
  RD_PUSH(hlo->ir->arena, &passed, test(hlo, values.items, data).value);
  pack(hlo, c, values, &passed);
  rd_build(&hlo->at, (rd_op_spec){.name = "scf.condition", .operands = passed});
  values = unpack(hlo, c, enter(hlo, op, 1, c->types));
  yield(hlo, c, mlirBlockIsNull(body) ? values : rd_hlo_lower_block(hlo, body, values));
  hlo->at = outside;
  return unpack(hlo, c, rd_results(hlo->ir, op));
}

rd_hlo_value *rd_hlo_repeat(rd_hlo *hlo, rd_hlo_values initial, rd_hlo_round *round,
                            const void *data) {
  carried c = carry(hlo, initial, rd_list_range(hlo->ir, 0, initial.count));
  if (hlo->failed)
    return c.forms.items;
  return build_while(hlo, &c, initial, round, data, (MlirBlock){NULL}).items;
}

static rd_hlo_scalar test_condition(rd_hlo *hlo, rd_hlo_value *values, const void *data) {
  const loop *l = data;
  rd_hlo_values arguments = {values, l->initial.count, 0};
  return only_scalar(hlo, rd_hlo_lower_block(hlo, l->condition, arguments), RD_HLO_BOOLEAN);
}

void rd_hlo_lower_while(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  loop l = {.initial = operands};
  l.condition = rd_hlo_region(hlo, hlo->op, 0);
  l.body = rd_hlo_region(hlo, hlo->op, 1);
  if (hlo->failed)
    return;
  l.returned = returned_by(hlo->ir, l.body);
  if (!rd_hlo_require(hlo,
                      l.returned.count == operands.count &&
                          mlirBlockGetNumArguments(l.condition) == operands.count,
                      "needs regions that take, and a body that returns, %d values",
                      operands.count))
    return;
  rd_hlo_scalar end;
  int counter = find_counter(hlo, &l, &end);
  if (hlo->failed)
    return;
  carried c = carry_changing(hlo, &l, counter);
  rd_hlo_lower_identity(hlo,
                        counter < 0 ? build_while(hlo, &c, operands, test_condition, &l, l.body)
                                    : build_for(hlo, &c, &l, counter, end),
                        results);
}

/* Chooses among the regions from `first` to `last` by halving. An index that is out of range is
 * large as an unsigned number, so it gets the last region, as it must. */
static rd_hlo_values choose(rd_hlo *hlo, const carried *c, rd_hlo_scalar index, int first,
                            int last) {
  if (first == last)
    return rd_hlo_lower_block(hlo, rd_hlo_region(hlo, hlo->op, first), (rd_hlo_values){0});
  int middle = first + (last - first) / 2;
  rd_hlo_scalar in_first_half =
      RD_HLO_EVALUATE(hlo, "cmp.ule", index, rd_hlo_number(hlo, index.type, middle));
  MlirOperation op = rd_build(&hlo->at, (rd_op_spec){.name = "scf.if",
                                                     .operands = RD_VALUES(in_first_half.value),
                                                     .results = c->types,
                                                     .region_count = 2});
  rd_builder outside = hlo->at;
  enter(hlo, op, 0, (rd_types){0});
  yield(hlo, c, choose(hlo, c, index, first, middle));
  enter(hlo, op, 1, (rd_types){0});
  yield(hlo, c, choose(hlo, c, index, middle + 1, last));
  hlo->at = outside;
  return unpack(hlo, c, rd_results(hlo->ir, op));
}

static void branch(rd_hlo *hlo, rd_hlo_scalar index, rd_hlo_value *results) {
  int count = (int)mlirOperationGetNumResults(hlo->op);
  carried c = carry(hlo, (rd_hlo_values){results, count, 0}, rd_list_range(hlo->ir, 0, count));
  if (!hlo->failed)
    rd_hlo_lower_identity(
        hlo, choose(hlo, &c, index, 0, (int)mlirOperationGetNumRegions(hlo->op) - 1), results);
}

void rd_hlo_lower_case(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  branch(hlo, only_scalar(hlo, operands, RD_HLO_SIGNED), results);
}

void rd_hlo_lower_if(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  branch(hlo, RD_HLO_EVALUATE(hlo, "not(a)", only_scalar(hlo, operands, RD_HLO_BOOLEAN)), results);
}

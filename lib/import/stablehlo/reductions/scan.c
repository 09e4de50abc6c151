/* chlo.scan. A running sum and its kin go by blocks; any other body takes one slice at a time. */
#include "import/stablehlo/arrays/arrays.h"
#include "import/stablehlo/base/attributes.h"
#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/reductions/reduce.h"
#include "import/stablehlo/walk/blocks.h"
#include "import/stablehlo/walk/control.h"
#include "import/stablehlo/walk/ops.h"

typedef struct {
  rd_hlo_values inputs;
  int output_count, carry_count, dim;
  int64_t length;
  bool backwards;
  MlirBlock body;
} scan;

static rd_integers without(rd_ir *ir, rd_integers shape, int dim) {
  return rd_list_splice(ir, shape, dim, (rd_integers){0});
}

static rd_integers one_slice(rd_ir *ir, rd_integers shape, int dim) {
  return rd_list_splice(ir, shape, dim, RD_INTEGERS(1));
}

static rd_values offsets_along(rd_ir *ir, int rank, int dim, MlirValue offset) {
  rd_values offsets = {RD_NEW(ir->arena, MlirValue, rank), rank, 0};
  offsets.items[dim] = offset;
  return offsets;
}

/* The values are the outputs, the carries, and the number of slices so far. */
static rd_hlo_scalar take_slice(rd_hlo *hlo, rd_hlo_value *values, const void *data) {
  const scan *s = data;
  rd_ir *ir = hlo->ir;
  int count = s->output_count + s->carry_count;
  rd_hlo_scalar done = rd_hlo_scalar_of(hlo, values[count]), length = rd_hlo_i64(hlo, s->length);
  MlirValue place =
      rd_hlo_index(hlo, RD_HLO_EVALUATE(hlo, s->backwards ? "b - 1 - a" : "a", done, length));
  rd_hlo_values arguments = {0};
  for (int i = 0; i < s->inputs.count; i++) {
    rd_hlo_value input = s->inputs.items[i];
    rd_hlo_value slice =
        rd_hlo_box_at(hlo, input, offsets_along(ir, input.shape.count, s->dim, place),
                      one_slice(ir, input.shape, s->dim));
    RD_PUSH(ir->arena, &arguments, rd_hlo_reshape(hlo, slice, without(ir, input.shape, s->dim)));
  }
  for (int i = s->output_count; i < count; i++)
    RD_PUSH(ir->arena, &arguments, values[i]);
  rd_hlo_values returned = rd_hlo_lower_isolated(hlo, s->body, arguments);
  rd_hlo_require(hlo, returned.count == count, "needs a body that returns %d values", count);
  for (int i = 0; i < count && !hlo->failed; i++) {
    rd_hlo_value value = returned.items[i];
    rd_integers shape = values[i].shape;
    if (i >= s->output_count)
      values[i] = value;
    else if (rd_hlo_require(hlo,
                            rd_list_equal(value.shape, without(ir, shape, s->dim)) &&
                                mlirTypeEqual(value.element, values[i].element),
                            "needs a body that returns one slice of each output"))
      values[i] =
          rd_hlo_insert(hlo, values[i], rd_hlo_reshape(hlo, value, one_slice(ir, shape, s->dim)),
                        offsets_along(ir, shape.count, s->dim, place));
  }
  done = RD_HLO_EVALUATE(hlo, "a + 1", done);
  values[count] = rd_hlo_uniform(done, (rd_integers){0});
  return RD_HLO_EVALUATE(hlo, "a < b", done, length);
}

static void scan_in_order(rd_hlo *hlo, const scan *s, const rd_hlo_value *initial,
                          rd_hlo_value *results) {
  rd_hlo_values values = {0};
  for (int i = 0; i < s->output_count; i++)
    RD_PUSH(hlo->ir->arena, &values,
            rd_hlo_uniform(rd_hlo_number(hlo, results[i].element, 0), results[i].shape));
  for (int i = 0; i < s->carry_count; i++)
    RD_PUSH(hlo->ir->arena, &values, initial[i]);
  RD_PUSH(hlo->ir->arena, &values, rd_hlo_uniform(rd_hlo_i64(hlo, 0), (rd_integers){0}));
  if (s->length > 0)
    values.items = rd_hlo_repeat(hlo, values, take_slice, s);
  values.count--;
  rd_hlo_lower_identity(hlo, values, results);
}

/* The op of a body that is `r = op(slice, carry); return r, r`, or NULL. */
static const char *only_op(rd_ir *ir, MlirBlock body) {
  rd_ops ops = rd_block_ops(ir, body);
  if (ops.count != 2 || mlirBlockGetNumArguments(body) != 2 ||
      mlirOperationGetNumOperands(ops.items[0]) != 2 ||
      mlirOperationGetNumOperands(ops.items[1]) != 2)
    return NULL;
  for (int i = 0; i < 2; i++)
    if (!mlirOperationEqual(rd_only_user(mlirBlockGetArgument(body, i)), ops.items[0]) ||
        !mlirOperationEqual(rd_producer(rd_operand(ops.items[1], i)), ops.items[0]))
      return NULL;
  return rd_op_name(ir, ops.items[0]);
}

/* Only where the op says that the order is free. */
static bool scan_by_blocks(rd_hlo *hlo, const scan *s, rd_hlo_value initial,
                           rd_hlo_value *results) {
  rd_ir *ir = hlo->ir;
  rd_hlo_value input = s->inputs.items[0];
  const char *op = only_op(ir, s->body);
  const rd_hlo_rule *rule = op ? rd_hlo_find_rule(op) : NULL;
  rd_hlo_scalar neutral;
  if (!rule || !rd_integer_of(rd_attribute(hlo->op, "is_associative"), 0) || s->length == 0 ||
      !mlirTypeEqual(input.element, initial.element) ||
      !rd_list_equal(initial.shape, without(ir, input.shape, s->dim)) ||
      !rd_hlo_neutral(hlo, rule, rd_hlo_working_type(input.element), &neutral))
    return false;
  rd_hlo_value start = rd_hlo_uniform(neutral, (rd_integers){0}), totals;
  rd_hlo_reduction reduction = {
      {.count = 1, .rule = rule, .accumulators = &neutral.type}, s->inputs, &start};
  if (!rd_hlo_cumulate(hlo, &reduction, start, s->dim, s->backwards, &totals))
    return false;
  initial = rd_hlo_broadcast(hlo, rd_hlo_convert_all(hlo, initial, neutral.type), input.shape,
                             rd_list_others(ir, input.shape.count, RD_INTEGERS(s->dim)));
  totals = rd_hlo_map_rule(hlo, RD_HLO_VALUES(initial, totals), input.shape, neutral.type, rule);
  results[0] = rd_hlo_convert_all(hlo, totals, input.element);
  results[1] = rd_hlo_reshape(
      hlo, rd_hlo_slice_dim(hlo, results[0], s->dim, s->backwards ? 0 : s->length - 1, 1),
      without(ir, input.shape, s->dim));
  return true;
}

static void check_length(rd_hlo *hlo, scan *s, rd_integers shape) {
  if (s->length < 0 && s->dim < shape.count)
    s->length = shape.items[s->dim];
  rd_hlo_require(hlo, s->dim < shape.count && shape.items[s->dim] == s->length,
                 "needs inputs and outputs of one length along its 'dimension'");
}

void rd_hlo_lower_scan(rd_hlo *hlo, rd_hlo_values operands, rd_hlo_value *results) {
  MlirAttribute segments = rd_attribute(hlo->op, "operandSegmentSizes");
  bool is_listed = !mlirAttributeIsNull(segments) && mlirAttributeIsADenseI32Array(segments) &&
                   mlirDenseArrayGetNumElements(segments) == 2;
  int carries = is_listed ? mlirDenseI32ArrayGetElement(segments, 1) : -1;
  scan s = {.inputs = {operands.items, operands.count - carries, 0},
            .output_count = (int)mlirOperationGetNumResults(hlo->op) - carries,
            .carry_count = carries,
            .dim = rd_hlo_dimension(hlo, "dimension", REDIST_MAX_DIMS),
            .length = -1,
            .backwards = rd_integer_of(rd_attribute(hlo->op, "is_reverse"), 0) != 0,
            .body = rd_hlo_region(hlo, hlo->op, 0)};
  rd_hlo_require(hlo,
                 carries >= 0 && s.inputs.count >= 0 && s.output_count >= 0 &&
                     s.inputs.count + s.output_count > 0,
                 "needs an input or an output, and an operand and a result for each carry");
  for (int i = 0; i < s.inputs.count + s.output_count && !hlo->failed; i++)
    check_length(hlo, &s,
                 i < s.inputs.count ? operands.items[i].shape : results[i - s.inputs.count].shape);
  if (hlo->failed || (s.inputs.count == 1 && s.output_count == 1 && carries == 1 &&
                      scan_by_blocks(hlo, &s, operands.items[1], results)))
    return;
  scan_in_order(hlo, &s, operands.items + s.inputs.count, results);
}

/* What each op of the per-rank form does with memory. */
#include "schedule/form/ops.h"

#include "dialect/diagnostics.h"
#include "ir/effects.h"
#include "ir/layouts.h"
#include "layout/compare.h"
#include "schedule/form/generics.h"
#include "schedule/form/inserts.h"
#include "support/checked.h"

enum { TREE_BYTES = 2 << 20, LIMITED_TREE_BYTES = 32 << 10 };

/* The cells in up to that many of the tile's lines along the op's dimension, or -1. */
static int64_t cells_of_lines(rd_ir *ir, MlirOperation op, MlirValue tile, int lines) {
  const redist_layout *layout = rd_layout_of_type(ir, op, mlirValueGetType(tile));
  if (!rd_layout_is_static(layout))
    return -1;
  int64_t length = layout->dims[rd_integer_of(rd_attribute(op, "dimension"), 0)].extent;
  return rd_min(rd_largest_tile(layout), rd_capped_product(length, lines));
}

static int64_t fft_scratch(rd_ir *ir, MlirOperation op) {
  const MlirValue tiles[] = {rd_operand(op, 0), rd_result(op, 0)};
  int64_t bytes = 0;
  for (size_t i = 0; i < RD_COUNT(tiles); i++) {
    int64_t cells = cells_of_lines(ir, op, tiles[i], RD_FFT_LINES);
    if (cells < 0)
      return -1;
    int64_t size = rd_element_of_type(ir, op, mlirValueGetType(tiles[i]))->size;
    bytes = rd_capped_sum(bytes, rd_capped_product(cells, size));
  }
  return bytes;
}

int64_t rd_tree_scratch_bytes(MlirOperation op) {
  while (!rd_op_is(op, "func.func"))
    op = mlirOperationGetParentOperation(op);
  return rd_has_attribute(op, RD_MEMORY_LIMIT) ? LIMITED_TREE_BYTES : TREE_BYTES;
}

static int64_t generic_scratch(rd_ir *ir, MlirOperation op) {
  bool unrolled =
      mlirAttributeEqual(rd_attribute(op, RD_WALK), rd_string_attribute(ir, "unrolled"));
  return rd_has_attribute(op, "redist.tree") && !unrolled ? rd_tree_scratch_bytes(op) : 0;
}

static const rd_op_rule rules[] = {{"linalg.generic", RD_COMPUTES, generic_scratch},
                                   {"arith.constant", RD_IS_CONSTANT, NULL},
                                   {"tensor.dim", RD_MEASURES, NULL},
                                   {"redist.reshape", RD_VIEWS, NULL},
                                   {"redist.barrier", RD_VIEWS, NULL},
                                   {"redist.wait", RD_VIEWS, NULL},
                                   {"redist.insert", RD_UPDATES, NULL},
                                   {"redist.shift", RD_UPDATES, NULL},
                                   {"redist.index_update", RD_UPDATES, NULL},
                                   {"redist.unify", RD_UPDATES, NULL},
                                   {"redist.routed_update", RD_UPDATES, NULL},
                                   {"redist.fft", RD_MAY_OVERWRITE, fft_scratch},
                                   {"redist.update_halo", RD_MAY_OVERWRITE, NULL},
                                   {"scf.for", RD_COUNTS, NULL},
                                   {"scf.while", RD_REPEATS, NULL},
                                   {"scf.if", RD_CHOOSES, NULL},
                                   {"scf.execute_region", RD_ENCLOSES, NULL}};

rd_op_rule rd_rule_of(MlirOperation op) {
  for (size_t i = 0; i < RD_COUNT(rules); i++)
    if (rd_op_is(op, rules[i].name))
      return rules[i];
  return (rd_op_rule){.storage = RD_MAKES};
}

static rd_use use_in_generic(MlirOperation op, rd_form form, bool is_output, int operand) {
  if (form == RD_FORM_PRODUCT)
    return is_output && rd_has_attribute(op, RD_FROM_ZERO) ? RD_USE_SHAPE : RD_USE_MEMORY;
  if (is_output && form != RD_FORM_MAP)
    return form == RD_FORM_UPDATE ? RD_USE_MEMORY : RD_USE_CELLS;
  return rd_body_reads(op, operand) ? RD_USE_CELLS : RD_USE_SHAPE;
}

const rd_use *rd_uses_of(rd_ir *ir, MlirOperation op) {
  int count = (int)mlirOperationGetNumOperands(op);
  rd_use *uses = RD_NEW(ir->arena, rd_use, count);
  rd_storage storage = rd_rule_of(op).storage;
  if (storage != RD_COMPUTES) {
    for (int i = 0; i < count; i++)
      uses[i] = storage == RD_MEASURES ? RD_USE_SHAPE : RD_USE_MEMORY;
    if (rd_inserts_by_kernel(ir, op))
      uses[1] = RD_USE_CELLS;
    return uses;
  }
  rd_generic generic = rd_generic_read(ir, op);
  rd_form form = rd_form_of(ir, op, &generic);
  for (int i = 0; i < count; i++)
    uses[i] = use_in_generic(op, form, i >= generic.input_count, i);
  return uses;
}

rd_ops rd_lookups_in(rd_ir *ir, MlirOperation op) {
  rd_ops body = rd_nested_ops(ir, op), lookups = {0};
  for (int i = 0; i < body.count; i++)
    if (rd_op_is(body.items[i], "tensor.extract"))
      RD_PUSH(ir->arena, &lookups, body.items[i]);
  return lookups;
}

static bool is_made_in(MlirValue value, MlirOperation op) {
  MlirOperation owner = mlirBlockGetParentOperation(rd_defining_block(value));
  while (!mlirOperationIsNull(owner) && !mlirOperationEqual(owner, op))
    owner = mlirOperationGetParentOperation(owner);
  return !mlirOperationIsNull(owner);
}

rd_values rd_inputs_of(rd_ir *ir, MlirOperation op) {
  rd_values inputs = rd_operands(ir, op);
  rd_ops nested = rd_nested_ops(ir, op);
  for (const MlirOperation *user = nested.items; user < nested.items + nested.count; user++)
    for (int i = 0; i < mlirOperationGetNumOperands(*user); i++)
      if (!is_made_in(rd_operand(*user, i), op))
        RD_PUSH(ir->arena, &inputs, rd_operand(*user, i));
  return inputs;
}

bool rd_keeps_its_place(MlirOperation op) {
  return mlirOperationGetNumResults(op) == 0 || rd_has_effects(op) ||
         rd_has_attribute(op, RD_CHANNEL) || rd_op_is(op, "redist.wait");
}

int rd_updated_operand(rd_ir *ir, MlirOperation op, int result) {
  rd_storage storage = rd_rule_of(op).storage;
  if (storage != RD_COMPUTES)
    return storage == RD_UPDATES && result == 0 ? 0 : -1;
  int output = (int)(mlirOperationGetNumOperands(op) - mlirOperationGetNumResults(op)) + result;
  return rd_uses_of(ir, op)[output] == RD_USE_MEMORY ? output : -1;
}

int rd_donated_to(MlirOperation function, int argument) {
  int64_t result =
      rd_integer_of(rd_port_attribute(function, RD_ARGUMENT, argument, RD_DONATED_TO), -1);
  bool exists = result >= 0 && result < mlirFunctionTypeGetNumResults(rd_function_type(function));
  return exists ? (int)result : -1;
}

MlirValue rd_heir_of(rd_ir *ir, MlirOperation function, int argument) {
  int result = rd_donated_to(function, argument);
  if (result < 0)
    return (MlirValue){NULL};
  MlirValue heir = rd_operand(mlirBlockGetTerminator(rd_body(function, 0)), result);
  while (!mlirValueIsABlockArgument(heir)) {
    MlirOperation op = rd_producer(heir);
    int from = rd_rule_of(op).storage == RD_VIEWS
                   ? 0
                   : rd_updated_operand(ir, op, (int)mlirOpResultGetResultNumber(heir));
    if (from < 0)
      break;
    heir = rd_operand(op, from);
  }
  return heir;
}

const char *rd_origin_of(rd_ir *ir, MlirOperation op) {
  const char *source = rd_string_of(ir, rd_attribute(op, RD_SOURCE));
  rd_position position;
  if (source || !rd_position_of(mlirOperationGetLocation(op), &position))
    return source ? source : "an unknown line";
  return rd_format(ir->arena, "%.*s:%d", (int)position.file.length, position.file.data,
                   position.line);
}

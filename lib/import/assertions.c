/* cf.assert becomes a branch to a call of the run time. Ranks take a branch together, so all of
 * them can leave the program there, and an assertion that holds sends nothing.
 *
 * One in the body of a linalg.generic is first checked for every cell by a generic of its own, so
 * what it guards never runs on a bad one. */
#include <string.h>

#include "dialect/diagnostics.h"
#include "import/stages.h"
#include "ir/call.h"
#include "ir/generic.h"
#include "ir/host.h"
#include "ir/rewrites.h"

static MlirValue build_truth(rd_builder *at, bool truth) {
  return rd_build_integer(at, mlirIntegerTypeGet(at->ir->context, 1), truth);
}

static const char *message_of(rd_ir *ir, MlirOperation assertion) {
  const char *message = rd_string_of(ir, rd_attribute(assertion, "msg"));
  rd_position at;
  if (!rd_position_of(mlirOperationGetLocation(assertion), &at))
    return message;
  return rd_format(ir->arena, "%.*s:%d: %s", (int)at.file.length, at.file.data, at.line, message);
}

static void build_check(rd_builder *at, MlirValue holds, const char *message, bool stops) {
  MlirValue fails = rd_build_binary(at, "arith.xori", holds, build_truth(at, true));
  MlirOperation branch =
      rd_build(at, (rd_op_spec){.name = "scf.if", .operands = RD_VALUES(fails), .region_count = 2});
  rd_builder arm = rd_at_end(at->ir, rd_add_block(branch, 0, (rd_types){0}), at->location);
  rd_build_call(&arm,
                (rd_call){.callee = "rt_fail_assertion",
                          .header = RD_HOST_HEADER,
                          .operands = RD_VALUES(rd_build_text(&arm, message, strlen(message) + 1)),
                          .effects = true,
                          .constants = RD_INTEGERS(stops)});
  rd_build(&arm, (rd_op_spec){.name = "scf.yield"});
}

/* The op of `block` that is or holds `op`; null if there is none. */
static MlirOperation ancestor_in(MlirBlock block, MlirOperation op) {
  while (!mlirOperationIsNull(op) && !mlirBlockEqual(mlirOperationGetBlock(op), block))
    op = mlirOperationGetParentOperation(op);
  return op;
}

/* Takes the block's ops up to the assertion, and gives whether that holds or is not reached. */
static MlirValue take_condition(rd_builder *at, MlirBlock block, MlirOperation assertion) {
  MlirOperation end = ancestor_in(block, assertion);
  if (mlirOperationIsNull(end))
    return build_truth(at, true);
  for (MlirOperation op; !mlirOperationEqual(op = mlirBlockGetFirstOperation(block), end);) {
    mlirOperationRemoveFromParent(op);
    rd_insert(at, op);
  }
  MlirValue condition = rd_operand(end, 0);
  if (mlirOperationEqual(end, assertion))
    return condition;
  MlirOperation branch =
      rd_build(at, (rd_op_spec){"scf.if", RD_VALUES(condition),
                                RD_TYPES(mlirValueGetType(condition)), .region_count = 2});
  for (int side = 0; side < 2; side++) {
    rd_builder arm = rd_at_end(at->ir, rd_add_block(branch, side, (rd_types){0}), at->location);
    MlirValue holds = take_condition(&arm, rd_body(end, side), assertion);
    rd_build(&arm, (rd_op_spec){.name = "scf.yield", .operands = RD_VALUES(holds)});
  }
  return rd_result(branch, 0);
}

static MlirOperation first_assertion(rd_ir *ir, MlirOperation root) {
  rd_ops ops = rd_nested_ops(ir, root);
  for (int i = 0; i < ops.count; i++)
    if (rd_op_is(ops.items[i], "cf.assert"))
      return ops.items[i];
  return (MlirOperation){NULL};
}

/* Whether the generic's first assertion holds in every iteration. Null if that depends on what
 * earlier iterations have accumulated. */
static MlirValue build_all_hold(rd_builder *at, MlirOperation op) {
  rd_ir *ir = at->ir;
  rd_generic source = rd_generic_read(ir, op);
  int count = source.input_count + source.output_count;
  MlirValue truth = build_truth(at, true);
  MlirType type = rd_tensor_type((rd_integers){0}, mlirValueGetType(truth));
  MlirValue all =
      rd_build_fill(at, rd_build_value(at, "tensor.empty", type, (rd_values){0}), truth);
  rd_access *accesses = RD_NEW(ir->arena, rd_access, count + 1);
  memcpy(accesses, source.accesses, (size_t)count * sizeof *accesses);
  accesses[count] = rd_access_loops(ir, all, source.loop_count, (rd_integers){0});
  bool *reduces = RD_NEW(ir->arena, bool, source.loop_count), accumulates = false;
  for (int l = 0; l < source.loop_count; l++) {
    reduces[l] = true;
    accumulates |= source.reduces[l];
  }
  MlirOperation check =
      rd_build_generic(at, &(rd_generic){source.loop_count, reduces, count, 1, accesses});
  rd_values cells = rd_arguments(ir, rd_body(check, 0));
  MlirOperation copy = mlirOperationClone(op);
  for (int i = 0; i < count; i++)
    mlirValueReplaceAllUsesOfWith(mlirBlockGetArgument(rd_body(copy, 0), i), cells.items[i]);
  rd_builder body = rd_at_end(ir, rd_body(check, 0), at->location);
  MlirValue holds = take_condition(&body, rd_body(copy, 0), first_assertion(ir, copy));
  rd_build_yield(&body, RD_VALUES(rd_build_binary(&body, "arith.andi", cells.items[count], holds)));
  mlirOperationDestroy(copy);
  rd_remove_dead_ops(ir, check);
  for (int i = source.input_count; accumulates && i < count; i++)
    if (rd_is_used(cells.items[i]))
      return (MlirValue){NULL};
  return rd_build_value(at, "tensor.extract", mlirValueGetType(truth),
                        RD_VALUES(rd_result(check, 0)));
}

static void lower(rd_ir *ir, MlirOperation assertion, bool stops) {
  MlirOperation outer = assertion;
  bool in_loop = false;
  while (rd_is_in_generic(mlirOperationGetParentOperation(outer))) {
    outer = mlirOperationGetParentOperation(outer);
    in_loop |= !rd_op_is(outer, "scf.if") && !rd_op_is(outer, "linalg.generic");
  }
  rd_builder at = rd_before(ir, outer);
  at.location = mlirOperationGetLocation(assertion);
  MlirValue holds = rd_operand(assertion, 0);
  if (rd_op_is(outer, "linalg.generic"))
    holds = in_loop ? (MlirValue){NULL} : build_all_hold(&at, outer);
  if (mlirValueIsNull(holds))
    rd_op_error(ir, assertion,
                "in the body of a linalg.generic, 'cf.assert' may neither be in a loop nor depend "
                "on what a reduction has accumulated");
  else
    build_check(&at, holds, message_of(ir, assertion), stops);
  mlirOperationDestroy(assertion);
}

/* Lowered IR, and a rank that fails alone, run on after a failure, and must stay in their tiles. */
static void confine_lookup(rd_ir *ir, MlirOperation lookup) {
  MlirValue table = rd_operand(lookup, 0);
  MlirOperation outer = lookup;
  while (rd_is_in_generic(mlirOperationGetParentOperation(outer)))
    outer = mlirOperationGetParentOperation(outer);
  rd_builder outside = rd_before(ir, outer), at = rd_before(ir, lookup);
  rd_integers shape = rd_shape(ir, mlirValueGetType(table));
  for (int d = 0; d < shape.count; d++) {
    MlirValue index = rd_operand(lookup, 1 + d);
    int64_t known;
    if (rd_op_is(rd_producer(index), "linalg.index") || rd_constant_integer(index, &known))
      continue;
    MlirValue extent = shape.items[d] < 0 ? rd_build_dim(&outside, table, d)
                                          : rd_build_index(&outside, shape.items[d]);
    MlirValue inside = rd_build_compare(&at, "ult", index, extent);
    mlirOperationSetOperand(lookup, 1 + d,
                            rd_build_select(&at, inside, index, rd_build_index(&at, 0)));
  }
}

static void lower_in(rd_ir *ir, MlirOperation function) {
  rd_ops ops = rd_nested_ops(ir, function), assertions = {0};
  /* In a per-rank region one rank may fail alone, and the others would wait for it. */
  bool ranks_differ = false;
  for (int i = 0; i < ops.count; i++) {
    MlirOperation op = ops.items[i];
    ranks_differ |= rd_op_in_dialect(op, "redist") && rd_has_attribute(op, "ranks");
    if (rd_op_is(op, "cf.assert"))
      RD_PUSH(ir->arena, &assertions, op);
  }
  for (int i = 0; i < ops.count && assertions.count > 0; i++)
    if (rd_op_is(ops.items[i], "tensor.extract"))
      confine_lookup(ir, ops.items[i]);
  for (int i = 0; i < assertions.count; i++)
    lower(ir, assertions.items[i], !ranks_differ);
}

bool rd_lower_assertions(rd_ir *ir, MlirOperation module) {
  rd_ops functions = rd_functions(ir, module);
  for (int f = 0; f < functions.count; f++)
    if (rd_function_is_public(functions.items[f]))
      lower_in(ir, functions.items[f]);
  return ir->error_count == 0;
}

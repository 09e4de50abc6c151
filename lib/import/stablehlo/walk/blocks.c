/* Walks the source's blocks, and keeps track of what each value has become. */
#include "import/stablehlo/walk/blocks.h"

#include <string.h>

#include "import/stablehlo/base/lists.h"
#include "import/stablehlo/scalars/scalar.h"
#include "import/stablehlo/walk/ops.h"

/* Calls are inlined, so both limits count what callees hold. */
enum { MAX_DEPTH = 200, MAX_OPS = 200000 };

static void lower_op(rd_hlo *hlo, MlirOperation op);

const rd_hlo_value *rd_hlo_lowered(const rd_hlo *hlo, MlirValue value) {
  return rd_map_get(hlo->scope, value.ptr);
}

static void define(rd_hlo *hlo, MlirValue value, rd_hlo_value lowered) {
  rd_map_put(hlo->scope, value.ptr, RD_COPY(hlo->ir->arena, rd_hlo_value, &lowered, 1));
}

static rd_hlo_value look_up(rd_hlo *hlo, MlirValue value) {
  const rd_hlo_value *known = rd_hlo_lowered(hlo, value);
  if (known)
    return *known;
  rd_hlo_value found = {0};
  MlirOperation producer = rd_producer(value);
  if (rd_hlo_require(hlo, rd_op_is(producer, "stablehlo.constant"),
                     "uses a value before its definition, or from outside its combiner")) {
    lower_op(hlo, producer);
    if (!hlo->failed)
      found = *rd_hlo_lowered(hlo, value);
    /* This copy need not dominate the constant's other uses. */
    rd_map_put(hlo->scope, value.ptr, NULL);
  }
  return found;
}

static rd_hlo_values look_up_operands(rd_hlo *hlo, MlirOperation op) {
  rd_hlo_values operands = {0};
  for (int i = 0; i < mlirOperationGetNumOperands(op); i++)
    RD_PUSH(hlo->ir->arena, &operands, look_up(hlo, rd_operand(op, i)));
  return operands;
}

/* As a tensor if the source had one, and otherwise as the scalar that it was. */
static MlirValue in_source_form(rd_hlo *hlo, rd_hlo_value value, MlirValue source) {
  MlirType type = mlirValueGetType(source);
  if (!rd_hlo_require(hlo, !mlirTypeIsATuple(type), "cannot take a tuple"))
    return source;
  return rd_is_tensor(source) ? rd_hlo_tensor_of(hlo, value) : value.value;
}

static void bind_signless(rd_hlo *hlo, rd_values sources, rd_values copies) {
  for (int i = 0; i < sources.count; i++) {
    MlirType type = mlirValueGetType(sources.items[i]);
    mlirValueSetType(copies.items[i], rd_hlo_signless(type));
    rd_hlo_require(hlo, !mlirTypeIsATuple(type), "cannot take a tuple");
    define(hlo, sources.items[i], rd_hlo_wrap(hlo, copies.items[i], type));
  }
}

static void lower_all(rd_hlo *hlo, MlirBlock source, MlirBlock into) {
  rd_builder outside = hlo->at;
  hlo->at = rd_at_end(hlo->ir, into, outside.location);
  bind_signless(hlo, rd_arguments(hlo->ir, source), rd_arguments(hlo->ir, into));
  rd_ops ops = rd_block_ops(hlo->ir, source);
  for (int i = 0; i < ops.count && !hlo->failed; i++)
    lower_op(hlo, ops.items[i]);
  hlo->at = outside;
}

/* An op of another dialect is kept, with whatever its regions hold lowered in turn. */
static void copy_op(rd_hlo *hlo, MlirOperation op, rd_hlo_values operands) {
  if (!rd_hlo_require(hlo, !rd_op_is(op, "stablehlo.return"), "must end a StableHLO op's region"))
    return;
  MlirOperation copy = mlirOperationClone(op);
  for (int i = 0; i < operands.count; i++)
    mlirOperationSetOperand(copy, i, in_source_form(hlo, operands.items[i], rd_operand(op, i)));
  rd_insert(&hlo->at, copy);
  for (int r = 0; r < mlirOperationGetNumRegions(op); r++) {
    MlirBlock source = rd_body(op, r), into = rd_body(copy, r);
    if (mlirBlockIsNull(source) ||
        !rd_hlo_require(hlo, mlirBlockIsNull(mlirBlockGetNextInRegion(source)),
                        "has more than one block in a region"))
      continue;
    mlirBlockDetach(into);
    mlirBlockDestroy(into);
    lower_all(hlo, source,
              rd_add_block(copy, r, rd_types_of(hlo->ir, rd_arguments(hlo->ir, source))));
  }
  bind_signless(hlo, rd_results(hlo->ir, op), rd_results(hlo->ir, copy));
}

/* If no result has a cell, there is nothing to compute. */
static bool lower_empty(rd_hlo *hlo, rd_hlo_value *results, int count) {
  for (int i = 0; i < count; i++)
    if (rd_list_find(results[i].shape, 0) < 0)
      return false;
  for (int i = 0; i < count; i++)
    results[i] = rd_hlo_uniform(rd_hlo_number(hlo, results[i].element, 0), results[i].shape);
  return count > 0;
}

static const char *type_text(rd_hlo *hlo, rd_hlo_value value) {
  return rd_type_text(hlo->ir, mlirTypeIsATuple(value.element)
                                   ? value.element
                                   : rd_tensor_type(value.shape, value.element));
}

static void lower_with(rd_hlo *hlo, rd_hlo_lowering *lower, rd_hlo_values operands) {
  rd_values sources = rd_results(hlo->ir, hlo->op);
  rd_hlo_value *results = RD_NEW(hlo->ir->arena, rd_hlo_value, sources.count);
  for (int i = 0; i < sources.count; i++) {
    MlirType type = mlirValueGetType(sources.items[i]);
    results[i] = (rd_hlo_value){.shape = rd_shape(hlo->ir, type), .element = rd_element_type(type)};
  }
  if (!rd_hlo_is_source_op(hlo->op) || rd_integer_of(rd_attribute(hlo->op, "has_side_effect"), 0) ||
      !lower_empty(hlo, results, sources.count))
    lower(hlo, operands, results);
  for (int i = 0; i < sources.count && !hlo->failed; i++) {
    MlirType declared = mlirValueGetType(sources.items[i]);
    if (!rd_hlo_has_type(hlo, results[i], declared))
      rd_hlo_require(hlo, false, "gives %s, but its result is declared as %s",
                     type_text(hlo, results[i]), rd_type_text(hlo->ir, declared));
    define(hlo, sources.items[i], results[i]);
  }
}

static bool calls_external(const rd_hlo *hlo, MlirOperation op) {
  const char *name =
      rd_op_is(op, "func.call") ? rd_string_of(hlo->ir, rd_attribute(op, "callee")) : NULL;
  return name && !rd_map_get_bytes(&hlo->functions, name, strlen(name));
}

static void lower_or_copy(rd_hlo *hlo, MlirOperation op) {
  rd_hlo_values operands = look_up_operands(hlo, op);
  rd_hlo_lowering *lower = calls_external(hlo, op) ? NULL : rd_hlo_lowering_of(hlo->ir, op);
  if (!hlo->failed && lower)
    lower_with(hlo, lower, operands);
  else if (!hlo->failed)
    copy_op(hlo, op, operands);
}

/* Gives a refused op results of its declared types. Nothing can stand in for a tuple. */
static void stand_in(rd_hlo *hlo, MlirOperation op) {
  rd_values sources = rd_results(hlo->ir, op);
  for (int i = 0; i < sources.count; i++) {
    MlirType type = mlirValueGetType(sources.items[i]);
    MlirValue cell = rd_build_value(&hlo->at, "builtin.unrealized_conversion_cast",
                                    rd_hlo_signless(rd_element_type(type)), (rd_values){0});
    define(hlo, sources.items[i], rd_hlo_wrap(hlo, cell, type));
    hlo->stopped |= mlirTypeIsATuple(type);
  }
}

static bool is_within_limits(rd_hlo *hlo) {
  return rd_hlo_require(hlo, hlo->depth <= MAX_DEPTH,
                        "is recursive, or more than %d calls and regions deep", MAX_DEPTH) &&
         rd_hlo_require(hlo, ++hlo->ops_lowered <= MAX_OPS,
                        "is past the limit of %d ops, with calls inlined", MAX_OPS);
}

static void lower_op(rd_hlo *hlo, MlirOperation op) {
  if (hlo->failed)
    return;
  MlirOperation outer = hlo->op;
  rd_builder outer_at = hlo->at;
  hlo->op = op;
  hlo->at.location = mlirOperationGetLocation(op);
  hlo->depth++;
  hlo->stopped |= !is_within_limits(hlo);
  hlo->failed |= rd_map_get(&hlo->refused, op.ptr) != NULL;
  if (!hlo->failed)
    lower_or_copy(hlo, op);
  hlo->depth--;
  hlo->op = outer;
  hlo->at = outer_at;
  if (hlo->failed) {
    rd_map_put(&hlo->refused, op.ptr, op.ptr);
    stand_in(hlo, op);
    hlo->failed = hlo->stopped;
  }
}

MlirBlock rd_hlo_region(rd_hlo *hlo, MlirOperation op, int region) {
  MlirBlock block = rd_body(op, region);
  rd_ops ops = mlirBlockIsNull(block) ? (rd_ops){0} : rd_block_ops(hlo->ir, block);
  bool valid = ops.count > 0 && mlirBlockIsNull(mlirBlockGetNextInRegion(block)) &&
               (rd_op_is(ops.items[ops.count - 1], "stablehlo.return") ||
                rd_op_is(ops.items[ops.count - 1], "sdy.return") ||
                rd_op_is(ops.items[ops.count - 1], "func.return"));
  rd_hlo_require(hlo, valid, "needs a body of one block that ends with a return");
  return valid ? block : (MlirBlock){NULL};
}

MlirBlock rd_hlo_callee(rd_hlo *hlo, MlirAttribute symbol) {
  const char *name = rd_string_of(hlo->ir, symbol);
  const MlirOperation *callee = name ? rd_map_get_bytes(&hlo->functions, name, strlen(name)) : NULL;
  if (!callee) {
    rd_hlo_require(hlo, false, "calls a function that is not in the module");
    return (MlirBlock){NULL};
  }
  rd_map_put(&hlo->called, callee->ptr, callee);
  return rd_hlo_region(hlo, *callee, 0);
}

rd_hlo_values rd_hlo_lower_block(rd_hlo *hlo, MlirBlock block, rd_hlo_values arguments) {
  if (hlo->failed)
    return (rd_hlo_values){0};
  rd_values parameters = rd_arguments(hlo->ir, block);
  rd_hlo_require(hlo, parameters.count == arguments.count,
                 "needs a body with %d arguments, but it has %d", arguments.count,
                 parameters.count);
  for (int i = 0; i < parameters.count && !hlo->failed; i++) {
    if (!rd_hlo_has_type(hlo, arguments.items[i], mlirValueGetType(parameters.items[i])))
      rd_hlo_require(hlo, false, "needs a body whose argument %d is a %s", i,
                     type_text(hlo, arguments.items[i]));
    define(hlo, parameters.items[i], arguments.items[i]);
  }
  rd_ops ops = rd_block_ops(hlo->ir, block);
  for (int i = 0; i < ops.count - 1 && !hlo->failed; i++)
    lower_op(hlo, ops.items[i]);
  rd_hlo_values returned = look_up_operands(hlo, ops.items[ops.count - 1]);
  return hlo->failed ? (rd_hlo_values){0} : returned;
}

rd_hlo_values rd_hlo_lower_isolated(rd_hlo *hlo, MlirBlock block, rd_hlo_values arguments) {
  rd_map scope = {.arena = hlo->ir->arena}, *outer = hlo->scope;
  hlo->scope = &scope;
  rd_hlo_values returned = rd_hlo_lower_block(hlo, block, arguments);
  hlo->scope = outer;
  return returned;
}

void rd_hlo_lower_function(rd_hlo *hlo, MlirOperation function, MlirBlock into) {
  rd_map scope = {.arena = hlo->ir->arena};
  hlo->scope = &scope;
  hlo->failed = false;
  hlo->op = function;
  hlo->at.location = mlirOperationGetLocation(function);
  MlirBlock source = rd_hlo_region(hlo, function, 0);
  if (!hlo->failed)
    lower_all(hlo, source, into);
  hlo->scope = NULL;
}

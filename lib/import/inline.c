/* Inlines calls. Upstream's inliner will not move ops of a dialect that IRDL defines. */
#include "dialect/nesting.h"
#include "import/stages.h"
#include "ir/build.h"

typedef struct {
  MlirOperation op;
  enum { UNSEEN, MEASURING, MEASURED } state;
  int64_t size; /* In ops, once its own calls are inlined. */
  int depth;    /* Of the calls below it. */
  bool kept;
} function;

typedef struct {
  rd_ir *ir;
  rd_map by_name; /* From a name's string attribute. */
  RD_VECTOR(function *) kept;
  int64_t size;
} inliner;

static const char *name_of(rd_ir *ir, const function *function) {
  return rd_string_of(ir, rd_attribute(function->op, "sym_name"));
}

static function *function_named(inliner *self, MlirAttribute symbol) {
  if (!mlirAttributeIsAFlatSymbolRef(symbol))
    return NULL;
  MlirAttribute name = mlirStringAttrGet(self->ir->context, mlirFlatSymbolRefAttrGetValue(symbol));
  return rd_map_get(&self->by_name, name.ptr);
}

static function *callee_of(inliner *self, MlirOperation op) {
  return rd_op_is(op, "func.call") ? function_named(self, rd_attribute(op, "callee")) : NULL;
}

static bool check_body(rd_ir *ir, const function *function) {
  MlirBlock body = rd_body(function->op, 0);
  if (!mlirBlockIsNull(mlirBlockGetNextInRegion(body)))
    return rd_op_error(ir, mlirBlockGetTerminator(body),
                       "'%s' is not supported; write control flow with scf ops",
                       rd_op_name(ir, mlirBlockGetTerminator(body)));
  return true;
}

/* Checks all that `user` would inline, so that nothing past a limit is ever built. */
static bool measure(inliner *self, function *measured, MlirOperation user, int depth) {
  rd_ir *ir = self->ir;
  if (measured->state == MEASURING)
    return rd_op_error(ir, user, "@%s calls itself, directly or not; recursion is not supported",
                       name_of(ir, measured));
  if (depth + measured->depth > RD_MAX_CALL_DEPTH)
    return rd_op_error(ir, user, "calls nest more than %d deep, which is the limit",
                       RD_MAX_CALL_DEPTH);
  if (measured->state == MEASURED)
    return true;
  if (!check_body(ir, measured))
    return false;
  measured->state = MEASURING;
  rd_ops ops = rd_nested_ops(ir, measured->op);
  measured->size = ops.count;
  for (int i = 0; i < ops.count; i++) {
    function *callee = callee_of(self, ops.items[i]);
    if (!callee)
      continue;
    if (!measure(self, callee, ops.items[i], depth + 1))
      return false;
    measured->size += callee->size;
    measured->depth = callee->depth < measured->depth ? measured->depth : callee->depth + 1;
    if (measured->size > RD_MAX_INLINED_OPS)
      break;
  }
  measured->state = MEASURED;
  return true;
}

static bool keep(inliner *self, function *kept, MlirOperation user) {
  if (kept->kept)
    return true;
  kept->kept = true;
  RD_PUSH(self->ir->arena, &self->kept, kept);
  if (!measure(self, kept, user, 0))
    return false;
  self->size += kept->size;
  return self->size <= RD_MAX_INLINED_OPS ||
         rd_op_error(self->ir, kept->op,
                     "with its calls inlined, the module has more than %d ops, which is the limit",
                     RD_MAX_INLINED_OPS);
}

/* The value under the annotation of a callee's argument or result, if that has one. */
static MlirValue cross_port(rd_builder *builder, MlirOperation callee, rd_port port, int index,
                            MlirValue value) {
  MlirAttribute layout = rd_port_attribute(callee, port, index, "redist.layout");
  if (mlirAttributeIsNull(layout) || !rd_is_tensor(value))
    return value;
  rd_op_spec annotation = {
      "redist.annotate", RD_VALUES(value), RD_TYPES(mlirValueGetType(value)),
      RD_ATTRIBUTES({"layout", layout},
                    {"open", rd_port_attribute(callee, port, index, "redist.open")},
                    {"priorities", rd_port_attribute(callee, port, index, "redist.priorities")},
                    {"replicated", rd_port_attribute(callee, port, index, "redist.replicated")}),
      0};
  return rd_result(rd_build(builder, annotation), 0);
}

/* Returns the ops that have taken the call's place, nested ones included. */
static rd_ops inline_call(rd_ir *ir, MlirOperation call, MlirOperation callee) {
  rd_builder builder = rd_before(ir, call);
  MlirOperation copy = mlirOperationClone(callee);
  MlirBlock body = rd_body(copy, 0);
  rd_values arguments = rd_arguments(ir, body);
  for (int i = 0; i < arguments.count; i++)
    mlirValueReplaceAllUsesOfWith(
        arguments.items[i], cross_port(&builder, callee, RD_ARGUMENT, i, rd_operand(call, i)));

  MlirOperation terminator = mlirBlockGetTerminator(body);
  rd_values results = rd_operands(ir, terminator);
  mlirOperationDestroy(terminator);
  rd_ops inlined = rd_nested_ops(ir, copy), outermost = rd_block_ops(ir, body);
  for (int i = 0; i < inlined.count; i++)
    mlirOperationSetLocation(
        inlined.items[i],
        mlirLocationCallSiteGet(mlirOperationGetLocation(inlined.items[i]), builder.location));
  for (int i = 0; i < outermost.count; i++)
    mlirOperationMoveBefore(outermost.items[i], call);
  for (int i = 0; i < results.count; i++)
    results.items[i] = cross_port(&builder, callee, RD_RESULT, i, results.items[i]);
  rd_replace(call, results);
  mlirOperationDestroy(copy);
  return inlined;
}

static bool keep_named_by(inliner *self, MlirOperation op) {
  for (intptr_t i = 0; i < mlirOperationGetNumDiscardableAttributes(op); i++) {
    function *named = function_named(self, mlirOperationGetDiscardableAttribute(op, i).attribute);
    if (named && !keep(self, named, op))
      return false;
  }
  return true;
}

static bool inline_among(inliner *self, rd_ops ops) {
  for (int i = 0; i < ops.count; i++) {
    MlirOperation op = ops.items[i];
    const function *callee = callee_of(self, op);
    if (callee ? !inline_among(self, inline_call(self->ir, op, callee->op))
               : !keep_named_by(self, op))
      return false;
  }
  return true;
}

bool rd_inline_calls(rd_ir *ir, MlirOperation module) {
  inliner self = {.ir = ir, .by_name = {.arena = ir->arena}};
  rd_ops ops = rd_functions(ir, module);
  function *functions = RD_NEW(ir->arena, function, ops.count);
  for (int i = 0; i < ops.count; i++) {
    functions[i].op = ops.items[i];
    rd_map_put(&self.by_name, rd_attribute(ops.items[i], "sym_name").ptr, &functions[i]);
  }
  for (int i = 0; i < ops.count; i++)
    if (rd_function_is_public(ops.items[i]) && !keep(&self, &functions[i], ops.items[i]))
      return false;
  for (int i = 0; i < self.kept.count; i++)
    if (!inline_among(&self, rd_nested_ops(ir, self.kept.items[i]->op)))
      return false;
  for (int i = 0; i < ops.count; i++)
    if (!functions[i].kept)
      mlirOperationDestroy(ops.items[i]);
  return rd_check_op_nesting(ir, module);
}

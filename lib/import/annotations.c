/* Keeps annotations meaning the same while the ops around them are inlined, folded and shared. */
#include "import/stages.h"

#define PIN "redist.pinned"

static bool has(MlirOperation op, const char *attribute) {
  return !mlirAttributeIsNull(rd_attribute(op, attribute));
}

static bool fixes_layout(rd_ir *ir, MlirOperation op) {
  if (rd_op_is(op, "redist.annotate"))
    return rd_integers_of(ir, rd_attribute(op, "open")).count == 0;
  return rd_op_is(op, "redist.update_halo");
}

bool rd_annotate_results(rd_ir *ir, MlirOperation module) {
  rd_ops functions = rd_functions(ir, module);
  for (int f = 0; f < functions.count; f++) {
    MlirOperation function = functions.items[f];
    rd_values results = rd_operands(ir, mlirBlockGetTerminator(rd_body(function, 0)));
    for (int i = 0; i < results.count; i++) {
      MlirOperation producer = rd_producer(results.items[i]);
      if (fixes_layout(ir, producer) &&
          mlirAttributeIsNull(rd_port_attribute(function, RD_RESULT, i, "redist.layout")))
        rd_set_port_attribute(ir, function, RD_RESULT, i, "redist.layout",
                              rd_attribute(producer, "layout"));
    }
  }
  return true;
}

static bool annotates_producer(MlirOperation op) {
  return rd_op_is(op, "redist.annotate") && has(op, "producer");
}

/* Whether something decides in which layout the value is first made, and could be told. */
static bool has_own_producer(MlirValue value) {
  MlirOperation producer = rd_producer(value);
  if (mlirOperationIsNull(producer))
    return !rd_op_is(mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(value)), "func.func");
  return !rd_op_is(producer, "redist.annotate") && !rd_op_is(producer, "tensor.empty") &&
         !rd_op_is(producer, "arith.constant");
}

bool rd_pin_producers(rd_ir *ir, MlirOperation module) {
  rd_ops ops = rd_nested_ops(ir, module);
  for (int i = 0; i < ops.count; i++) {
    if (!annotates_producer(ops.items[i]))
      continue;
    MlirValue value = rd_operand(ops.items[i], 0);
    if (mlirValueIsAOpResult(value) && has_own_producer(value))
      rd_set_attribute(rd_producer(value), PIN, rd_attribute(ops.items[i], "layout"));
  }
  return true;
}

/* Whether every annotation that says how the value is made says the same. */
static bool is_undisputed(rd_ir *ir, MlirOperation annotation) {
  rd_ops users = rd_users(ir, rd_operand(annotation, 0));
  for (int i = 0; i < users.count; i++)
    if (annotates_producer(users.items[i]) &&
        !mlirAttributeEqual(rd_attribute(users.items[i], "layout"),
                            rd_attribute(annotation, "layout")))
      return false;
  return true;
}

bool rd_settle_producers(rd_ir *ir, MlirOperation module) {
  rd_map seen = {.arena = ir->arena};
  rd_ops ops = rd_nested_ops(ir, module);
  for (int i = 0; i < ops.count; i++) {
    MlirOperation op = ops.items[i];
    mlirOperationRemoveDiscardableAttributeByName(op, rd_ref(PIN));
    if (!annotates_producer(op))
      continue;
    MlirValue value = rd_operand(op, 0);
    if (!has_own_producer(value) || rd_map_get(&seen, value.ptr) || !is_undisputed(ir, op))
      mlirOperationRemoveAttributeByName(op, rd_ref("producer"));
    rd_map_put(&seen, value.ptr, op.ptr);
  }
  return true;
}

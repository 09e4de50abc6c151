/* Replaces Shardy's ops and attributes by redist annotations. */
#include "import/shardy/shardy.h"

#include <string.h>

#include "import/shardy/annotation.h"
#include "import/shardy/manual.h"

/* Ops whose result is their operand, and the attribute that says how it is sharded. */
static const struct {
  const char *name, *sharding;
  bool optional;
} identities[] = {
    {"sdy.sharding_constraint", "sharding", false},
    {"sdy.reshard", "sharding", false},
    {"sdy.data_flow_edge", "sharding", true},
    {"sdy.func_data_flow_edge", "sharding", true},
    {"sdy.propagation_barrier", "sharding", true},
    {"sdy.all_gather", "out_sharding", false},
    {"sdy.all_slice", "out_sharding", false},
    {"sdy.all_to_all", "out_sharding", false},
    {"sdy.all_reduce", "out_sharding", false},
    {"sdy.reduce_scatter", "out_sharding", false},
    {"sdy.collective_permute", "out_sharding", false},
    {"sdy.sharded_to_unreduced", "out_sharding", false},
    {"sdy.replicated_to_unreduced", "out_sharding", false},
};

static const char *const annotation_keys[] = {"layout", "open", "priorities", "replicated"};

/* Makes every use of the value see it in the annotation's layout. */
static void annotate_uses(rd_ir *ir, MlirValue value, rd_attributes annotation) {
  if (annotation.count == 0)
    return;
  MlirOperation producer = rd_producer(value);
  rd_builder at = mlirOperationIsNull(producer)
                      ? rd_before(ir, mlirBlockGetFirstOperation(mlirBlockArgumentGetOwner(value)))
                      : rd_after(ir, producer);
  MlirValue annotated = rd_sdy_build_annotation(&at, value, annotation);
  mlirValueReplaceAllUsesOfWith(value, annotated);
  mlirOperationSetOperand(rd_producer(annotated), 0, value);
}

/* The public function of which the value is an argument, or null. */
static MlirOperation public_owner(MlirValue value) {
  if (!mlirValueIsABlockArgument(value))
    return (MlirOperation){NULL};
  MlirOperation owner = mlirBlockGetParentOperation(mlirBlockArgumentGetOwner(value));
  return rd_op_is(owner, "func.func") && rd_function_is_public(owner) ? owner
                                                                      : (MlirOperation){NULL};
}

static const char *port_key(rd_ir *ir, const char *key) {
  return rd_format(ir->arena, "redist.%s", key);
}

static void annotate_port(rd_ir *ir, MlirOperation function, rd_port port, int index,
                          rd_attributes annotation) {
  for (int i = 0; i < annotation.count; i++)
    rd_set_port_attribute(ir, function, port, index, port_key(ir, annotation.items[i].name),
                          annotation.items[i].value);
}

/* The annotation that a value already has, as an argument or as the result of a constraint. */
static rd_attributes annotation_of(rd_ir *ir, MlirValue value) {
  rd_attributes annotation = {0};
  MlirOperation function = public_owner(value), producer = rd_producer(value);
  for (size_t i = 0; i < RD_COUNT(annotation_keys); i++) {
    rd_named named = {annotation_keys[i], {NULL}};
    if (!mlirOperationIsNull(function))
      named.value =
          rd_port_attribute(function, RD_ARGUMENT, (int)mlirBlockArgumentGetArgNumber(value),
                            port_key(ir, named.name));
    else if (rd_op_is(producer, "redist.annotate"))
      named.value = rd_attribute(producer, named.name);
    if (!mlirAttributeIsNull(named.value))
      RD_PUSH(ir->arena, &annotation, named);
  }
  return annotation;
}

/* Gives a value that has no annotation of its own this one. */
static void dictate(rd_ir *ir, MlirValue value, rd_attributes annotation) {
  if (annotation_of(ir, value).count > 0)
    return;
  MlirOperation function = public_owner(value);
  if (mlirOperationIsNull(function))
    annotate_uses(ir, value, annotation);
  else
    annotate_port(ir, function, RD_ARGUMENT, (int)mlirBlockArgumentGetArgNumber(value), annotation);
}

/* GSPMD's annotations must not be dropped in silence: the caller would pass the wrong tiles. */
static bool refuse_gspmd(rd_ir *ir, MlirOperation op, MlirAttribute sharding) {
  const char *text = rd_string_of(ir, sharding);
  if (!text || strcmp(text, "{replicated}") == 0)
    return true;
  return rd_op_error(ir, op,
                     "'mhlo.sharding' is not supported: lower with "
                     "jax.config.update('jax_use_shardy_partitioner', True)");
}

static void import_port(rd_sdy *sdy, MlirOperation function, rd_port port, int index,
                        MlirType type) {
  rd_ir *ir = sdy->ir;
  MlirAttribute sharding = rd_port_attribute(function, port, index, "sdy.sharding");
  if (mlirAttributeIsNull(sharding)) {
    refuse_gspmd(ir, function, rd_port_attribute(function, port, index, "mhlo.sharding"));
    return;
  }
  rd_set_port_attribute(ir, function, port, index, "sdy.sharding", (MlirAttribute){NULL});
  const rd_attributes *annotation = rd_sdy_annotations(sdy, function, sharding, RD_TYPES(type));
  MlirBlock body = rd_body(function, 0);
  if (!annotation || mlirBlockIsNull(body))
    return;
  MlirOperation end = mlirBlockGetTerminator(body);
  if (rd_function_is_public(function)) {
    annotate_port(ir, function, port, index, *annotation);
  } else if (port == RD_ARGUMENT) {
    annotate_uses(ir, mlirBlockGetArgument(body, index), *annotation);
  } else if (rd_op_is(end, "func.return")) {
    rd_builder at = rd_before(ir, end);
    mlirOperationSetOperand(end, index,
                            rd_sdy_build_annotation(&at, rd_operand(end, index), *annotation));
  }
}

static void import_ports(rd_sdy *sdy, MlirOperation function) {
  MlirType type = rd_function_type(function);
  for (int i = 0; i < mlirFunctionTypeGetNumInputs(type); i++)
    import_port(sdy, function, RD_ARGUMENT, i, mlirFunctionTypeGetInput(type, i));
  for (int i = 0; i < mlirFunctionTypeGetNumResults(type); i++)
    import_port(sdy, function, RD_RESULT, i, mlirFunctionTypeGetResult(type, i));
}

static void annotate_values(rd_sdy *sdy, MlirOperation op, const char *name, rd_values values) {
  MlirAttribute sharding = rd_attribute(op, name);
  if (mlirAttributeIsNull(sharding))
    return;
  mlirOperationRemoveAttributeByName(op, rd_ref(name));
  const rd_attributes *annotations =
      rd_sdy_annotations(sdy, op, sharding, rd_types_of(sdy->ir, values));
  for (int i = 0; annotations && i < values.count; i++)
    annotate_uses(sdy->ir, values.items[i], annotations[i]);
}

static bool have_same_types(rd_values a, rd_values b) {
  bool same = a.count == b.count;
  for (int i = 0; same && i < a.count; i++)
    same = mlirTypeEqual(mlirValueGetType(a.items[i]), mlirValueGetType(b.items[i]));
  return same;
}

static bool is_only_constraint(rd_ir *ir, MlirOperation op) {
  rd_ops users = rd_users(ir, rd_operand(op, 0));
  for (int i = 0; i < users.count; i++)
    if (!mlirOperationEqual(users.items[i], op) &&
        (rd_op_is(users.items[i], "redist.annotate") ||
         rd_op_is(users.items[i], "sdy.sharding_constraint")))
      return false;
  return true;
}

/* In Shardy a lone constraint also fixes its operand's sharding. That shows only where the
 * operand is an argument or the constraint is unused; elsewhere propagation may do better. */
static bool dictates_operand(rd_ir *ir, MlirOperation op) {
  return rd_op_is(op, "sdy.sharding_constraint") &&
         (!rd_is_used(rd_result(op, 0)) || !mlirOperationIsNull(public_owner(rd_operand(op, 0)))) &&
         annotation_of(ir, rd_operand(op, 0)).count == 0 && is_only_constraint(ir, op);
}

static bool import_identity(rd_sdy *sdy, MlirOperation op, const char *key, bool optional) {
  rd_ir *ir = sdy->ir;
  rd_values operands = rd_operands(ir, op);
  if (operands.count != 1 || !have_same_types(operands, rd_results(ir, op)) ||
      mlirValueEqual(operands.items[0], rd_result(op, 0)))
    return rd_op_error(ir, op, "'%s' needs one operand and one result of the same type",
                       rd_op_name(ir, op));
  MlirAttribute sharding = rd_attribute(op, key);
  if (mlirAttributeIsNull(sharding)) {
    if (!optional)
      return rd_op_error(ir, op, "'%s' needs the attribute '%s'", rd_op_name(ir, op), key);
    rd_replace(op, operands);
    return true;
  }
  const rd_attributes *annotation =
      rd_sdy_annotations(sdy, op, sharding, rd_types_of(ir, operands));
  if (!annotation)
    return false;
  if (dictates_operand(ir, op))
    dictate(ir, operands.items[0], *annotation);
  rd_builder at = rd_before(ir, op);
  rd_replace(op, RD_VALUES(rd_sdy_build_annotation(&at, rd_operand(op, 0), *annotation)));
  return true;
}

static bool inline_computation(rd_sdy *sdy, MlirOperation op) {
  rd_ir *ir = sdy->ir;
  MlirBlock body = mlirOperationGetNumRegions(op) == 1 ? rd_body(op, 0) : (MlirBlock){NULL};
  rd_ops ops = mlirBlockIsNull(body) ? (rd_ops){0} : rd_block_ops(ir, body);
  MlirOperation end = ops.count > 0 ? ops.items[ops.count - 1] : (MlirOperation){NULL};
  if (!rd_op_is(end, "sdy.return") || !have_same_types(rd_operands(ir, end), rd_results(ir, op)) ||
      !have_same_types(rd_arguments(ir, body), rd_operands(ir, op)))
    return rd_op_error(ir, op, "the body of 'sdy.named_computation' does not match its type");
  annotate_values(sdy, op, "in_shardings", rd_arguments(ir, body));
  annotate_values(sdy, op, "out_shardings", rd_results(ir, op));
  for (int i = 0; i < mlirOperationGetNumOperands(op); i++)
    mlirValueReplaceAllUsesOfWith(mlirBlockGetArgument(body, i), rd_operand(op, i));
  ops = rd_block_ops(ir, body);
  for (int i = 0; i < ops.count - 1; i++)
    mlirOperationMoveBefore(ops.items[i], op);
  rd_replace(op, rd_operands(ir, end));
  return true;
}

static bool import_op(rd_sdy *sdy, MlirOperation op) {
  rd_ir *ir = sdy->ir;
  if (mlirAttributeIsNull(rd_attribute(op, "sdy.sharding")))
    refuse_gspmd(ir, op, rd_attribute(op, "mhlo.sharding"));
  else
    annotate_values(sdy, op, "sdy.sharding", rd_results(ir, op));
  /* The StableHLO front end knows constants, and groups wait for all other annotations. */
  if (!rd_op_in_dialect(op, "sdy") || rd_op_is(op, "sdy.constant") || rd_op_is(op, "sdy.return") ||
      rd_op_is(op, "sdy.sharding_group"))
    return true;
  for (size_t i = 0; i < RD_COUNT(identities); i++)
    if (rd_op_is(op, identities[i].name))
      return import_identity(sdy, op, identities[i].sharding, identities[i].optional);
  if (rd_op_is(op, "sdy.named_computation"))
    return inline_computation(sdy, op);
  if (rd_op_is(op, "sdy.manual_computation"))
    return rd_sdy_import_manual(sdy, op);
  return rd_op_error(ir, op, "unsupported op '%s'", rd_op_name(ir, op));
}

typedef struct {
  MlirType type;
  rd_attributes annotation;
} sharding_group;

static sharding_group *group_of(rd_map *groups, MlirOperation member) {
  int64_t id = rd_integer_of(rd_attribute(member, "group_id"), 0);
  if (!rd_map_get_bytes(groups, &id, sizeof id))
    rd_map_put_bytes(groups, &id, sizeof id, RD_NEW(groups->arena, sharding_group, 1));
  return rd_map_get_bytes(groups, &id, sizeof id);
}

/* The members of a sharding group take the annotation of the first one that has any. */
static void import_groups(rd_ir *ir, MlirOperation module) {
  rd_map groups = {.arena = ir->arena};
  rd_ops ops = rd_nested_ops(ir, module), members = {0};
  for (int i = 0; i < ops.count; i++) {
    MlirOperation op = ops.items[i];
    if (!rd_op_is(op, "sdy.sharding_group"))
      continue;
    if (mlirOperationGetNumOperands(op) != 1 || mlirOperationGetNumResults(op) != 0) {
      rd_op_error(ir, op, "'sdy.sharding_group' needs one operand and has no results");
      continue;
    }
    RD_PUSH(ir->arena, &members, op);
    sharding_group *group = group_of(&groups, op);
    if (group->annotation.count == 0)
      *group = (sharding_group){mlirValueGetType(rd_operand(op, 0)),
                                annotation_of(ir, rd_operand(op, 0))};
  }
  for (int i = 0; i < members.count; i++) {
    const sharding_group *group = group_of(&groups, members.items[i]);
    MlirValue value = rd_operand(members.items[i], 0);
    if (rd_is_tensor(value) &&
        mlirTypeEqual(group->type, rd_tensor_type(rd_shape(ir, mlirValueGetType(value)),
                                                  rd_element_type(group->type))))
      dictate(ir, value, group->annotation);
    mlirOperationDestroy(members.items[i]);
  }
}

bool rd_import_shardy(rd_ir *ir, MlirOperation module) {
  int errors_before = ir->error_count;
  rd_sdy sdy = {.ir = ir, .meshes = {.arena = ir->arena}};
  if (!rd_sdy_take_meshes(&sdy, module))
    return false;
  rd_ops functions = rd_functions(ir, module);
  for (int i = 0; i < functions.count; i++)
    import_ports(&sdy, functions.items[i]);
  rd_ops ops = rd_nested_ops(ir, module);
  for (int i = 0; i < ops.count; i++)
    import_op(&sdy, ops.items[i]);
  import_groups(ir, module);
  return ir->error_count == errors_before;
}

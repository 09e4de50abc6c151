/* A rule goes into the module's attribute redist.rules, where the import finds it. So it belongs to
 * one pipeline, and the library needs no table of its own. */
#include "passes/rules.h"

#include <stdlib.h>
#include <string.h>

#include "dialect/dialect.h"
#include "ir/build.h"
#include "redist/passes.h"

static const rd_shim_option options[] = {
    {"op", "", "The name of an op, of an external function or of a custom call's target"},
    {"rule", "", "How it splits, such as \"ij, jk -> ik\""},
    {0}};

/* The state is the name, and after its end the rule. */
static redist_status configure(const void *data, const char *const *values, void **state,
                               redist_error *error) {
  (void)data;
  if (!*values[0] || !*values[1])
    return rd_fail(error, REDIST_INVALID, "redist-rule needs the options 'op' and 'rule'");
  size_t name_bytes = strlen(values[0]) + 1, rule_bytes = strlen(values[1]) + 1;
  char *both = *state = malloc(name_bytes + rule_bytes);
  if (!both)
    return rd_fail(error, REDIST_NO_MEMORY, "out of memory");
  memcpy(both, values[0], name_bytes);
  memcpy(both + name_bytes, values[1], rule_bytes);
  return REDIST_OK;
}

static bool initialize(MlirContext context) {
  (void)context;
  return true;
}

static bool add_rule(rd_ir *ir, MlirOperation module, void *state) {
  const char *name = state;
  MlirAttribute old = rd_attribute(module, "redist.rules");
  if (!rd_op_is(module, "builtin.module") ||
      !(mlirAttributeIsNull(old) || mlirAttributeIsADictionary(old)))
    return rd_op_error(ir, module, "redist-rule needs a module whose redist.rules is a dictionary");
  if (rd_is_per_rank(module)) /* Its calls have been split already. */
    return true;
  RD_VECTOR(MlirNamedAttribute) rules = {0};
  RD_PUSH(ir->arena, &rules,
          mlirNamedAttributeGet(mlirIdentifierGet(ir->context, rd_ref(name)),
                                rd_string_attribute(ir, name + strlen(name) + 1)));
  for (intptr_t i = 0; !mlirAttributeIsNull(old) && i < mlirDictionaryAttrGetNumElements(old); i++)
    if (!rd_ref_is(mlirIdentifierStr(mlirDictionaryAttrGetElement(old, i).name), name))
      RD_PUSH(ir->arena, &rules, mlirDictionaryAttrGetElement(old, i));
  rd_set_attribute(module, "redist.rules",
                   mlirDictionaryAttrGet(ir->context, rules.count, rules.items));
  return true;
}

static bool run(MlirOperation module, void *state) {
  return rd_ir_run(module, add_rule, state);
}

const rd_shim_pass rd_rule_pass = {.name = "redist-rule",
                                   .summary = "Say how the ops of one name split",
                                   .options = options,
                                   .data = options,
                                   .configure = configure,
                                   .release = free,
                                   .initialize = initialize,
                                   .run = run};

static redist_status add_pass(redist_arena *arena, MlirOpPassManager manager, const char *name,
                              const char *rule, redist_error *error) {
  if (strchr(name, '"') || strchr(rule, '"'))
    return rd_fail(error, REDIST_INVALID, "neither a name nor a rule may hold a double quote");
  return rd_shim_add_pass(manager, &rd_rule_pass,
                          rd_format(arena, "op=\"%s\" rule=\"%s\"", name, rule), error);
}

static redist_status add_guarded(redist_arena *arena, MlirOpPassManager manager, const char *name,
                                 const char *rule, redist_error *error) {
  RD_RETURN_GUARDED(arena, error, add_pass(arena, manager, name, rule, error));
}

redist_status redist_passes_add_rule(MlirOpPassManager manager, const char *name, const char *rule,
                                     redist_error *error) {
  redist_arena *arena = redist_arena_create();
  redist_status status = arena ? add_guarded(arena, manager, name, rule, error)
                               : rd_fail(error, REDIST_NO_MEMORY, "out of memory");
  redist_arena_destroy(arena);
  return status;
}

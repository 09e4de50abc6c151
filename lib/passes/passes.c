/* Puts the table's passes in an MlirPassManager. */
#include "redist/passes.h"

#include <string.h>

#include "dialect/crops.h"
#include "dialect/dialect.h"
#include "dialect/host_code.h"
#include "dialect/stored.h"
#include "passes/rules.h"
#include "passes/table.h"

/* Never changed once made, so a pass and its clones share one. It lives in its own arena. */
typedef struct {
  redist_arena *arena;
  const rd_pass *pass;
  rd_pass_options options;
} instance;

static const rd_pass *find_pass(const rd_pass *table, const char *name) {
  while (table->name && strcmp(table->name, name) != 0)
    table++;
  return table->name ? table : NULL;
}

static redist_status create_instance(redist_arena *arena, const rd_pass *pass,
                                     const char *const *values, void **state, redist_error *error) {
  instance *self = *state = RD_NEW(arena, instance, 1);
  *self = (instance){.arena = arena, .pass = pass};
  RD_TRY(rd_pass_options_read(arena, pass->takes_options, values, &self->options, error));
  self->options.pass = pass->name;
  return REDIST_OK;
}

static redist_status create_guarded(redist_arena *arena, const rd_pass *pass,
                                    const char *const *values, void **state, redist_error *error) {
  RD_RETURN_GUARDED(arena, error, create_instance(arena, pass, values, state, error));
}

static redist_status configure(const void *pass, const char *const *values, void **state,
                               redist_error *error) {
  redist_arena *arena = redist_arena_create();
  redist_status status = arena ? create_guarded(arena, pass, values, state, error)
                               : rd_fail(error, REDIST_NO_MEMORY, "out of memory");
  if (status != REDIST_OK)
    redist_arena_destroy(arena);
  return status;
}

static void release(void *state) {
  redist_arena_destroy(((instance *)state)->arena);
}

/* Loading a dialect frees the names of its unregistered ops, so where there may be such ops,
 * loading waits until `run` has looked for them. */
static bool initialize(MlirContext context) {
  return mlirContextGetAllowUnregisteredDialects(context) || rd_dialect_load(context);
}

static bool load_dialect_for(rd_ir *ir, MlirOperation module) {
  if (!mlirContextIsRegisteredOperation(ir->context, rd_ref("redist.annotate"))) {
    rd_ops ops = rd_nested_ops(ir, module);
    for (int i = 0; i < ops.count; i++)
      if (rd_op_in_dialect(ops.items[i], "redist"))
        return rd_op_error(ir, ops.items[i],
                           "the redist dialect was not loaded when this op was parsed; use "
                           "--load-dialect-plugin, or call redist_dialect_load first");
  }
  return rd_dialect_load(ir->context);
}

static bool run_on_module(rd_ir *ir, MlirOperation module, void *data) {
  const instance *self = data;
  if (!rd_op_is(module, "builtin.module"))
    return rd_op_error(ir, module, "%s runs on a builtin.module, not on '%s'", self->pass->name,
                       rd_op_name(ir, module));
  if (!load_dialect_for(ir, module) || !rd_open_stored(ir, module) || !rd_fold_crops(ir, module))
    return false;
  if (find_pass(rd_lowering_passes, self->pass->name))
    return self->pass->run(ir, module, &self->options);
  rd_host_code host = rd_set_host_code_aside(ir, module);
  bool done = self->pass->run(ir, module, &self->options);
  if (done)
    rd_restore_crops(ir, module);
  return rd_put_host_code_back(ir, module, &host) && done;
}

static bool run(MlirOperation module, void *state) {
  return rd_ir_run(module, run_on_module, state);
}

static rd_shim_pass describe(const rd_pass *pass) {
  return (rd_shim_pass){pass->name,
                        pass->summary,
                        rd_options_in(pass->takes_options),
                        pass,
                        configure,
                        release,
                        initialize,
                        run};
}

static redist_status add(MlirOpPassManager manager, const rd_pass *pass, const char *options,
                         redist_error *error) {
  rd_shim_pass described = describe(pass);
  return rd_shim_add_pass(manager, &described, pass->takes_options ? options : "", error);
}

redist_status redist_passes_add(MlirOpPassManager manager, const char *name, const char *options,
                                redist_error *error) {
  const rd_pass *pass = find_pass(rd_passes, name);
  pass = pass ? pass : find_pass(rd_lowering_passes, name);
  if (!pass)
    return rd_fail(error, REDIST_INVALID, "there is no pass '%s'", name);
  options = options ? options : "";
  if (*options && !pass->takes_options)
    return rd_fail(error, REDIST_INVALID, "this pass takes no options, but got '%s'", options);
  if (pass->run)
    return add(manager, pass, options, error);

  /* So that a bad option adds no stage at all. */
  RD_TRY(add((MlirOpPassManager){NULL}, pass, options, error));
  for (const rd_pass *stage = rd_passes; stage->name; stage++)
    if (stage->in_pipeline)
      RD_TRY(add(manager, stage, options, error));
  return REDIST_OK;
}

static void register_passes(const rd_pass *table) {
  for (const rd_pass *pass = table; pass->name; pass++) {
    rd_shim_pass described = describe(pass);
    if (pass->run)
      rd_shim_register_pass(&described);
    else
      rd_shim_register_pipeline(&described, redist_passes_add);
    rd_shim_offer_to_print_flags(pass->name);
  }
}

void redist_passes_register(void) {
  register_passes(rd_passes);
  register_passes(rd_lowering_passes);
  rd_shim_register_pass(&rd_rule_pass);
}

void redist_dialects_register(MlirDialectRegistry registry) {
  rd_dialects_register(registry);
}

redist_status redist_dialect_load(MlirContext context, redist_error *error) {
  if (rd_dialect_load(context))
    return REDIST_OK;
  return rd_fail(error, REDIST_INTERNAL, "the redist dialect did not load");
}

/* Puts the table's passes in an MlirPassManager. */
#include "redist/passes.h"

#include <mlir-c/Diagnostics.h>
#include <stdatomic.h>
#include <string.h>

#include "dialect/dialect.h"
#include "dialect/host_code.h"
#include "passes/table.h"
#include "shim/registry.h"

/* Never changed once made, so a pass and its clones share one. It lives in its own arena. */
typedef struct {
  redist_arena *arena;
  atomic_int users;
  const rd_pass *pass;
  rd_pass_options options;
  const char *spelling; /* With the options, so that a printed pipeline can be parsed again. */
} instance;

static void *share(void *data) {
  atomic_fetch_add(&((instance *)data)->users, 1);
  return data;
}

static void release(void *data) {
  instance *self = data;
  if (atomic_fetch_sub(&self->users, 1) == 1)
    redist_arena_destroy(self->arena);
}

static void construct(void *data) {
  (void)data;
}

/* Loading a dialect frees the names of its unregistered ops, so where there may be such ops,
 * loading waits until `run` has looked for them. */
static MlirLogicalResult initialize(MlirContext context, void *data) {
  (void)data;
  bool ready = mlirContextGetAllowUnregisteredDialects(context) || rd_dialect_load(context);
  return ready ? mlirLogicalResultSuccess() : mlirLogicalResultFailure();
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
  if (!load_dialect_for(ir, module))
    return false;
  rd_host_code host = rd_set_host_code_aside(ir, module);
  bool done = self->pass->run(ir, module, &self->options);
  return rd_put_host_code_back(ir, module, &host) && done;
}

static void run(MlirOperation module, MlirExternalPass pass, void *data) {
  if (!rd_ir_run(module, run_on_module, data))
    mlirExternalPassSignalFailure(pass);
}

static redist_status create_instance(redist_arena *arena, const rd_pass *pass, const char *options,
                                     instance **created, redist_error *error) {
  instance *self = *created = RD_NEW(arena, instance, 1);
  self->arena = arena;
  self->pass = pass;
  atomic_init(&self->users, 1);
  self->spelling = *options ? rd_format(arena, "%s{%s}", pass->name, options) : pass->name;
  return rd_pass_options_parse(arena, options, &self->options, error);
}

static redist_status create_guarded(redist_arena *arena, const rd_pass *pass, const char *options,
                                    instance **created, redist_error *error) {
  RD_RETURN_GUARDED(arena, error, create_instance(arena, pass, options, created, error));
}

static redist_status create_pass(const rd_pass *pass, const char *options, MlirPass *created,
                                 redist_error *error) {
  redist_arena *arena = redist_arena_create();
  if (!arena)
    return rd_fail(error, REDIST_NO_MEMORY, "out of memory");
  instance *self;
  redist_status status = create_guarded(arena, pass, options, &self, error);
  if (status != REDIST_OK) {
    redist_arena_destroy(arena);
    return status;
  }
  MlirExternalPassCallbacks callbacks = {construct, release, initialize, share, run};
  *created =
      mlirCreateExternalPass(mlirTypeIDCreate(pass), rd_ref(pass->name), rd_ref(self->spelling),
                             rd_ref(pass->summary), rd_ref(""), 0, NULL, callbacks, self);
  return REDIST_OK;
}

static redist_status add(MlirOpPassManager manager, const rd_pass *pass, const char *options,
                         redist_error *error) {
  MlirPass created = {NULL};
  RD_TRY(create_pass(pass, pass->takes_options ? options : "", &created, error));
  mlirOpPassManagerAddOwnedPass(manager, created);
  return REDIST_OK;
}

static redist_status check_options(const char *text, redist_error *error) {
  redist_arena *arena = redist_arena_create();
  if (!arena)
    return rd_fail(error, REDIST_NO_MEMORY, "out of memory");
  instance *unused;
  redist_status status = create_guarded(arena, rd_passes, text, &unused, error);
  redist_arena_destroy(arena);
  return status;
}

redist_status redist_passes_add(MlirOpPassManager manager, const char *name, const char *options,
                                redist_error *error) {
  const rd_pass *pass = rd_passes;
  while (pass->name && strcmp(pass->name, name) != 0)
    pass++;
  if (!pass->name)
    return rd_fail(error, REDIST_INVALID, "there is no pass '%s'", name);
  options = options ? options : "";
  if (*options && !pass->takes_options)
    return rd_fail(error, REDIST_INVALID, "this pass takes no options, but got '%s'", options);
  if (pass->run)
    return add(manager, pass, options, error);

  RD_TRY(check_options(options, error)); /* So that a bad option adds no stage at all. */
  for (const rd_pass *stage = rd_passes; stage->name; stage++)
    if (stage->in_pipeline)
      RD_TRY(add(manager, stage, options, error));
  return REDIST_OK;
}

void redist_passes_register(void) {
  for (const rd_pass *pass = rd_passes; pass->name; pass++)
    rd_shim_register_pass(pass->name, pass->summary, redist_passes_add);
}

redist_status redist_dialect_load(MlirContext context, redist_error *error) {
  if (rd_dialect_load(context))
    return REDIST_OK;
  return rd_fail(error, REDIST_INTERNAL, "the redist dialect did not load");
}

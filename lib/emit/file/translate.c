/* The public entry: a module in the per-rank form, scheduled or not, in; three texts out. */
#include "redist/translate.h"

#include <string.h>

#include "dialect/crops.h"
#include "dialect/dialect.h"
#include "dialect/host_code.h"
#include "dialect/stored.h"
#include "dialect/verify.h"
#include "emit/file/body.h"
#include "emit/file/files.h"
#include "emit/file/interface.h"
#include "emit/file/main.h"
#include "emit/file/prefixes.h"
#include "emit/file/report.h"
#include "emit/ops/table.h"
#include "schedule/schedule.h"

struct redist_translator {
  redist_arena *arena;
  const char *prefix, *file_name;
  bool main, links_runtime, checks_signatures;
};

static redist_status create(redist_arena *arena, redist_translator **translator) {
  *translator = RD_NEW(arena, redist_translator, 1);
  **translator = (redist_translator){.arena = arena, .prefix = "", .file_name = "program.c"};
  return REDIST_OK;
}

redist_status redist_translator_create(redist_arena *arena, redist_translator **translator,
                                       redist_error *error) {
  RD_RETURN_GUARDED(arena, error, create(arena, translator));
}

static redist_status set_switch(bool *setting, const char *name, const char *value, const char *off,
                                const char *on, redist_error *error) {
  if (strcmp(value, off) != 0 && strcmp(value, on) != 0)
    return rd_fail(error, REDIST_INVALID, "%s is %s or %s, not '%s'", name, on, off, value);
  *setting = strcmp(value, on) == 0;
  return REDIST_OK;
}

static redist_status set(redist_translator *translator, const char *name, const char *value,
                         redist_error *error) {
  const char *copy = rd_string(translator->arena, value, strlen(value));
  if (strcmp(name, "prefix") == 0)
    translator->prefix = copy;
  else if (strcmp(name, "file-name") == 0)
    translator->file_name = copy;
  else if (strcmp(name, "main") == 0)
    return set_switch(&translator->main, name, value, "false", "true", error);
  else if (strcmp(name, "check") == 0)
    return set_switch(&translator->checks_signatures, name, value, "false", "true", error);
  else if (strcmp(name, "runtime") == 0)
    return set_switch(&translator->links_runtime, name, value, "embed", "link", error);
  else
    return rd_fail(error, REDIST_INVALID,
                   "unknown option '%s': expected prefix, file-name, main, check or runtime", name);
  return REDIST_OK;
}

redist_status redist_translator_set(redist_translator *translator, const char *name,
                                    const char *value, redist_error *error) {
  RD_RETURN_GUARDED(translator->arena, error, set(translator, name, value, error));
}

typedef struct {
  const redist_translator *translator;
  const redist_translation **translation;
  redist_error *error;
  redist_status status; /* Of handing over the texts. */
} request;

static redist_status keep_texts(redist_arena *arena, redist_translation texts,
                                const redist_translation **kept) {
  texts.source = rd_string(arena, texts.source, strlen(texts.source));
  texts.header = rd_string(arena, texts.header, strlen(texts.header));
  texts.report = rd_string(arena, texts.report, strlen(texts.report));
  *kept = RD_COPY(arena, redist_translation, &texts, 1);
  return REDIST_OK;
}

static redist_status hand_over(const request *asked, redist_translation texts) {
  redist_arena *arena = asked->translator->arena;
  RD_RETURN_GUARDED(arena, asked->error, keep_texts(arena, texts, asked->translation));
}

static rd_module start_module(rd_ir *ir, MlirOperation op) {
  redist_arena *arena = ir->arena;
  return (rd_module){.ir = ir,
                     .arena = arena,
                     .op = op,
                     .emit_op = rd_emit_by_table,
                     .names = {.arena = arena},
                     .type_names = {.arena = arena},
                     .element_tables = {.arena = arena},
                     .scalar_functions = {.arena = arena},
                     .refused = {.arena = arena},
                     .types = rd_code_start(arena, 0),
                     .elements = rd_code_start(arena, 0),
                     .program = rd_code_start(arena, 0)};
}

static bool find_functions(rd_module *module) {
  rd_ops functions = rd_functions(module->ir, module->op);
  for (int i = 0; i < functions.count; i++)
    if (rd_function_is_public(functions.items[i]))
      RD_PUSH(module->arena, &module->functions, rd_function_start(module, functions.items[i]));
  return module->functions.count > 0 ||
         rd_op_error(module->ir, module->op, "the input has no public function to translate");
}

static void write_program(rd_module *module) {
  for (int i = 0; i < module->functions.count; i++) {
    rd_function *function = module->functions.items[i];
    rd_blank(&module->program);
    rd_comment(&module->program, "---- @%s ----", rd_quote_text(module->arena, function->symbol));
    rd_define_interface(function, &module->program);
  }
}

static bool translate_bodies(rd_module *module, const char *prefix) {
  rd_require(module, "runtime/program/tile.h");
  rd_name_functions(module, prefix);
  for (int i = 0; i < module->functions.count; i++)
    rd_translate_body(module->functions.items[i]);
  return module->ir->error_count == 0;
}

static bool translate(rd_ir *ir, MlirOperation op, void *data) {
  request *asked = data;
  const redist_translator *settings = asked->translator;
  if (!rd_open_stored(ir, op))
    return false;
  rd_host_code host = rd_set_host_code_aside(ir, op);
  rd_leave_host_code_out(ir, &host);
  rd_module module = start_module(ir, op);
  if (!find_functions(&module))
    return false;
  if (!rd_is_per_rank(op))
    return rd_op_error(ir, module.functions.items[0]->op,
                       "the module has no redist.version, so it is not in the per-rank form: run "
                       "redist-opt --redist-pipeline on it first");
  if (!mlirOperationVerify(op) || !rd_fold_crops(ir, op) || !rd_verify(ir, op) ||
      !rd_schedule_module(ir, op))
    return false;

  if (!translate_bodies(&module, settings->prefix))
    return false;
  module.links_runtime = settings->links_runtime;
  module.checks_signatures = settings->checks_signatures;
  write_program(&module);
  if (settings->main)
    rd_emit_main(&module);
  if (ir->error_count)
    return false;
  redist_translation texts = {.source =
                                  rd_source_text(&module, settings->file_name, settings->main),
                              .header = rd_header_text(&module),
                              .report = rd_report(&module)};
  asked->status = hand_over(asked, texts);
  return true;
}

redist_status redist_translate(const redist_translator *translator, MlirModule module,
                               const redist_translation **translation, redist_error *error) {
  request asked = {.translator = translator, .translation = translation, .error = error};
  /* Scheduling rewrites the IR. */
  MlirOperation copy = mlirOperationClone(mlirModuleGetOperation(module));
  bool translated = rd_ir_run(copy, translate, &asked);
  mlirOperationDestroy(copy);
  return translated ? asked.status
                    : rd_fail(error, REDIST_INVALID, "the module cannot be translated");
}

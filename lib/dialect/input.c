/* Reads an .mlir file, and refuses what would crash or stall MLIR's own reader. */
#include "dialect/input.h"

#include <mlir-c/RegisterEverything.h>
#include <string.h>

#include "dialect/bytecode.h"
#include "dialect/dialect.h"
#include "dialect/nesting.h"
#include "support/files.h"

MlirDialectRegistry rd_input_registry(void) {
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  mlirRegisterAllDialects(registry);
  rd_dialects_register(registry);
  return registry;
}

static bool starts_with(const rd_text *text, const char *prefix) {
  return strncmp(rd_text_string(text), prefix, strlen(prefix)) == 0;
}

static redist_status check_bytecode(redist_arena *arena, MlirDialectRegistry registry,
                                    rd_source source, redist_error *error) {
  const char *fault = rd_bytecode_excess(arena, source.bytes);
  if (!fault && rd_shim_regions_exceed(registry, source, RD_MAX_NESTED_REGIONS))
    fault = rd_format(arena, RD_TOO_MANY_REGIONS, RD_MAX_NESTED_REGIONS);
  return fault ? rd_fail(error, REDIST_LIMIT, "%s: error: %s", source.name, fault) : REDIST_OK;
}

static redist_status check_text(redist_arena *arena, rd_source source, redist_error *error) {
  const char *at, *fault = rd_text_excess(arena, source.bytes, &at);
  if (!fault)
    return REDIST_OK;
  int line = 1, column = 1;
  for (const char *before = source.bytes.data; before < at; before++) {
    line += *before == '\n';
    column = *before == '\n' ? 1 : column + 1;
  }
  return rd_fail(error, REDIST_LIMIT, "%s:%d:%d: error: %s", source.name, line, column, fault);
}

static redist_status read_source(redist_arena *arena, MlirDialectRegistry registry,
                                 const char *path, rd_source *source, redist_error *error) {
  const char *name = strcmp(path, "-") == 0 ? "<stdin>" : rd_format(arena, "%s", path);
  rd_text text = {.arena = arena};
  redist_error fault;
  if (rd_file_read(path, &text, &fault) != REDIST_OK)
    return rd_fail(error, fault.status, "%s: error: %s", name, fault.message);
  if (starts_with(&text, "\xFF\xFE") || starts_with(&text, "\xFE\xFF"))
    return rd_fail(error, REDIST_INVALID, "%s:1:1: error: the file is UTF-16; save it as UTF-8",
                   name);
  size_t mark = starts_with(&text, "\xEF\xBB\xBF") ? 3 : 0;
  *source = (rd_source){name, {rd_text_string(&text) + mark, text.length - mark}};
  return starts_with(&text, "ML\xEFR") ? check_bytecode(arena, registry, *source, error)
                                       : check_text(arena, *source, error);
}

redist_status rd_input_read(redist_arena *arena, MlirDialectRegistry registry, const char *path,
                            rd_source *source, redist_error *error) {
  RD_RETURN_GUARDED(arena, error, read_source(arena, registry, path, source, error));
}

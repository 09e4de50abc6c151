/* Naming a module's functions in C. */
#include "emit/file/prefixes.h"

#include <string.h>

#include "emit/text/names.h"

static bool take_prefix(rd_module *module, rd_function *function, const char *prefix) {
  function->prefix = rd_take_prefix(&module->names, prefix) ? prefix : NULL;
  return function->prefix != NULL;
}

void rd_name_functions(rd_module *module, const char *before) {
  redist_arena *arena = module->arena;
  /* Names that need no change go first, so that another function cannot take one. */
  for (int i = 0; i < module->functions.count; i++) {
    rd_function *function = module->functions.items[i];
    const char *wanted = rd_format(arena, "%s%s", before, function->symbol);
    if (strcmp(rd_safe_prefix(arena, wanted), wanted) == 0)
      take_prefix(module, function, wanted);
  }
  rd_map tried = {.arena = arena};
  for (int i = 0; i < module->functions.count; i++) {
    rd_function *function = module->functions.items[i];
    if (function->prefix)
      continue;
    const char *safe = rd_safe_prefix(arena, rd_format(arena, "%s%s", before, function->symbol));
    while (!take_prefix(module, function, rd_take_name(&tried, safe)))
      continue;
    rd_op_warning(module->ir, function->op, "in C, the function '%s' is called %s",
                  rd_quote_text(arena, function->symbol), function->prefix);
  }
}

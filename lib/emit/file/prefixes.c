/* Naming a module's functions in C. */
#include "emit/file/prefixes.h"

#include <string.h>

#include "emit/text/names.h"

const char **rd_function_prefixes(rd_ir *ir, rd_ops functions, const char *before, rd_map *taken) {
  redist_arena *arena = ir->arena;
  const char **symbols = RD_NEW(arena, const char *, functions.count);
  const char **prefixes = RD_NEW(arena, const char *, functions.count);
  /* Names that need no change go first, so that another function cannot take one. */
  for (int i = 0; i < functions.count; i++) {
    symbols[i] = rd_string_of(ir, rd_attribute(functions.items[i], "sym_name"));
    const char *wanted = rd_format(arena, "%s%s", before, symbols[i]);
    if (strcmp(rd_safe_prefix(arena, wanted), wanted) == 0 && rd_take_prefix(taken, wanted))
      prefixes[i] = wanted;
  }
  rd_map tried = {.arena = arena};
  for (int i = 0; i < functions.count; i++) {
    if (prefixes[i])
      continue;
    const char *safe = rd_safe_prefix(arena, rd_format(arena, "%s%s", before, symbols[i]));
    do
      prefixes[i] = rd_take_name(&tried, safe);
    while (!rd_take_prefix(taken, prefixes[i]));
    rd_op_warning(ir, functions.items[i], "in C, the function '%s' is called %s",
                  rd_quote_text(arena, symbols[i]), prefixes[i]);
  }
  return prefixes;
}

void rd_name_functions(rd_module *module, const char *before) {
  rd_ops functions = {0};
  for (int i = 0; i < module->functions.count; i++)
    RD_PUSH(module->arena, &functions, module->functions.items[i]->op);
  const char **prefixes = rd_function_prefixes(module->ir, functions, before, &module->names);
  for (int i = 0; i < functions.count; i++)
    module->functions.items[i]->prefix = prefixes[i];
}

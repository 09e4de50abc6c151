/* Naming a module's functions in C. */
#ifndef RD_EMIT_PREFIXES_H
#define RD_EMIT_PREFIXES_H

#include "emit/state/function.h"

/* Each function's prefix, with a warning where that cannot be `before` and its symbol. Adds the
 * names that they stand for to `taken`. */
const char **rd_function_prefixes(rd_ir *ir, rd_ops functions, const char *before, rd_map *taken);
/* Sets the prefix of each of the module's functions in that way. */
void rd_name_functions(rd_module *module, const char *before);

#endif

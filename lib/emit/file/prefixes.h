/* Naming a module's functions in C. */
#ifndef RD_EMIT_PREFIXES_H
#define RD_EMIT_PREFIXES_H

#include "emit/state/function.h"

/* Sets each function's prefix, with a warning where that cannot be `before` and its symbol. */
void rd_name_functions(rd_module *module, const char *before);

#endif

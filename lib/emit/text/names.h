/* Turning names from the input into C identifiers that are safe and distinct. */
#ifndef RD_EMIT_NAMES_H
#define RD_EMIT_NAMES_H

#include "emit/function.h"

/* A valid identifier that C, C++ and the usual headers leave free for a struct or a member. */
const char *rd_identifier(redist_arena *arena, const char *name);
/* Takes `wanted`, or that with a number if `taken` has it. */
const char *rd_take_name(rd_map *taken, const char *wanted);
/* Sets each function's prefix, with a warning where that cannot be `before` and its symbol. */
void rd_name_functions(rd_module *module, const char *before);

#endif

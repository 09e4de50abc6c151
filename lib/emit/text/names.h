/* Turning names from the input into C identifiers that are safe and distinct. */
#ifndef RD_EMIT_NAMES_H
#define RD_EMIT_NAMES_H

#include "support/map.h"
#include "support/text.h"

/* A valid identifier that C, C++ and the usual headers leave free for a struct or a member. */
const char *rd_identifier(redist_arena *arena, const char *name);
/* Takes `wanted`, or that with a number if `taken` has it. */
const char *rd_take_name(rd_map *taken, const char *wanted);
/* A start for a function's names that no library's clash with. */
const char *rd_safe_prefix(redist_arena *arena, const char *wanted);
/* Takes every name that a function with that prefix defines, or none. */
bool rd_take_prefix(rd_map *taken, const char *prefix);

#endif

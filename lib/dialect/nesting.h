/* The limit on nesting. MLIR's parser and most passes recurse, so deep input would crash them. */
#ifndef RD_DIALECT_NESTING_H
#define RD_DIALECT_NESTING_H

#include "ir/ir.h"

enum { RD_MAX_NESTED_BRACKETS = 512, RD_MAX_OPERATORS = 512, RD_MAX_NESTED_REGIONS = 128 };

#define RD_TOO_MANY_REGIONS "regions nest more than %d deep, which is the limit"
#define RD_TOO_LONG_AN_ALIAS                                                                       \
  "an attribute or a type stands for more than %d MiB of text, which is the limit"

/* Which limit the terminated text exceeds, and where; or NULL. */
const char *rd_text_excess(redist_arena *arena, MlirStringRef text, const char **at);
/* Reports a located error and gives false past the limit. */
bool rd_check_op_nesting(rd_ir *ir, MlirOperation module);

#endif

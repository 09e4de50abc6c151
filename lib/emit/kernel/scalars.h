/* Translating scalar ops. */
#ifndef RD_EMIT_SCALARS_H
#define RD_EMIT_SCALARS_H

#include "emit/kernel/scope.h"

/* False if scalar_rules.h has nothing for the op. */
bool rd_emit_by_rule(rd_scope *scope, MlirOperation op);
/* A pattern of scalar_rules.h on these operands, before any wrapping or rounding. */
const char *rd_expand(rd_scope *scope, const char *pattern, rd_values operands);
/* `expression` wrapped or rounded to the type. */
const char *rd_convert(rd_module *module, const redist_element *element, const char *expression);

/* These work on any element. */
void rd_emit_select(rd_scope *scope, MlirOperation op);
void rd_emit_bitcast(rd_scope *scope, MlirOperation op);
void rd_emit_combine(rd_scope *scope, MlirOperation op);

/* The name of a static C function for the private function that the op's attribute names. It
 * takes values and gives one value. */
const char *rd_scalar_function(rd_function *function, MlirOperation op, const char *attribute);
/* The same for a symbol. `role` goes into the name. */
const char *rd_scalar_function_named(rd_function *function, MlirOperation op, MlirAttribute symbol,
                                     const char *role);

#endif

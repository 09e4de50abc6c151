/* Elements in C: their types, their descriptions for the runtime, and their values. */
#ifndef RD_EMIT_TYPES_H
#define RD_EMIT_TYPES_H

#include "emit/text/module.h"

/* The type of an element in memory. */
const char *rd_memory_type(rd_module *module, const redist_element *element);
/* The type of a variable that holds one. It differs for f16 and bf16, which are floats. */
const char *rd_value_type(rd_module *module, const redist_element *element);
/* The name of a static redist_element. */
const char *rd_element_table(rd_module *module, const redist_element *element);

/* Whether generated code can do arithmetic on it, and not only move it. */
bool rd_is_computable(const redist_element *element);
/* f16 or bf16. */
bool rd_is_half(const redist_element *element);

/* The value in the memory cell `cell`, and what to assign to a cell for `value`. */
const char *rd_from_memory(rd_module *module, const redist_element *element, const char *cell);
const char *rd_to_memory(rd_module *module, const redist_element *element, const char *value);

#endif

/* The state of one translation: what all the functions of a module share. */
#include "emit/text/module.h"

#include <string.h>

#include "emit/text/names.h"
#include "schedule/form/ops.h"

static const char scalar_parts[] = "kernels/scalar";

void rd_require(rd_module *module, const char *header) {
  rd_push_once(module->arena, &module->parts, header);
  if (strncmp(header, scalar_parts, strlen(scalar_parts)) == 0)
    rd_push_once(module->arena, &module->libraries, "-lm");
}

const char *rd_new_name(rd_module *module, const char *format, ...) {
  rd_text wanted = {.arena = module->arena};
  va_list values;
  va_start(values, format);
  rd_text_vprintf(&wanted, format, values);
  va_end(values);
  return rd_take_name(&module->names, rd_text_string(&wanted));
}

const char *rd_source_of(rd_module *module, MlirOperation op) {
  return rd_quote_text(module->arena, rd_origin_of(module->ir, op));
}

const redist_element *rd_element_of(rd_module *module, MlirValue value) {
  return rd_element_of_type(module->ir, module->op, mlirValueGetType(value));
}

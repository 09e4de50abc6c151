/* A constant tile becomes a static array. */
#include "emit/ops/ops.h"
#include "emit/text/literals.h"
#include "emit/text/types.h"

enum { VALUES_IN_A_LINE = 64 };

void rd_emit_constant(rd_scope *run, MlirOperation op) {
  rd_function *function = run->function;
  redist_arena *arena = function->arena;
  rd_tile *tile = rd_tile_of(function, rd_result(op, 0));
  MlirAttribute dense = rd_attribute(op, "value");
  const char *name = rd_new_name(run->module, "%s_constant", function->prefix);
  tile->buffer->name = name;
  if (!mlirAttributeIsADenseElements(dense) || tile->element->kind == REDIST_RECORD) {
    rd_op_error(run->module->ir, op, "cannot translate this constant: write it as dense<...>");
    return;
  }
  int64_t count = mlirElementsAttrGetNumElements(dense);
  rd_code *code = &function->kernels;
  rd_blank(code);
  rd_comment(code, "From %s.", rd_source_of(run->module, op));
  const char *type = rd_memory_type(run->module, tile->element);
  if (count == 0) {
    rd_line(code, "static const %s *const %s = NULL;", type, name);
    return;
  }
  rd_open(code, "static const %s %s[] =", type, name);
  for (int64_t first = 0; first < count; first += VALUES_IN_A_LINE) {
    rd_strings values = {0};
    for (int64_t i = first; i < count && i < first + VALUES_IN_A_LINE; i++)
      RD_PUSH(arena, &values, rd_dense_element(arena, tile->element, dense, i));
    rd_line(code, "%s,", rd_join(arena, values, ", "));
  }
  rd_close_with(code, "};");
}

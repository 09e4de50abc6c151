/* The state of a run, its diagnostics, and IR as text. */
#include "ir/ir.h"

#include <string.h>

#include "shim/diagnostics.h"

static redist_status run_body(rd_ir *ir, MlirOperation module,
                              bool (*body)(rd_ir *, MlirOperation, void *), void *data) {
  return body(ir, module, data) && ir->error_count == 0 ? REDIST_OK : REDIST_INVALID;
}

static redist_status run_guarded(rd_ir *ir, MlirOperation module,
                                 bool (*body)(rd_ir *, MlirOperation, void *), void *data) {
  RD_RETURN_GUARDED(ir->arena, NULL, run_body(ir, module, body, data));
}

bool rd_ir_run(MlirOperation module, bool (*body)(rd_ir *, MlirOperation, void *), void *data) {
  redist_arena *arena = redist_arena_create();
  rd_ir ir = {.context = mlirOperationGetContext(module),
              .arena = arena,
              .layouts = {.arena = arena},
              .elements = {.arena = arena}};
  redist_status status = arena ? run_guarded(&ir, module, body, data) : REDIST_NO_MEMORY;
  redist_arena_destroy(arena);
  if (status == REDIST_NO_MEMORY)
    mlirEmitError(mlirOperationGetLocation(module), "out of memory");
  return status == REDIST_OK;
}

static MlirOperation enclosing_function(MlirOperation op) {
  while (!mlirOperationIsNull(op) && !rd_op_is(op, "func.func"))
    op = mlirOperationGetParentOperation(op);
  return op;
}

/* Null if there is none. */
static MlirOperation first_call(rd_ir *ir, MlirOperation function) {
  MlirOperation module = mlirOperationGetParentOperation(function);
  rd_ops ops = mlirOperationIsNull(module) ? (rd_ops){0} : rd_nested_ops(ir, module);
  MlirStringRef name = mlirStringAttrGetValue(rd_attribute(function, "sym_name"));
  for (int i = 0; i < ops.count; i++)
    if (rd_op_is(ops.items[i], "func.call") &&
        mlirStringRefEqual(name,
                           mlirFlatSymbolRefAttrGetValue(rd_attribute(ops.items[i], "callee"))))
      return ops.items[i];
  return (MlirOperation){NULL};
}

/* JAX's helper functions have no lines of their own, so an error in one names a call of it. */
static MlirLocation with_callers(rd_ir *ir, MlirOperation op, int most) {
  MlirLocation location = mlirOperationGetLocation(op);
  MlirOperation function = enclosing_function(op);
  if (most == 0 || mlirLocationIsACallSite(location) || mlirOperationIsNull(function) ||
      rd_function_is_public(function))
    return location;
  MlirOperation call = first_call(ir, function);
  return mlirOperationIsNull(call)
             ? location
             : mlirLocationCallSiteGet(location, with_callers(ir, call, most - 1));
}

RD_PRINTF(4, 0)
static void report(rd_ir *ir, MlirOperation op, MlirDiagnosticSeverity severity, const char *format,
                   va_list values) {
  if (ir->silent)
    return;
  rd_text message = {.arena = ir->arena};
  rd_text_vprintf(&message, format, values);
  enum { MOST_TRACED_ERRORS = 20, MOST_CALLERS = 8 }; /* Each is a search of the module. */
  bool traced = severity == MlirDiagnosticError && ir->error_count < MOST_TRACED_ERRORS;
  rd_shim_emit(with_callers(ir, op, traced ? MOST_CALLERS : 0), severity, rd_text_string(&message));
}

bool rd_op_error(rd_ir *ir, MlirOperation op, const char *format, ...) {
  va_list values;
  va_start(values, format);
  report(ir, op, MlirDiagnosticError, format, values);
  va_end(values);
  ir->error_count++;
  return false;
}

void rd_op_warning(rd_ir *ir, MlirOperation op, const char *format, ...) {
  va_list values;
  va_start(values, format);
  report(ir, op, MlirDiagnosticWarning, format, values);
  va_end(values);
}

void rd_op_remark(rd_ir *ir, MlirOperation op, const char *format, ...) {
  va_list values;
  va_start(values, format);
  report(ir, op, MlirDiagnosticRemark, format, values);
  va_end(values);
}

MlirStringRef rd_ref(const char *string) {
  return mlirStringRefCreate(string, strlen(string));
}

bool rd_ref_is(MlirStringRef ref, const char *string) {
  return ref.length == strlen(string) && (!ref.length || !memcmp(ref.data, string, ref.length));
}

/* Printing runs twice, to measure and to copy, so that no allocation unwinds through MLIR. */
typedef struct {
  char *data;
  size_t length;
} printout;

static void take_printed(MlirStringRef piece, void *data) {
  printout *out = data;
  if (out->data && piece.length)
    memcpy(out->data + out->length, piece.data, piece.length);
  out->length += piece.length;
}

const char *rd_attribute_text(rd_ir *ir, MlirAttribute attribute) {
  printout out = {0};
  mlirAttributePrint(attribute, take_printed, &out);
  out = (printout){.data = RD_NEW(ir->arena, char, out.length + 1)};
  mlirAttributePrint(attribute, take_printed, &out);
  return out.data;
}

const char *rd_type_text(rd_ir *ir, MlirType type) {
  return rd_attribute_text(ir, mlirTypeAttrGet(type));
}

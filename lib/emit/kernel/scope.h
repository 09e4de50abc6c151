/* Translating ops to statements, in f_run, in a kernel or in a scalar function. */
#ifndef RD_EMIT_SCOPE_H
#define RD_EMIT_SCOPE_H

#include "emit/kernel/subscripts.h"
#include "emit/state/function.h"

typedef struct rd_kernel rd_kernel;

struct rd_scope {
  rd_module *module;
  rd_function *function;
  rd_kernel *kernel; /* NULL outside one. */
  rd_code *code;
  struct rd_scope *outer;
  rd_map values;         /* The C for each scalar: a name or a literal. */
  rd_map cells;          /* Elements already loaded or computed, by tile and index. */
  bool shares_block;     /* Its statements are in the C block of `outer`, which keeps its cells. */
  const rd_index *loops; /* In the body of a linalg.generic, the index of each loop. */
};

typedef struct {
  const char *type, *name, *argument;
  const rd_buffer *buffer; /* If it is one. */
  bool written;
} rd_parameter;

/* A static C function while it is written. What its statements use of f_run is a parameter. */
struct rd_kernel {
  rd_function *function;
  MlirOperation op;
  rd_generic generic; /* If the op is one. */
  rd_scope scope;     /* Open an inner scope for each C block in which elements are computed. */
  rd_code prologue, body;
  const char *large_linkage; /* If not NULL, in place of RT_LARGE_KERNEL. */
  RD_VECTOR(rd_parameter) parameters;
  rd_map names; /* Of parameters and of the prologue's constants. */
  int input_count, outer_variable_count;
  rd_strings sources; /* Of the ops in it. */
};

/* These add a parameter, once, and give its name. `type` ends in a space or a star. Those with
 * no name are numbered, as the variables are, within the kernel: so equal kernels have equal text.
 */
const char *rd_add_parameter(rd_kernel *kernel, rd_parameter parameter);
const char *rd_kernel_parameter(rd_kernel *kernel, const char *type, const char *name,
                                const char *argument);

rd_scope rd_new_scope(rd_function *function, rd_code *code);
/* For a C block inside that of `outer`. */
rd_scope rd_inner_scope(rd_scope *outer);
const char *rd_scalar(rd_scope *scope, MlirValue value);
void rd_bind(rd_scope *scope, MlirValue value, const char *text);
/* Declares a constant with the value of `expression`, and gives its name. */
const char *rd_define(rd_scope *scope, const redist_element *element, const char *expression);

/* Binds the op's one result to such a constant. */
void rd_define_result(rd_scope *scope, MlirOperation op, const char *expression);

/* Reports an error if the op is not supported. */
void rd_emit_op(rd_scope *scope, MlirOperation op);
/* All but the terminator, which it returns. */
MlirOperation rd_emit_block(rd_scope *scope, MlirBlock block);

#endif

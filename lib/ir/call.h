/* redist.call as plain data: a function that is applied to each rank's tiles. */
#ifndef RD_IR_CALL_H
#define RD_IR_CALL_H

#include "ir/build.h"

typedef struct {
  const char *callee;
  const char *rule;   /* As in split_rule.h. With NULL, every tensor is whole. */
  rd_values operands; /* Tensors, and for a user's function also scalars. */
  rd_types results;   /* Tensors. */
  bool effects;       /* It does more than make its results. */
  bool once;          /* Only the first rank runs it. */

  /* For a function of lib/kernels, with the signature of rt_kernel: */
  const char *header;  /* Such as "kernels/lapack.h". */
  const char *library; /* Such as "-lopenblas", or NULL. */
  rd_integers constants;

  /* For a function or an op of the user's: */
  MlirType signature;   /* Its type on whole arrays, where integers still have their signs. */
  const char *original; /* A func.func as text: its declaration, or one that holds just the op. */
  const char *settings; /* Its regions and attributes that a C function is not given, or NULL. */
} rd_call;

MlirOperation rd_build_call(rd_builder *builder, rd_call call);
rd_call rd_call_read(rd_ir *ir, MlirOperation op);
/* The tensors among the operands, then the results: one for each term of the rule. */
rd_values rd_call_tensors(rd_ir *ir, MlirOperation op);

/* For a back end that calls C functions: false, after an error, if another call in `seen` has the
 * same `name` and other settings. */
bool rd_check_call_settings(rd_ir *ir, MlirOperation op, const char *name, rd_map *seen);

#endif

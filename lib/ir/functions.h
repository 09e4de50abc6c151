/* Private functions of scalars, which ops name as their combiners, comparators and keys. */
#ifndef RD_IR_FUNCTIONS_H
#define RD_IR_FUNCTIONS_H

#include "ir/build.h"

/* The function that the symbol names in the module around `op`; null if there is none. */
MlirOperation rd_function_named(MlirOperation op, MlirAttribute symbol);

typedef struct {
  MlirOperation op;
  rd_builder body;
  rd_values arguments;
} rd_scalar_definition;

/* At the end of the module around `op`, with a name like `stem` that is new there. */
rd_scalar_definition rd_begin_scalar_function(rd_ir *ir, MlirOperation op, const char *stem,
                                              rd_types arguments);
/* Gives the function's symbol. */
MlirAttribute rd_end_scalar_function(rd_scalar_definition *function, MlirValue result);

#endif

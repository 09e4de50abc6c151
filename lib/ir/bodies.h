/* Copying the body of an op. */
#ifndef RD_IR_BODIES_H
#define RD_IR_BODIES_H

#include "ir/build.h"

/* Appends a copy of the op's body, on those arguments, and returns what it yields. */
rd_values rd_build_copy_of_body(rd_builder *builder, MlirOperation op, rd_values arguments);

#endif

/* Calls that leave the program: failed assertions, and host callbacks. */
#ifndef RD_IR_HOST_H
#define RD_IR_HOST_H

#include "ir/build.h"

/* The `header` of such a redist.call. */
#define RD_HOST_HEADER "runtime/program/host.h"

/* A constant tensor of these bytes, which is how a kernel gets text. */
MlirValue rd_build_text(rd_builder *builder, const char *bytes, size_t length);
/* Whether the function makes such a call, so that its ranks must agree on how it ends. */
bool rd_may_fail(rd_ir *ir, MlirOperation function);

#endif

/* Rewrites of the core form that leave the search better choices. */
#ifndef RD_TRANSFORMS_PREPARE_H
#define RD_TRANSFORMS_PREPARE_H

#include "ir/ir.h"

/* False after an error. */
bool rd_prepare(rd_ir *ir, MlirOperation function);

#endif

/* The pass redist-bind-annotations. */
#ifndef RD_TRANSFORMS_ANNOTATIONS_H
#define RD_TRANSFORMS_ANNOTATIONS_H

#include "ir/ir.h"

void rd_bind_annotations(rd_ir *ir, MlirOperation function);

#endif

/* What annotations say beyond their own values: about producers, arguments and results. */
#ifndef RD_TRANSFORMS_ANNOTATIONS_H
#define RD_TRANSFORMS_ANNOTATIONS_H

#include "ir/ir.h"

void rd_bind_annotations(rd_ir *ir, MlirOperation function);

#endif

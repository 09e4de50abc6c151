/* The pass redist-find-searches. */
#ifndef RD_TRANSFORMS_ROUTING_SEARCHES_H
#define RD_TRANSFORMS_ROUTING_SEARCHES_H

#include "ir/ir.h"

void rd_find_searches(rd_ir *ir, MlirOperation function);

#endif

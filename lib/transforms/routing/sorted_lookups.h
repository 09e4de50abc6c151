/* The pass redist-sort-lookups. */
#ifndef RD_TRANSFORMS_ROUTING_SORTED_LOOKUPS_H
#define RD_TRANSFORMS_ROUTING_SORTED_LOOKUPS_H

#include "ir/ir.h"

void rd_sort_lookups(rd_ir *ir, MlirOperation function);

#endif

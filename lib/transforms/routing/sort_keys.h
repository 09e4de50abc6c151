/* The pass redist-find-sort-keys. */
#ifndef RD_TRANSFORMS_ROUTING_SORT_KEYS_H
#define RD_TRANSFORMS_ROUTING_SORT_KEYS_H

#include "ir/ir.h"

void rd_find_sort_keys(rd_ir *ir, MlirOperation function);

#endif

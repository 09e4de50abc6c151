/* A collective that only some of its group reach would wait for ever. */
#ifndef RD_IMPORT_PER_RANK_GUARDS_H
#define RD_IMPORT_PER_RANK_GUARDS_H

#include "ir/ir.h"

/* Where ranks that communicate inside a branch or a loop are not known to take the same way, makes
 * them compare their ways first, and fail a cf.assert if those differ. Takes the core form. */
bool rd_guard_collectives(rd_ir *ir, MlirOperation module);

#endif

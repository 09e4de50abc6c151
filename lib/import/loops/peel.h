/* Loops in which the extent of a tensor depends on the counter. */
#ifndef RD_IMPORT_LOOPS_PEEL_H
#define RD_IMPORT_LOOPS_PEEL_H

#include "ir/ir.h"

/* Splits such an scf.for, if it is ragged, into one loop for each size of tile; or else unrolls it,
 * if it is short enough. Gives whether it changed anything. */
bool rd_fix_extents(rd_ir *ir, MlirOperation loop);

#endif

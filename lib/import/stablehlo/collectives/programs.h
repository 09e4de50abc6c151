/* Modules that are written for one of several processes as a whole, as pmap once gave and as XLA's
 * own partitioner does. */
#ifndef RD_IMPORT_STABLEHLO_PROGRAMS_H
#define RD_IMPORT_STABLEHLO_PROGRAMS_H

#include "ir/manual.h"

/* The mesh of the replicas and partitions of such a module; NULL for any other. */
const redist_mesh *rd_hlo_process_grid(rd_ir *ir, MlirOperation module);

#endif

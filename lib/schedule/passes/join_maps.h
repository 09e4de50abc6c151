/* The second half of redist-fuse. */
#ifndef RD_SCHEDULE_JOIN_MAPS_H
#define RD_SCHEDULE_JOIN_MAPS_H

#include "ir/ir.h"

/* For a function whose fused ops are marked. If it has changed any, they must be marked again. */
bool rd_join_maps(rd_ir *ir, MlirOperation function);

#endif

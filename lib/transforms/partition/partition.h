/* The pass redist-partition. */
#ifndef RD_TRANSFORMS_PARTITION_PARTITION_H
#define RD_TRANSFORMS_PARTITION_PARTITION_H

#include "transforms/transforms.h"

/* Turns what rd_propagate gives into one rank's program. False after an error. */
bool rd_partition(rd_ir *ir, MlirOperation module, const rd_transform_options *options);

#endif

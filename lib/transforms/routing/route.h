/* The pass redist-route. */
#ifndef RD_TRANSFORMS_ROUTING_ROUTE_H
#define RD_TRANSFORMS_ROUTING_ROUTE_H

#include "transforms/transforms.h"

void rd_route_ops(rd_ir *ir, MlirOperation function, const rd_transform_options *options);

#endif

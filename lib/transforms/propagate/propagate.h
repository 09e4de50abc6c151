/* The pass redist-propagate, and the rewrites that it starts with. */
#ifndef RD_TRANSFORMS_PROPAGATE_PROPAGATE_H
#define RD_TRANSFORMS_PROPAGATE_PROPAGATE_H

#include "transforms/transforms.h"

/* A rewrite of one function in the core form. It reports its errors. */
typedef void rd_rewrite(rd_ir *ir, MlirOperation function);

/* These give false after an error. */
bool rd_rewrite_functions(rd_ir *ir, MlirOperation module, rd_rewrite *rewrite);
/* The rewrites, and then a layout for every tensor. */
bool rd_propagate(rd_ir *ir, MlirOperation module, const rd_transform_options *options);
/* Only the layouts; without `improves`, only the first choices. */
bool rd_choose_layouts(rd_ir *ir, MlirOperation module, const rd_transform_options *options,
                       bool improves);

#endif

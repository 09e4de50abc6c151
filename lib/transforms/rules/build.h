/* From a function in the core form to its graph. */
#ifndef RD_TRANSFORMS_RULES_BUILD_H
#define RD_TRANSFORMS_RULES_BUILD_H

#include "transforms/graph/graph.h"

/* Also applies the sizes that it solved. NULL after an error. */
rd_graph *rd_graph_build(rd_ir *ir, MlirOperation function, const rd_transform_options *options);
/* The same graph, for a rewrite to consult: the function stays as it is. */
rd_graph *rd_graph_survey(rd_ir *ir, MlirOperation function);
/* The functions that have a body and are not yet in the per-rank form. */
rd_ops rd_global_functions(rd_ir *ir, MlirOperation module);

#endif

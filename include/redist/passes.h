/* The redist dialect and passes, for a program with its own MlirPassManager. */
#ifndef REDIST_PASSES_H
#define REDIST_PASSES_H

#include <mlir-c/IR.h>
#include <mlir-c/Pass.h>

#include "redist/base.h"

/* Needed before parsing IR that has `redist` ops. The passes load the dialect themselves. */
REDIST_API redist_status redist_dialect_load(MlirContext context, redist_error *error);

/* The same for every context that is made from the registry. Where the registry lacks `stablehlo`,
 * `sdy`, `chlo` or `mhlo`, it also gets a stand-in that parses that dialect's generic form. */
REDIST_API void redist_dialects_register(MlirDialectRegistry registry);

/* Adds the pass `name`, such as "redist-pipeline", which runs on a module. `options` are written
 * as in mlir-opt, such as "strategy=direct remarks=true", or NULL. The manager owns the pass. */
REDIST_API redist_status redist_passes_add(MlirOpPassManager manager, const char *name,
                                           const char *options, redist_error *error);

/* Tells the passes that are added later how every op called `name` splits, unless the op has a rule
 * of its own. `name` may also be that of an external function, or a custom call's target. The rule,
 * such as "ij, jk -> ik", is checked against each op when the passes run. */
REDIST_API redist_status redist_passes_add_rule(MlirOpPassManager manager, const char *name,
                                                const char *rule, redist_error *error);

/* Makes the passes' names known to textual pipelines, in the whole process. */
REDIST_API void redist_passes_register(void);

#endif

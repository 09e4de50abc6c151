/* The passes' options, written as in mlir-opt. */
#ifndef RD_PASSES_OPTIONS_H
#define RD_PASSES_OPTIONS_H

#include "shim/passes.h"
#include "transforms/transforms.h"

typedef struct {
  const char *pass; /* The name of the one that has them. */
  rd_transform_options transform;
  bool reproducible;
} rd_pass_options;

/* Ends with a NULL name. */
extern const rd_shim_option rd_pass_option_list[];

/* `values` has one for each of that list, or is NULL for the defaults. What `options` points to
 * lives in the arena. */
redist_status rd_pass_options_read(redist_arena *arena, const char *const *values,
                                   rd_pass_options *options, redist_error *error);

#endif

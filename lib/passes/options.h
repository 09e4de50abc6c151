/* The passes' options, written as in mlir-opt. */
#ifndef RD_PASSES_OPTIONS_H
#define RD_PASSES_OPTIONS_H

#include "lower/lower.h"
#include "shim/passes.h"
#include "transforms/transforms.h"

typedef struct {
  const char *pass; /* The name of the one that has them. */
  rd_transform_options transform;
  rd_lower_options lower;
  bool reproducible;
} rd_pass_options;

typedef enum { RD_NO_OPTIONS, RD_PLANNING_OPTIONS, RD_LOWERING_OPTIONS } rd_option_set;

/* NULL for the first, and otherwise ends with a NULL name. */
const rd_shim_option *rd_options_in(rd_option_set set);

/* `values` has one for each option in the set. What `options` points to lives in the arena. */
redist_status rd_pass_options_read(redist_arena *arena, rd_option_set set,
                                   const char *const *values, rd_pass_options *options,
                                   redist_error *error);

#endif

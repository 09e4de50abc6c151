/* The passes, by name. */
#ifndef RD_PASSES_TABLE_H
#define RD_PASSES_TABLE_H

#include "passes/options.h"

typedef struct {
  const char *name, *summary;
  bool (*run)(rd_ir *ir, MlirOperation module, const rd_pass_options *options);
  rd_option_set takes_options;
  bool in_pipeline;
} rd_pass;

/* Ends with a NULL name. The entry with no `run` stands for those that are `in_pipeline`. */
extern const rd_pass rd_passes[];
/* Likewise. Only these see host code. */
extern const rd_pass rd_lowering_passes[];

#endif

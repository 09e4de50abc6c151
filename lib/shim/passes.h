/* MLIR's C API can neither give a pass options nor make it known by name. */
#ifndef RD_SHIM_PASSES_H
#define RD_SHIM_PASSES_H

#include <mlir-c/Pass.h>

#include "redist/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  const char *name, *default_value, *help;
} rd_shim_option;

/* The struct is copied, but what it points to must last for ever. */
typedef struct {
  const char *name, *summary;
  const rd_shim_option *options; /* NULL, or ends with a NULL name. */
  const void *data;              /* Its address is the pass's identity. */
  /* Makes the state that a pass and its clones share, from a value for each option. */
  redist_status (*configure)(const void *data, const char *const *values, void **state,
                             redist_error *error);
  void (*release)(void *state);
  bool (*initialize)(MlirContext context);
  bool (*run)(MlirOperation op, void *state);
} rd_shim_pass;

/* With a null manager, it only checks the options. */
redist_status rd_shim_add_pass(MlirOpPassManager manager, const rd_shim_pass *pass,
                               const char *options, redist_error *error);

/* These make a name known to textual pipelines and to command lines. Twice is harmless. */
void rd_shim_register_pass(const rd_shim_pass *pass);
typedef redist_status rd_pass_adder(MlirOpPassManager manager, const char *name,
                                    const char *options, redist_error *error);
void rd_shim_register_pipeline(const rd_shim_pass *pipeline, rd_pass_adder *add);

/* For a plugin, which is loaded after its host has listed the passes that its flags accept: lets
 * --mlir-print-ir-before and --mlir-print-ir-after name this registered pass too. */
void rd_shim_offer_to_print_flags(const char *name);

#ifdef __cplusplus
}
#endif

#endif

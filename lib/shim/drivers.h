/* MLIR's C API has neither the standard driver, nor its reader with caret diagnostics. */
#ifndef RD_SHIM_DRIVERS_H
#define RD_SHIM_DRIVERS_H

#include <mlir-c/IR.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Terminated text, or bytecode. */
typedef struct {
  const char *name; /* As in diagnostics. */
  MlirStringRef bytes;
} rd_source;

/* Each reports its own failure. Neither may unwind. */
typedef struct {
  bool (*read)(void *data, const char *path, rd_source *source);
  bool (*write)(void *data, const char *path, MlirStringRef bytes);
  void *data;
} rd_shim_files;

/* MlirOptMain, with ops of any dialect allowed. After a failure it writes only to "-". */
bool rd_shim_opt_main(int argc, char **argv, const char *title, const char *version,
                      MlirDialectRegistry registry, rd_shim_files files);

/* Parses and verifies the source, and lends the module to `use`, which must not unwind. All
 * diagnostics go to standard error. */
bool rd_shim_with_module(MlirDialectRegistry registry, rd_source source,
                         bool (*use)(MlirModule module, void *data), void *data);

/* Whether the bytecode has more than `limit` regions inside each other. */
bool rd_shim_regions_exceed(MlirDialectRegistry registry, rd_source bytecode, int limit);

#ifdef __cplusplus
}
#endif

#endif

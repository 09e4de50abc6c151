/* redist-opt: MLIR's standard driver, with redist's passes and its limits on input. */
#include <mlir-c/RegisterEverything.h>
#include <stdio.h>

#include "dialect/input.h"
#include "redist/passes.h"
#include "support/files.h"

static const char title[] =
    "redist-opt: runs redist's passes, and any of MLIR's, on text or bytecode.\n\n"
    "Example:\n"
    "  redist-opt --redist-pipeline='strategy=auto remarks=true' in.mlir |\n"
    "    redist-translate -o reshard.c --header reshard.h\n";

typedef struct {
  redist_arena *arena;
  MlirDialectRegistry registry;
} job;

static bool read_input(void *data, const char *path, rd_source *source) {
  const job *self = data;
  redist_error error;
  if (rd_input_read(self->arena, self->registry, path, source, &error) == REDIST_OK)
    return true;
  fprintf(stderr, "%s\n", error.message);
  return false;
}

static bool write_output(void *data, const char *path, MlirStringRef bytes) {
  const job *self = data;
  redist_error error;
  if (rd_files_write(self->arena, &(rd_file){path, bytes.data, bytes.length}, 1, &error) ==
      REDIST_OK)
    return true;
  fprintf(stderr, "redist-opt: error: %s\n", error.message);
  return false;
}

int main(int argc, char **argv) {
  mlirRegisterAllPasses();
  redist_passes_register();
  job self = {redist_arena_create(), rd_input_registry()};
  char version[64];
  snprintf(version, sizeof version, "redist-opt %s (MLIR 22)", redist_version());
  bool succeeded = self.arena && rd_shim_opt_main(argc, argv, title, version, self.registry,
                                                  (rd_shim_files){read_input, write_output, &self});
  mlirDialectRegistryDestroy(self.registry);
  redist_arena_destroy(self.arena);
  return !succeeded;
}

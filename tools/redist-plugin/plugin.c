/* What mlir-opt looks for under --load-pass-plugin and --load-dialect-plugin. */
#include "redist/passes.h"

/* These mirror PassPluginLibraryInfo and DialectPluginLibraryInfo, which MLIR gives C linkage. */
enum { PLUGIN_API_VERSION = 1 };

typedef struct {
  uint32_t api_version;
  const char *name, *version;
  void (*register_passes)(void);
} pass_plugin;

typedef struct {
  uint32_t api_version;
  const char *name, *version;
  void (*register_dialects)(void *registry);
} dialect_plugin;

static void register_dialects(void *registry) {
  redist_dialects_register((MlirDialectRegistry){registry});
}

REDIST_API pass_plugin mlirGetPassPluginInfo(void) {
  return (pass_plugin){PLUGIN_API_VERSION, "redist", redist_version(), redist_passes_register};
}

REDIST_API dialect_plugin mlirGetDialectPluginInfo(void) {
  return (dialect_plugin){PLUGIN_API_VERSION, "redist", redist_version(), register_dialects};
}

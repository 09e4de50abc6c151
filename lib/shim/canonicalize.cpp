#include "shim/canonicalize.h"

#include <mlir/CAPI/Pass.h>
#include <mlir/Transforms/Passes.h>

MlirPass rd_shim_sound_canonicalizer(void) {
  // As Clang names the pattern, and as GCC does.
  const std::string unsound[] = {"(anonymous namespace)::ForOpTensorCastFolder",
                                 "{anonymous}::ForOpTensorCastFolder"};
  mlir::GreedyRewriteConfig config;
  config.setUseTopDownTraversal().setRegionSimplificationLevel(
      mlir::GreedySimplifyRegionLevel::Normal);
  return wrap(mlir::createCanonicalizerPass(config, unsound).release());
}

/* Runs the upstream passes that the import relies on. */
#include <mlir-c/Conversion.h>
#include <mlir-c/Dialect/Linalg.h>
#include <mlir-c/Transforms.h>

#include "import/stages.h"
#include "shim/canonicalize.h"

static bool run_passes(rd_ir *ir, MlirOperation module, const MlirPass *passes, size_t count) {
  MlirPassManager manager = mlirPassManagerCreate(ir->context);
  mlirPassManagerEnableVerifier(manager, false);
  for (size_t i = 0; i < count; i++)
    mlirPassManagerAddOwnedPass(manager, passes[i]);
  bool succeeded = mlirLogicalResultIsSuccess(mlirPassManagerRunOnOp(manager, module));
  mlirPassManagerDestroy(manager);
  return succeeded;
}

bool rd_fold_upstream_ops(rd_ir *ir, MlirOperation module) {
  MlirPass pass = rd_shim_sound_canonicalizer();
  return run_passes(ir, module, &pass, 1);
}

bool rd_lower_upstream_ops(rd_ir *ir, MlirOperation module) {
  MlirPass passes[] = {mlirCreateConversionLowerAffinePass(),
                       mlirCreateLinalgLinalgGeneralizeNamedOpsPass()};
  return run_passes(ir, module, passes, RD_COUNT(passes));
}

bool rd_share_subexpressions(rd_ir *ir, MlirOperation module) {
  MlirPass pass = mlirCreateTransformsCSE();
  return run_passes(ir, module, &pass, 1);
}

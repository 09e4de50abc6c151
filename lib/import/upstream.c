/* Runs the upstream passes that the import relies on. */
#include <mlir-c/Conversion.h>
#include <mlir-c/Dialect/Linalg.h>
#include <mlir-c/Transforms.h>

#include "import/stages.h"
#include "shim/canonicalize.h"
#include "shim/tosa.h"

/* Destroys the manager. */
static bool run_manager(MlirPassManager manager, MlirOperation op) {
  mlirPassManagerEnableVerifier(manager, false);
  bool succeeded = mlirLogicalResultIsSuccess(mlirPassManagerRunOnOp(manager, op));
  mlirPassManagerDestroy(manager);
  return succeeded;
}

static bool run_passes(rd_ir *ir, MlirOperation module, const MlirPass *passes, size_t count) {
  MlirPassManager manager = mlirPassManagerCreate(ir->context);
  for (size_t i = 0; i < count; i++)
    mlirPassManagerAddOwnedPass(manager, passes[i]);
  return run_manager(manager, module);
}

static bool holds_tosa(rd_ir *ir, MlirOperation function) {
  rd_ops ops = rd_nested_ops(ir, function);
  for (int i = 0; i < ops.count; i++)
    if (rd_op_in_dialect(ops.items[i], "tosa"))
      return true;
  return false;
}

bool rd_lower_tosa(rd_ir *ir, MlirOperation module) {
  rd_ops functions = rd_functions(ir, module);
  bool lowered = true;
  for (int i = 0; i < functions.count; i++) {
    if (!holds_tosa(ir, functions.items[i]))
      continue;
    MlirPassManager manager = mlirPassManagerCreateOnOperation(ir->context, rd_ref("func.func"));
    rd_shim_add_tosa_lowering(mlirPassManagerGetAsOpPassManager(manager));
    lowered &= run_manager(manager, functions.items[i]);
  }
  return lowered;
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

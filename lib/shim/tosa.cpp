#include "shim/tosa.h"

#include <mlir/CAPI/Pass.h>
#include <mlir/Conversion/TosaToArith/TosaToArith.h>
#include <mlir/Conversion/TosaToLinalg/TosaToLinalg.h>
#include <mlir/Conversion/TosaToSCF/TosaToSCF.h>
#include <mlir/Conversion/TosaToTensor/TosaToTensor.h>

#include "shim/canonicalize.h"

// Upstream's own pipeline for this has the unsound canonicalizer, and stops at linalg.
void rd_shim_add_tosa_lowering(MlirOpPassManager manager) {
  mlir::OpPassManager &passes = *unwrap(manager);
  auto fold = [&] { mlirOpPassManagerAddOwnedPass(manager, rd_shim_sound_canonicalizer()); };
  passes.addPass(mlir::tosa::createTosaOptionalDecompositionsPass());
  fold();
  passes.addPass(mlir::tosa::createTosaInferShapesPass());
  passes.addPass(mlir::tosa::createTosaMakeBroadcastablePass());
  passes.addPass(mlir::createTosaToSCFPass());
  passes.addPass(mlir::tosa::createTosaToLinalgNamed());
  fold();
  passes.addPass(mlir::tosa::createTosaToLinalg());
  mlir::TosaToArithPassOptions arith;
  arith.includeApplyRescale = true;
  passes.addPass(mlir::createTosaToArithPass(arith));
  passes.addPass(mlir::createTosaToTensorPass());
}

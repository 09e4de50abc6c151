#include "shim/purity.h"

#include <mlir/CAPI/IR.h>
#include <mlir/CAPI/Support.h>
#include <mlir/Interfaces/SideEffectInterfaces.h>

namespace {

using Judge = rd_purity (*)(MlirOperation);

struct Effects : mlir::MemoryEffectOpInterface::FallbackModel<Effects> {
  void getEffects(mlir::Operation *op,
                  llvm::SmallVectorImpl<mlir::MemoryEffects::EffectInstance> &effects) const {
    rd_purity purity = purity_of(wrap(op));
    if (purity != RD_MAY_MOVE)
      effects.emplace_back(mlir::MemoryEffects::Read::get());
    if (purity == RD_STAYS)
      effects.emplace_back(mlir::MemoryEffects::Write::get());
  }

  Judge purity_of;
};

// Only asked of an op that has no effects.
struct Speculation : mlir::ConditionallySpeculatable::FallbackModel<Speculation> {
  mlir::Speculation::Speculatability getSpeculatability(mlir::Operation *) const {
    return mlir::Speculation::Speculatable;
  }
};

} // namespace

void rd_shim_offer_purity(MlirContext context, MlirStringRef op, Judge purity_of) {
  mlir::OperationName name(unwrap(op), unwrap(context));
  name.attachInterface<Effects, Speculation>();
  static_cast<Effects *>(name.getInterface<mlir::MemoryEffectOpInterface>())->purity_of = purity_of;
}

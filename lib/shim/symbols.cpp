#include "shim/symbols.h"

#include <mlir/CAPI/IR.h>
#include <mlir/IR/BuiltinAttributes.h>

int rd_shim_symbol_uses(MlirOperation op, MlirAttribute *names, int capacity) {
  int count = 0;
  auto note = [&](mlir::SymbolRefAttr use) {
    if (count < capacity)
      names[count] = wrap(mlir::Attribute(use.getRootReference()));
    count++;
    return mlir::WalkResult::skip();
  };
  for (mlir::Attribute attributes : {mlir::Attribute(unwrap(op)->getRawDictionaryAttrs()),
                                     unwrap(op)->getPropertiesAsAttribute()})
    if (attributes)
      attributes.walk<mlir::WalkOrder::PreOrder>(note);
  return count;
}

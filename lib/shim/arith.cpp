#include "shim/arith.h"

#include <mlir/CAPI/IR.h>
#include <mlir/Dialect/Arith/IR/Arith.h>

rd_arith_flags rd_shim_arith_flags(MlirOperation op) {
  using namespace mlir::arith;
  rd_arith_flags flags = {};
  if (auto fast = unwrap(op)->getAttrOfType<FastMathFlagsAttr>("fastmath")) {
    flags.reassociates = bitEnumContainsAll(fast.getValue(), FastMathFlags::reassoc);
    flags.never_infinite = bitEnumContainsAll(fast.getValue(), FastMathFlags::ninf);
  }
  if (auto overflow = unwrap(op)->getAttrOfType<IntegerOverflowFlagsAttr>("overflowFlags"))
    flags.never_wraps = overflow.getValue() != IntegerOverflowFlags::none;
  return flags;
}

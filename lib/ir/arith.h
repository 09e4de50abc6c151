/* The flags of arithmetic ops. */
#ifndef RD_IR_ARITH_H
#define RD_IR_ARITH_H

#include "shim/arith.h"

static inline rd_arith_flags rd_arith_flags_of(MlirOperation op) {
  return rd_shim_arith_flags(op);
}

#endif

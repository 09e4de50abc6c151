/* What upstream's passes may do to an op of the redist dialect. */
#ifndef RD_DIALECT_PURITY_H
#define RD_DIALECT_PURITY_H

#include "shim/purity.h"

rd_purity rd_purity_of(MlirOperation op);

#endif

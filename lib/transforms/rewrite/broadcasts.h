/* The pass redist-unshare-broadcasts. */
#ifndef RD_TRANSFORMS_REWRITE_BROADCASTS_H
#define RD_TRANSFORMS_REWRITE_BROADCASTS_H

#include "ir/ir.h"

void rd_unshare_broadcasts(rd_ir *ir, MlirOperation function);

#endif

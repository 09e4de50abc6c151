/* Where a slice, an insert or a reshape would move far more than its own cells, it becomes a
 * redist.shift. */
#ifndef RD_TRANSFORMS_PROPAGATE_PLACE_SHIFTS_H
#define RD_TRANSFORMS_PROPAGATE_PLACE_SHIFTS_H

#include "ir/ir.h"

void rd_place_shifts(rd_ir *ir, MlirOperation function);

#endif

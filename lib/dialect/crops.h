/* Upstream takes a subscript that is just a loop to span its dimension. Where a linalg.generic
 * reads or writes only the start of one, it does so through a view, which upstream can tile and
 * vectorise around:
 *
 *   %v = redist.crop %x {dimensions = [0]} : tensor<10xf32> -> tensor<8xf32>
 *   %y = linalg.generic ins(%v[i], %x[i + 2])
 *
 * To redist's passes, a crop is a subscript with the offset 0, like any other shift. So each pass
 * folds the views into rd_inner_subscript when it starts, and restores them when it ends. */
#ifndef RD_DIALECT_CROPS_H
#define RD_DIALECT_CROPS_H

#include "ir/ir.h"

/* Leaves no redist.crop and no redist.paste. False after an error for one that is misused. */
bool rd_fold_crops(rd_ir *ir, MlirOperation module);
void rd_restore_crops(rd_ir *ir, MlirOperation module);

#endif

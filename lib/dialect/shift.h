/* redist.shift(into, source, offsets...) {source_groups, result_groups, periodic}. */
#ifndef RD_DIALECT_SHIFT_H
#define RD_DIALECT_SHIFT_H

#include "ir/build.h"
#include "layout/shift_group.h"
#include "plan/shift.h"

/* Of an op that has been verified. */
rd_shift_groups rd_shift_groups_of(rd_ir *ir, MlirOperation shift);
/* In the per-rank form. */
rt_shift_kind rd_shift_kind_of(rd_ir *ir, MlirOperation shift);
rd_change rd_change_of_shift(rd_ir *ir, MlirOperation shift);

/* `offsets` has one for each group. */
MlirValue rd_build_shift(rd_builder *builder, MlirValue into, MlirValue source,
                         const rd_shift_groups *groups, const MlirValue *offsets);

#endif

/* scf.for and scf.while. */
#ifndef RD_TRANSFORMS_LOOPS_H
#define RD_TRANSFORMS_LOOPS_H

#include "ir/ir.h"

bool rd_is_loop(MlirOperation op);
/* How often a region of the op is likely to run: at least 1. */
double rd_expected_trips(MlirOperation op);
/* The op before which work on `value` for `user` belongs: `user` itself, or the outermost loop
 * around it that does not define the value. A branch that only some ranks take counts as one. */
MlirOperation rd_hoisted_position(MlirValue value, MlirOperation user);
/* Whether the op could fault, or never end, on values that the program would not give it. */
bool rd_may_fault(MlirOperation op);
/* Whether a generic spreads smaller inputs over its result, as a broadcast does. */
bool rd_repeats_inputs(rd_ir *ir, MlirOperation op);

#endif

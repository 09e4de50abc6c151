/* Kernels that run a band of rows at a time, while a started step moves other rows. Rows count
 * along the first dimension of the step's tile.
 *
 *   %s = all_gather %x {redist.channel}       %p = product {redist.leaving}
 *   %g = redist.wait %s                       %f = fft %p {redist.leaving}
 *   %y = product %g {redist.arriving}         %s = all_to_all %f {redist.channel}
 */
#ifndef RD_SCHEDULE_BANDS_H
#define RD_SCHEDULE_BANDS_H

#include "schedule/form/generics.h"
#include "schedule/form/tiles.h"

/* Both take any op, or a null one. This gives the product's loop over the rows that the wait gives,
 * or -1 if the op cannot start on a part of them. */
int rd_arriving_loop(rd_ir *ir, MlirOperation wait, MlirOperation op);
/* Whether the op can hand its rows, as it makes them, to `next`: a started step or a leaving FFT.
 */
bool rd_may_leave(rd_ir *ir, MlirOperation op, MlirOperation next);
/* The loop of a leaving product over the rows of its result. */
int rd_leaving_loop(const rd_generic *generic);
/* Whether the op, which may be null, has redist.leaving. */
bool rd_leaves(MlirOperation op);
/* Whether a product with redist.arriving follows the redist.wait. */
bool rd_is_read_in_bands(MlirOperation wait);
/* The step that a leaving op and those after it feed. */
MlirOperation rd_leaving_step(MlirOperation op);
/* Reports an error if the op has either attribute where it may not. */
void rd_check_bands(const rd_schedule *schedule, MlirOperation op);

#endif

/* Gives each stored tile a buffer: that of a tile which dies at its op, where the op allows.
 *
 *   %a = exp %x            buffer 0
 *   %b = %a * %a           buffer 0: each cell of %a is read where that of %b is written
 *   %c = copy %b           buffer 1: added, since %b is needed below
 *   %d = insert %y, %c     buffer 1
 *   %e = %b + %d           buffer 0
 */
#include "schedule/memory/buffers.h"
#include "schedule/passes/passes.h"
#include "schedule/verify.h"

void rd_assign_buffers(rd_ir *ir, MlirOperation function, const rd_effort *effort) {
  (void)effort;
  rd_schedule *schedule = rd_read_schedule(ir, function, RD_WITH_KERNELS);
  if (schedule)
    rd_choose_buffers(schedule);
}

/* An scf.execute_region with redist.strip_size becomes a loop over strips. An empty range has one,
 * so that what accumulates gets its first values. */
#include <inttypes.h>

#include "emit/kernel/extents.h"
#include "emit/kernel/strips.h"
#include "emit/ops/ops.h"

void rd_emit_strip_loop(rd_scope *run, MlirOperation op) {
  const rd_strips *strips = rd_strips_of(run->function->schedule, op);
  const char *start = rd_strip_start(run, strips), *rows = rd_strip_rows(run, strips);
  const char *end = rd_whole_extent(run, strips->range, strips->range_dim);
  bool even = strips->rows >= 0;
  rd_blank(run->code);
  rd_comment(run->code, "In strips of %" PRId64 ", from %s.", strips->size,
             rd_source_of(run->module, op));
  rd_open(run->code, "for (int64_t %s = 0; %s%s < %s; %s += %" PRId64 ")", start,
          even ? "" : rd_format(run->module->arena, "%s == 0 || ", start), start, end, start,
          strips->size);
  if (!even) {
    rd_require(run->module, "kernels/scalar.h");
    rd_require(run->module, "runtime/program/strip.h");
    rd_line(run->code, "const int64_t %s = rt_least(%" PRId64 ", %s - %s);", rows, strips->size,
            end, start);
  }
  for (int i = 0; i < strips->narrowed.count; i++)
    rd_line(run->code, "rt_narrow_tile(&plan->tiles[%d], %d, %s);",
            strips->narrowed.items[i].layout_index, strips->narrowed.items[i].dim, rows);
  rd_scope body = rd_inner_scope(run);
  rd_emit_block(&body, rd_body(op, 0));
  rd_close(run->code);
}

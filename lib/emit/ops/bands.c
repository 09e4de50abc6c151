/* The run time decides how many bands there are, and in which order they go. */
#include "emit/ops/bands.h"

#include <inttypes.h>

#include "emit/kernel/extents.h"
#include "emit/state/sites.h"
#include "schedule/form/bands.h"

/* A product packs its other factor again for each band. */
enum { PRODUCT_BANDS = 8, FFT_BANDS = 32 };

int rd_banded_loop(const rd_scope *run, MlirOperation op) {
  rd_ir *ir = run->module->ir;
  if (rd_has_attribute(op, RD_ARRIVING))
    return rd_arriving_loop(ir, rd_previous_op(run->function->schedule, op), op);
  rd_generic generic = rd_generic_read(ir, op);
  return rd_has_attribute(op, RD_LEAVING) ? rd_leaving_loop(&generic) : -1;
}

/* The number of rows, and the bytes of one. */
static const char *rows_of(rd_scope *run, const rd_tile *tile) {
  return rd_format(run->module->arena, "%s, (int64_t)%" PRId64 " * %s",
                   rd_tile_extent(run, tile, 0), tile->element->size, rd_tile_stride(run, tile, 0));
}

void rd_open_bands(rd_scope *run, MlirOperation op) {
  rd_function *function = run->function;
  redist_arena *arena = function->arena;
  if (!rd_leaves(op) && !rd_has_attribute(op, RD_ARRIVING))
    return;
  MlirOperation before = rd_previous_op(function->schedule, op);
  const char *bands;
  if (!rd_leaves(op)) {
    bands = rd_format(arena, "rt_arriving_bands(context, %s, %d, %s)",
                      rd_scalar(run, rd_operand(before, 0)), PRODUCT_BANDS,
                      rows_of(run, rd_tile_of(function, rd_result(before, 0))));
  } else if (!rd_leaves(before)) {
    MlirOperation step = rd_leaving_step(op);
    const rd_tile *from = rd_tile_of(function, rd_operand(step, 0));
    bands = rd_format(arena, "rt_leaving_bands(context, %d, %d, %s, %s, %s)", function->steps.count,
                      rd_op_is(op, "redist.fft") ? FFT_BANDS : PRODUCT_BANDS, rows_of(run, from),
                      from->buffer->name, rd_tile_of(function, rd_result(step, 0))->buffer->name);
    function->in_flight++;
  } else {
    return;
  }
  rd_require(run->module, "runtime/program/bands.h");
  rd_blank(run->code);
  rd_open(run->code, "for (rt_bands bands = %s; rt_next_band(&bands);)", bands);
}

void rd_close_bands(rd_scope *run, MlirOperation op) {
  if (rd_has_attribute(op, RD_ARRIVING)) {
    MlirOperation wait = rd_previous_op(run->function->schedule, op);
    rd_resume_site(run->function, wait); /* The time between two bands is the step's. */
    rd_close(run->code);
    rd_finish_step(run->function, rd_scalar(run, rd_operand(wait, 0)));
  } else if (rd_leaves(op) && !rd_leaves(mlirOperationGetNextInBlock(op))) {
    rd_close(run->code);
  }
}

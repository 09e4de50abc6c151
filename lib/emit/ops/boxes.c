/* The run time decides how many boxes there are. */
#include "emit/ops/boxes.h"

#include <inttypes.h>

#include "emit/kernel/extents.h"
#include "emit/state/sites.h"
#include "schedule/form/interiors.h"

static const char *step_of(rd_scope *run, MlirValue awaited) {
  return rd_scalar(run, rd_operand(rd_producer(awaited), 0));
}

void rd_open_boxes(rd_scope *run, MlirOperation op) {
  redist_arena *arena = run->module->arena;
  rd_values halos = rd_awaited_halos(run->function->schedule, op);
  rd_interior interior;
  if (halos.count == 0 || !rd_find_interior(run->function->schedule, op, halos, &interior))
    return;
  run->function->boxed = interior.loops;
  rd_generic generic = rd_generic_read(run->module->ir, op);
  rd_strings trips = {0}, reaches = {0};
  for (int k = 0; k < interior.loops.count; k++)
    RD_PUSH(arena, &trips, rd_loop_extent(run, op, &generic, (int)interior.loops.items[k]));
  for (int i = 0; i < interior.reaches.count; i++) {
    const rd_reach *reach = &interior.reaches.items[i];
    RD_PUSH(arena, &reaches,
            rd_format(arena, "{%d, %s, %d, %s, %" PRId64 ", %" PRId64 ", %" PRId64 "}", reach->loop,
                      step_of(run, reach->tile->value), reach->dim,
                      rd_tile_extent(run, reach->tile, reach->dim), reach->stride, reach->lowest,
                      reach->highest));
  }
  rd_blank(run->code);
  rd_open(run->code,
          "for (rt_boxes boxes = rt_boxes_of(context, %d, (const int64_t[]){%s}, %d, (const "
          "rt_reach[]){%s}); rt_next_box(&boxes);)",
          trips.count, rd_join(arena, trips, ", "), reaches.count, rd_join(arena, reaches, ", "));
}

void rd_close_boxes(rd_scope *run, MlirOperation op) {
  rd_values halos = rd_awaited_halos(run->function->schedule, op);
  if (halos.count == 0)
    return;
  run->function->boxed = (rd_integers){0};
  rd_resume_site(run->function,
                 rd_producer(*halos.items)); /* The time between boxes is the wait's. */
  rd_close(run->code);
  for (int i = 0; i < halos.count; i++)
    rd_finish_step(run->function, step_of(run, halos.items[i]));
}

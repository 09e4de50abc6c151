/* The steps of all arrays are one program. Two slots take turns between steps, and each array has a
 * slot for its result. */
#include "move/pending.h"

#include <string.h>

#include "move/overlap/snapshot.h"
#include "redist/notation.h"
#include "redist/plan.h"
#include "runtime/steps/methods.h"

enum { FIRST_RESULT_SLOT = 2 };

typedef struct {
  RD_VECTOR(redist_layout) layouts;
  RD_VECTOR(rt_step) steps;
  RD_VECTOR(rt_buffer) buffers;
} program_tables;

bool mv_has_pending(const mv_side sides[2]) {
  for (rt_side side = RT_FROM; side <= RT_TO; side++)
    if (sides[side].layout && sides[side].layout->partial_count > 0)
      return true;
  return false;
}

/* The program outlives the caller's descriptions. */
static redist_status keep_layout(mv_setup *setup, const redist_layout **layout) {
  const char *text;
  RD_TRY(redist_layout_print(setup->scratch, *layout, &text, &setup->error));
  return redist_layout_parse(setup->kept, text, strlen(text), NULL, layout, &setup->error);
}

/* Of an array's tile after so many of its steps. */
static int slot_of(const mv_pending_array *array, int number, int steps_done) {
  return steps_done == array->step_count ? FIRST_RESULT_SLOT + number : steps_done % 2;
}

static void add_steps(redist_arena *arena, const redist_plan *plan, int number,
                      mv_pending_array *array, program_tables *tables) {
  array->first_step = tables->steps.count;
  array->step_count = plan->step_count;
  for (int done = 0; done <= plan->step_count; done++) {
    int layout = tables->layouts.count;
    RD_PUSH(arena, &tables->layouts, done == 0 ? *plan->from : *plan->steps[done - 1].layout);
    if (done > 0 || array->to_dense.count > 0)
      RD_PUSH(arena, &tables->buffers,
              (rt_buffer){{layout, plan->element}, slot_of(array, number, done)});
    if (done > 0)
      RD_PUSH(arena, &tables->steps,
              (rt_step){.method = rt_method_of(plan->steps[done - 1].kind),
                        .from = layout - 1,
                        .to = layout,
                        .element = plan->element});
  }
}

static redist_status plan_steps(mv_setup *setup, rt_pool *pool, mv_side sides[2], mv_graph *graph,
                                mv_pending *pending) {
  const redist_layout *from = sides[RT_FROM].layout, *to = sides[RT_TO].layout;
  if (!from)
    return MV_INVALID(setup, "the target has a pending reduction that the source has not");
  redist_layout resolved = *from;
  resolved.partial_count = 0;
  pending->reaches_target = to != NULL;
  to = to ? to : &resolved;
  RD_TRY(keep_layout(setup, &from));
  RD_TRY(keep_layout(setup, &to));
  RD_TRY(mv_side_read(setup, &(redist_side){.layout = to}, "source",
                      pending->reaches_target ? REDIST_HELD : REDIST_OWNED, &sides[RT_FROM]));
  program_tables tables = {0};
  pending->arrays = RD_NEW(setup->kept, mv_pending_array, graph->array_count);
  for (int number = 0; number < graph->array_count; number++) {
    mv_array *array = &graph->arrays[number];
    mv_pending_array *own = &pending->arrays[number];
    const redist_plan *plan;
    RD_TRY(redist_plan_change(setup->kept, from, to, array->element, NULL, &plan, &setup->error));
    own->source = array->tiles[RT_FROM];
    mv_tile dense = mv_tile_row_major(&own->source);
    if (!mv_tile_is_row_major(&own->source))
      mv_copies_add_tile(setup, pool, &own->source, &dense, &own->to_dense);
    add_steps(setup->kept, plan, number, own, &tables);
    RD_TRY(mv_tile_read(setup, &sides[RT_FROM], &(redist_storage){0}, array->element->size,
                        &array->tiles[RT_FROM]));
  }
  pending->program = (rt_program){.layout_count = tables.layouts.count,
                                  .layouts = tables.layouts.items,
                                  .step_count = tables.steps.count,
                                  .steps = tables.steps.items,
                                  .buffer_count = tables.buffers.count,
                                  .buffers = tables.buffers.items,
                                  .slot_count = FIRST_RESULT_SLOT + graph->array_count};
  return REDIST_OK;
}

redist_status mv_pending_prepare(mv_setup *setup, rt_pool *pool, mv_side sides[2], mv_graph *graph,
                                 mv_pending *pending) {
  MV_LOCALLY(setup, plan_steps(setup, pool, sides, graph, pending));
  RD_TRY(mv_agree(setup));
  int status = rt_create(setup->comm, &pending->program, NULL, RT_OK, &pending->context);
  return setup->status = mv_from_runtime(status, &setup->error);
}

void mv_pending_free(mv_pending *pending) {
  rt_destroy(pending->context);
}

static bool may_write_targets(const mv_pending *pending, const mv_graph *graph,
                              const void *const *from, void *const *to) {
  for (int number = 0; number < graph->array_count; number++) {
    const mv_pending_array *array = &pending->arrays[number];
    if (array->step_count == 0 || !mv_tile_is_row_major(&graph->arrays[number].tiles[RT_TO]) ||
        mv_meets_targets(&array->source, from[number], graph, to))
      return false;
  }
  return pending->reaches_target;
}

int mv_pending_run(const mv_pending *pending, const mv_graph *graph, const void **from,
                   void *const *to, bool *is_done) {
  rt_context *context = pending->context;
  *is_done = may_write_targets(pending, graph, from, to);
  for (int number = 0; number < graph->array_count && !rt_is_idle(context); number++) {
    const mv_pending_array *array = &pending->arrays[number];
    if (array->to_dense.count > 0) {
      void *dense = rt_slot(context, slot_of(array, number, 0));
      mv_copies_run(&array->to_dense, from[number], dense);
      from[number] = dense;
    }
    for (int done = 1; done <= array->step_count; done++) {
      void *result = *is_done && done == array->step_count
                         ? to[number]
                         : rt_slot(context, slot_of(array, number, done));
      RT_TRY(rt_run_step(context, array->first_step + done - 1, from[number], result));
      from[number] = result;
    }
  }
  return RT_OK;
}

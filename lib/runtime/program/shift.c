/* The links last until the offsets change. Making them may fail on one rank, so the ranks agree
 * before any data moves; the same round shows whether they routed alike. */
#include "runtime/program/shift.h"

#include <sched.h>
#include <string.h>

#include "runtime/program/context.h"
#include "runtime/route/shifted.h"

enum { RT_SHIFT_SPINS = 256 };

typedef struct {
  rt_late_task late;
  bool is_routed;
  rt_shift_group groups[REDIST_MAX_DIMS]; /* That the links are for. */
} rt_shift;

RT_API int rt_shift_method(rt_routing *routing) {
  rt_shift *shift = RT_NEW(routing->pool, rt_shift, 1);
  if (!shift)
    return RT_ERROR_NO_MEMORY;
  routing->task->late = &shift->late;
  return RT_OK;
}

static int rt_shift_route(rt_context *context, const rt_step *step, rt_shift *shift,
                          int group_count) {
  rt_late_task *late = &shift->late;
  rt_late_task_clear(late);
  late->task = rt_task_create(&late->pool, step->element, 0);
  if (!late->task)
    return RT_ERROR_NO_MEMORY;
  rt_routing routing = {.pool = &late->pool,
                        .scratch = &late->pool,
                        .rank = context->rank,
                        .network = &context->engine.network,
                        .from = &context->layouts[step->from],
                        .to = &context->layouts[step->to],
                        .task = late->task};
  RT_TRY(rt_route_shift(&routing, group_count, shift->groups));
  return rt_engine_connect_late(&context->engine, late);
}

/* Raises each offset to the highest, and tells whether any rank had a lower one. */
static int rt_shift_agree(rt_context *context, int status, int group_count, rt_shift_group *groups,
                          bool *differed) {
  int64_t words[1 + 2 * REDIST_MAX_DIMS] = {status};
  for (int g = 0; g < group_count; g++) {
    words[1 + 2 * g] = groups[g].offset;
    words[2 + 2 * g] = ~groups[g].offset;
  }
  MPI_Request request;
  RT_TRY(RT_MPI(MPI_Iallreduce(MPI_IN_PLACE, words, 1 + 2 * group_count, MPI_INT64_T, MPI_MAX,
                               context->busy_ranks, &request)));
  /* A peer may need this rank's core, or wait for a step that this rank has started. */
  for (int spins = 0, done = 0; !done; spins += spins <= RT_SHIFT_SPINS) {
    if (spins > RT_SHIFT_SPINS)
      sched_yield();
    rt_engine_progress(&context->engine);
    RT_TRY(RT_MPI(MPI_Test(&request, &done, MPI_STATUS_IGNORE)));
  }
  for (int g = 0; g < group_count; g++) {
    groups[g].offset = words[1 + 2 * g];
    *differed |= words[1 + 2 * g] != ~words[2 + 2 * g];
  }
  return (int)words[0];
}

RT_API int rt_run_shift(rt_context *context, int step, rt_shift_kind kind, int group_count,
                        const rt_shift_group *groups, const void *from, void *to) {
  rt_shift *shift = (rt_shift *)context->steps[step].task->late;
  bool agrees = kind == RT_SHIFT_FREE || (kind == RT_SHIFT_FIXED && !shift->is_routed);
  for (int g = 0; g < group_count; g++) {
    shift->is_routed &= memcmp(&shift->groups[g], &groups[g], sizeof *groups) == 0;
    shift->groups[g] = groups[g];
  }
  int status = RT_OK;
  do {
    bool differed = false;
    if (!shift->is_routed)
      status = rt_shift_route(context, &context->program->steps[step], shift, group_count);
    if (agrees)
      status = rt_shift_agree(context, status, group_count, shift->groups, &differed);
    shift->is_routed = status == RT_OK && !differed;
  } while (status == RT_OK && !shift->is_routed);
  RT_TRY(status);
  return rt_task_run(&context->engine, shift->late.task, &from, &to);
}

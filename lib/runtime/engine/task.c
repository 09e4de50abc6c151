/* A task's memory is in a pool, so only what MPI holds needs freeing. */
#include "runtime/engine/task.h"

#include "runtime/transport/mpi/link_types.h"

RT_API rt_task *rt_task_create(rt_pool *pool, const redist_element *element, int channel) {
  rt_task *task = RT_NEW(pool, rt_task, 1);
  if (task)
    *task = (rt_task){.element = element, .channel = channel};
  return task;
}

RT_API void rt_tasks_free(rt_task *tasks) {
  for (rt_task *task = tasks; task; task = task->next) {
    for (int phase = 0; phase < task->phase_count; phase++)
      rt_transfer_free_types(task->phases[phase]);
    rt_wire_type_free(&task->wire);
    if (task->late)
      rt_late_task_clear(task->late);
  }
}

RT_API void rt_late_task_clear(rt_late_task *late) {
  rt_tasks_free(late->task);
  rt_pool_release(&late->pool);
  late->task = NULL;
}

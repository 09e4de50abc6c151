/* Long kernels let the steps in flight move, since MPI moves messages only within its calls. */
#ifndef RT_PAUSE_H
#define RT_PAUSE_H

#include "runtime/base/api.h"

typedef struct {
  void (*call)(void *data);
  void *data;
} rt_pause;

/* For every few microseconds of work. NULL means that nothing can be in flight. */
static inline __attribute__((unused)) void rt_take_pause(const rt_pause *pause) {
  if (pause)
    pause->call(pause->data);
}

#endif

/* Ops that keep a state in the plan and call functions of the program: sorts, and the ops whose
 * routes depend on data. Both back ends describe them alike. */
#ifndef RT_ROUTINE_H
#define RT_ROUTINE_H

#include "runtime/program/tile.h"

/* Any of the program's functions. Each routine says what it takes them for. */
typedef void rt_function(void);
/* out[i] = f(a[i]) or f(a[i], b[i]). `out` may be `a`. */
typedef void rt_cellwise(const void *a, const void *b, void *out, int64_t count);

/* The op's arrays are those that it reads, and then those that it writes. */
typedef struct {
  int64_t step; /* The row of the step table, with rt_post_method, if the op is routed. */
  int64_t array_count;
  const int64_t *layouts, *sizes; /* For each array; the second of its element. */
  const int64_t *constants;
  rt_function *const *functions;
} rt_routine_settings;

/* Local. Borrows only `tiles`, which has one for each layout. The state lives in the context. */
typedef int rt_prepare(rt_context *context, const rt_tile *tiles,
                       const rt_routine_settings *settings, void **state);
/* Collective over the op's group. */
typedef int rt_perform(void *state, void *const *arrays);

#endif

/* An rt_program as text, so that lowered IR depends on the layout of no C struct. Each line is a
 * keyword and its value. Layouts and elements are numbered in the order of their lines.
 *
 *   sizes 1                     the parameters of f_create
 *   computed add size 0 -2      one more size; the other operators are mul, mod, floordiv, ceildiv
 *   layout [?0{x}] mesh(x=4)
 *   element f32
 *   argument 0 0                a layout and an element; `result` lines follow these
 *   step all_gather 0 1 0       from a layout, to a layout, an element, and any `order`
 *   step shift 0 1 0            the same, for rt_run_shift
 *   step post 2 2 1             the same, for a routed op
 *   buffer 1 0 0                a layout and an element that must fit in a slot
 *   states 2                    how many ops keep something in the plan
 *   may_fail 1                  by an assertion or a callback
 *   memory_limit 65536
 */
#ifndef RT_LOWERED_DESCRIPTION_H
#define RT_LOWERED_DESCRIPTION_H

#include "redist/base.h"
#include "runtime/program/runtime.h"

typedef struct {
  rt_program program;
  const redist_element *const *elements;
  const char *const *formulas; /* For each computed size. */
  int state_count;
} rt_description;

/* The description points into the arena and into the text. */
int rt_description_read(redist_arena *arena, const char *text, rt_description *description);
/* Fills in the computed sizes, after the given ones. */
void rt_description_compute_sizes(const rt_description *description, int64_t *sizes);

#endif

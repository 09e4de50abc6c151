/* Calls of kernels: those with the signature of rt_kernel, and the user's C functions. */
#ifndef RT_LOWERED_CALLS_H
#define RT_LOWERED_CALLS_H

#include "lowered/plan/plan.h"
#include "runtime/program/operand.h"
#include "runtime/program/routine.h"

RT_API void rt_lowered_add_kernel(rt_lowered *plan, int64_t tile_count, rt_kernel *function);
/* Numbers: the state, the layout of each tile, and the kernel's constants. */
RT_API rt_lowered_op rt_lowered_kernel;

/* A state that is this rank's tile of the layout, as the user's function sees it. */
RT_API void rt_lowered_add_description(rt_lowered *plan, int64_t layout, int64_t element_size);
RT_API const redist_tile *rt_lowered_description(const rt_lowered *plan, int64_t state);

/* `words` has the step and the count of arrays, and then their layouts, the sizes of their elements
 * and the constants. */
RT_API void rt_lowered_add_routine(rt_lowered *plan, rt_prepare *prepare, rt_perform *perform,
                                   const int64_t *words, rt_function *const *functions);
/* Its one number is the state. */
RT_API rt_lowered_op rt_lowered_routine;

#endif

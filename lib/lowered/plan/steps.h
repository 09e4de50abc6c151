/* The ops of lowered IR that move tiles. */
#ifndef RT_LOWERED_STEPS_H
#define RT_LOWERED_STEPS_H

#include "lowered/plan/plan.h"

/* Numbers: the first step, and how many run. The tiles between them are in slots 0 and 1 by turns.
 * Reads one tile, and makes one. */
RT_API rt_lowered_op rt_lowered_steps;
/* Numbers: the step, and whether to zero the cells beyond a zero edge. Updates one tile. */
RT_API rt_lowered_op rt_lowered_update_halo;
/* Numbers: the step, its kind, how many groups it has, and the four of each. Reads one tile, and
 * updates one. */
RT_API rt_lowered_op rt_lowered_shift;
/* Numbers: the layout of the new tile, and the size of its element. */
RT_API rt_lowered_op rt_lowered_copy;
/* Numbers: the layout, and the size of its element. Updates one tile. */
RT_API rt_lowered_op rt_lowered_unify;

#endif

/* The local work that lowered IR leaves to lib/kernels. Layouts and elements are numbers in the
 * plan's description, and the first number of an op with a state is that of its state. */
#ifndef RT_LOWERED_KERNELS_H
#define RT_LOWERED_KERNELS_H

#include "lowered/plan/plan.h"

/* Numbers: the two layouts, the element's size, and the offsets. Reads the source, and updates the
 * tile that it goes into. */
RT_API rt_lowered_op rt_lowered_insert;

RT_API void rt_lowered_add_fft(rt_lowered *plan, int64_t from, int64_t to, int64_t dim,
                               int64_t kind, int64_t real_size);
RT_API rt_lowered_op rt_lowered_fft;

/* A reproducible reduction, whose leaves the IR computes on request:
 *
 *   for (rt_lowered_tree(...); rt_lowered_tree_request(plan, state, RT_LEAF_COUNT) > 0;
 *        rt_lowered_tree(...))
 *     (store the leaves in rt_lowered_tree_leaves, as a row of results for each)
 */
enum { RT_FIRST_LEAF, RT_LEAF_COUNT, RT_FIRST_RESULT, RT_RESULT_COUNT, RT_REQUEST_NUMBERS };
RT_API void rt_lowered_add_tree(rt_lowered *plan, int64_t input, int64_t dim, int64_t result,
                                int64_t element,
                                void (*absorb)(void *left, const void *right, int64_t count));
/* Takes the leaves that it last asked for, and writes to its tile the roots that are finished. */
RT_API rt_lowered_op rt_lowered_tree;
RT_API int64_t rt_lowered_tree_request(const rt_lowered *plan, int64_t state, int64_t number);
RT_API void *rt_lowered_tree_leaves(const rt_lowered *plan, int64_t state);

#endif

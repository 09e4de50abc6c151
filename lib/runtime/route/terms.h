/* The terms that a step combines. */
#ifndef RT_TERMS_H
#define RT_TERMS_H

#include "runtime/route/route.h"

/* The ranks that hold the terms of this rank's source tile, by term, in the scratch pool; just
 * this rank if it has none. NULL if out of memory. */
RT_API int *rt_list_terms(rt_routing *routing, int *count);
/* Whether no other group could round differently the result that `copies` members get. */
RT_API bool rt_may_combine_in_any_order(const rt_routing *routing, int copies);

#endif

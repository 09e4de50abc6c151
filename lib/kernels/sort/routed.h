/* redist.routed_sort: a stable sort along a dimension that is split into contiguous blocks. */
#ifndef RT_ROUTED_SORT_H
#define RT_ROUTED_SORT_H

#include "kernels/sort/cuts.h"

/* As the local sort. The group is the owners of a line, in their order. */
RT_API rt_prepare rt_prepare_routed_sort;
RT_API rt_perform rt_perform_routed_sort;

#endif

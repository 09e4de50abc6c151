/* redist.sort: a stable sort of several tiles along a dimension that is whole. */
#ifndef RT_SORT_H
#define RT_SORT_H

#include "kernels/sort/lines.h"

RT_API rt_prepare rt_prepare_sort;
/* Its state may be any rt_sorted_lines. */
RT_API rt_perform rt_perform_sort;

#endif

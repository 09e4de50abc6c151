/* redist.routed_lookup and redist.routed_update: indices go to the ranks that own their rows. The
 * group is the owners of the indexed dimensions. The constants are an rt_errand, the dimensions of
 * a row, the op's `dimensions`, and the count and items of its `index_dimensions`. */
#ifndef RT_ROWS_H
#define RT_ROWS_H

#include "runtime/program/routine.h"

/* Arrays: the table, the indices, and the values. */
RT_API rt_prepare rt_prepare_routed_lookup;
RT_API rt_perform rt_perform_routed_lookup;
/* Arrays: the values, the indices, and the table. With a NULL function, values replace cells. */
RT_API rt_prepare rt_prepare_routed_update;
RT_API rt_perform rt_perform_routed_update;

#endif

/* Makes a transfer reduce. Each cell's terms are combined in one fixed order, so ranks that compute
 * the same cell get the same bits. */
#ifndef RT_FOLD_H
#define RT_FOLD_H

#include "runtime/engine/combine.h"
#include "runtime/transport/transfer.h"

/* Local, but for every rank to call. Links that have a `previous` or that `combine` will fold their
 * cells into the result. There is an element for each array. RT_ERROR_ARGUMENT if the reduction has
 * no meaning for one. */
RT_API int rt_transfer_fold(rt_pool *pool, rt_transfer *transfer,
                            const redist_element *const *elements, int array_count,
                            redist_reduction reduction);

#endif

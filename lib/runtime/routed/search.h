/* redist.routed_search: a binary search for each query, in a table that may be split. */
#ifndef RT_SEARCH_H
#define RT_SEARCH_H

#include "runtime/program/routine.h"

/* Arrays: the queries, the table, and the answers. The group is the table's owners. The function
 * gives a byte for whether a query belongs before a cell. */
RT_API rt_prepare rt_prepare_routed_search;
RT_API rt_perform rt_perform_routed_search;

#endif

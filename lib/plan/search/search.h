/* The cheapest sequence of slice, all_to_all, permute and all_gather between two layouts. */
#ifndef RD_PLAN_SEARCH_SEARCH_H
#define RD_PLAN_SEARCH_SEARCH_H

#include "plan/search/sequence.h"

/* Work for one plan, in units of about 20 ns. */
enum { RD_SEARCH_BUDGET = 16000000 };

/* Gives NULL, or why there is no such sequence. Spends *budget. The layouts must have one shape and
 * the same pending reductions. */
const char *rd_search(redist_arena *arena, const redist_layout *from, const redist_layout *to,
                      int64_t *budget, rd_sequence *sequence);

#endif

#include "runtime/route/terms.h"

RT_API int *rt_list_terms(rt_routing *routing, int *count) {
  const rt_placement *from = &routing->sides[RT_FROM];
  int64_t position = rt_position_of(from, routing->rank);
  *count = position < 0 ? 1 : (int)rd_digits_product(&from->term);
  int *ranks = RT_NEW(routing->scratch, int, *count);
  for (int term = 0; ranks && term < *count; term++)
    ranks[term] = position < 0 ? routing->rank : rt_term_holder(from, position, term);
  return ranks;
}

RT_API bool rt_may_combine_in_any_order(const rt_routing *routing, int copies) {
  redist_element_kind kind = routing->task->element->kind;
  return kind == REDIST_SIGNED || kind == REDIST_UNSIGNED ||
         rd_digits_product(&routing->sides[RT_TO].replica) == copies;
}

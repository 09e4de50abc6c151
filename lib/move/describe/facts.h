/* What must be the same on every rank. */
#ifndef MV_FACTS_H
#define MV_FACTS_H

#include "move/describe/side.h"
#include "redist/element.h"

/* Starts zeroed. */
typedef struct {
  int64_t reduction, cells; /* Of a reverse. */
  mv_digest elements, layouts, path;
  int64_t dim_count; /* -1 from a rank that has failed. */
  int64_t shape[REDIST_MAX_DIMS];
} mv_facts;

void mv_facts_note_shape(mv_facts *facts, const mv_side *side);
void mv_facts_note_element(mv_facts *facts, const redist_element *element);

enum { MV_RIDING_WORDS = 21 };

/* Collective and agreed. Fails if a rank's facts are not rank 0's. In the same round, each of
 * MV_RIDING_WORDS words at `riders` becomes its highest over the ranks; NULL for none. */
redist_status mv_facts_agree(mv_setup *setup, const mv_facts *facts, int64_t *riders);

#endif

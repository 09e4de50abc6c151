/* What a search gives. */
#ifndef RD_PLAN_SEARCH_SEQUENCE_H
#define RD_PLAN_SEARCH_SEQUENCE_H

#include "redist/plan.h"

typedef struct {
  int count;
  redist_step *steps; /* With only their kinds and layouts. */
  bool complete;      /* False if a cheaper sequence may exist. */
} rd_sequence;

#endif

/* Partners are ranks that wait for each other in collectives, directly or through others. */
#ifndef RD_IMPORT_PER_RANK_PARTNERS_H
#define RD_IMPORT_PER_RANK_PARTNERS_H

#include "import/per_rank/collective.h"

typedef struct {
  RD_VECTOR(rd_groups) groups; /* One entry for each size above 1. */
  uint32_t axes;               /* Along which some partners differ. */
} rd_partners;

/* The partners of the op, if it is a redist.collective, and of those inside it. Ranks that differ
 * only along axes that are not `manual` count as one, so each group lies along the manual axes. */
rd_partners rd_partners_within(rd_ir *ir, MlirOperation op, rd_manual manual);

#endif

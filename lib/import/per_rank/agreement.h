/* Proves that values of a per-rank region are the same on several ranks. */
#ifndef RD_IMPORT_PER_RANK_AGREEMENT_H
#define RD_IMPORT_PER_RANK_AGREEMENT_H

#include "ir/manual.h"

/* Whether ranks that differ only along those axes surely have the same bits in each value. */
bool rd_ranks_agree(rd_ir *ir, rd_values values, rd_manual along);

#endif

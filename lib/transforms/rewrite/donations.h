/* A donated argument and its result get one layout, unless annotations give them two. */
#ifndef RD_TRANSFORMS_DONATIONS_H
#define RD_TRANSFORMS_DONATIONS_H

#include "ir/ir.h"

/* Before the search: shares each pair's annotation. Gives the arguments that now have the same
 * annotation as their result, or none either. */
rd_integers rd_tie_donations(rd_ir *ir, MlirOperation function);
/* After it has chosen what those left open: the results follow the arguments. */
void rd_settle_donations(rd_ir *ir, MlirOperation function, rd_integers tied);

#endif

/* The loop nest of a reduction. */
#ifndef RD_EMIT_REDUCTIONS_H
#define RD_EMIT_REDUCTIONS_H

#include "emit/kernel/nest.h"

void rd_write_reduction(rd_nest *nest);

#endif

/* The loops over bands, around kernels with redist.arriving or redist.leaving. In them, `bands` is
 * the rt_bands. */
#ifndef RD_EMIT_BANDS_H
#define RD_EMIT_BANDS_H

#include "emit/kernel/scope.h"

/* These go around every op of f_run, and do nothing for most. */
void rd_open_bands(rd_scope *run, MlirOperation op);
void rd_close_bands(rd_scope *run, MlirOperation op);
/* The loop of a product that bands cut, or -1. */
int rd_banded_loop(const rd_scope *run, MlirOperation op);

#endif

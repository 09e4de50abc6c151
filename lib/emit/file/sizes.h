/* The size parameters that f_create computes from those that it is given. */
#ifndef RD_EMIT_SIZES_H
#define RD_EMIT_SIZES_H

#include "emit/state/function.h"

/* Settles the function's numbers of sizes. Call it once the body has been translated. */
void rd_translate_sizes(rd_function *function);

#endif

/* Choosing the order of a kernel's loops from what it reads. */
#ifndef RD_EMIT_LOOP_ORDER_H
#define RD_EMIT_LOOP_ORDER_H

#include "emit/kernel/kernel.h"

/* Loops that run once are left out of every list. */
typedef struct {
  rd_integers kept;    /* The loops of the output, in its order. */
  rd_integers reduced; /* The others, outermost first. */
  /* If not empty, all of them, with one of `kept` innermost: the output then accumulates in
   * memory. */
  rd_integers interleaved;
  /* A loop along which an input is contiguous while the output is not, or -1. */
  int across;
} rd_loop_order;

/* Call it once the body has been written, at indices `loops`. Reduced loops keep their order
 * unless the combiners are `associative`. */
rd_loop_order rd_order_loops(const rd_kernel *kernel, const char *const *loops, bool associative);

#endif

/* Takes a lookup out of the body of a linalg.generic, as a redist.routed_lookup. */
#ifndef RD_TRANSFORMS_ROUTING_LOOKUPS_H
#define RD_TRANSFORMS_ROUTING_LOOKUPS_H

#include "ir/ir.h"

typedef struct {
  MlirOperation extract;
  rd_integers tied;    /* For each dimension of the table: the loop that it follows, or -1. */
  rd_integers spanned; /* The loops that the other indices depend on. */
} rd_lookup;

/* Fills in `spanned`. False if the indices cannot be worked out ahead, or are the same throughout.
 */
bool rd_read_lookup(rd_ir *ir, rd_lookup *lookup);
/* Gives the new op. The generic is made again, with the same ops in its body. */
MlirOperation rd_route_lookup(rd_ir *ir, rd_lookup lookup);

#endif

/* The order of a kernel's loops: redist.loops, redist.across and redist.lanes. */
#ifndef RD_SCHEDULE_LOOPS_H
#define RD_SCHEDULE_LOOPS_H

#include "schedule/form/generics.h"

/* Loops that run once are left out of every list. Outer loops come first. */
typedef struct {
  rd_integers all;
  rd_integers kept;    /* The loops of the output. */
  rd_integers reduced; /* The others. */
  /* Whether one of `kept` is inside one of `reduced`: the output then accumulates in memory. */
  bool interleaved;
  int across;          /* A loop of a map that goes in square blocks with the innermost, or -1. */
  int lanes;           /* How many trips of the innermost loop run side by side; 0 for just one. */
  bool cells_in_lanes; /* Whether there are lanes, and that loop is one of `kept`. */
} rd_loop_order;

/* What the attributes say. Without them, the output's loops are in its order, around the others. */
rd_loop_order rd_loop_order_of(rd_ir *ir, MlirOperation op, const rd_generic *generic);
/* Reports an error if the attributes would change what the op computes. */
bool rd_check_loop_order(rd_ir *ir, MlirOperation op, const rd_generic *generic);

/* Whether each cell is a sum of so few floats that their loops, if innermost, are best written out.
 * The C compiler can then vectorise along the output, as in a map. */
bool rd_is_short_sum(MlirOperation op, const rd_generic *generic, const rd_loop_order *order);

typedef enum {
  RD_IN_ORDER,
  RD_ANY_ORDER,         /* Some combiners are of integers, which C compilers reorder themselves. */
  RD_ANY_ORDER_IN_LANES /* All have a neutral float. */
} rd_freedom;

/* How the combiners of a reduction may be applied. */
rd_freedom rd_freedom_of(MlirOperation op, const rd_generic *generic);
/* For a fold that picks one element along one loop: its RD_POSITION. Otherwise -1. */
int rd_picked_position(MlirOperation op, const rd_generic *generic);
/* The float that such a combiner leaves every value unchanged with. */
double rd_neutral_of(MlirOperation combiner);

#endif

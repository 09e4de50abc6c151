/* Folds that pick one element and say where it was, such as argmax. */
#ifndef RD_TRANSFORMS_ANALYSIS_SELECTION_H
#define RD_TRANSFORMS_ANALYSIS_SELECTION_H

#include "ir/generic.h"

/* On such a fold: the number of the output that has the position of the element picked so far. Two
 * candidates can then be compared in their order, so the blocks need not follow one another. */
#define RD_POSITION "redist.position"

/* That output, for a generic with one reducing loop; -1 if it is no such fold. */
int rd_position_output(rd_ir *ir, MlirOperation op, const rd_generic *generic);

#endif

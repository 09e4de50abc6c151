/* Folds that pick one element and say where it was, such as argmax. */
#ifndef RD_TRANSFORMS_ANALYSIS_SELECTION_H
#define RD_TRANSFORMS_ANALYSIS_SELECTION_H

#include "ir/generic.h"

/* The output for RD_POSITION, of a generic with one reducing loop; -1 if it is no such fold. */
int rd_position_output(rd_ir *ir, MlirOperation op, const rd_generic *generic);

#endif

/* Where in its source an op stands. */
#ifndef RD_DIALECT_DIAGNOSTICS_H
#define RD_DIALECT_DIAGNOSTICS_H

#include "ir/ir.h"

typedef struct {
  MlirStringRef file;
  int line, column;
} rd_position;

/* The innermost place in a file that the location names. False if it names none. */
bool rd_position_of(MlirLocation location, rd_position *position);

#endif

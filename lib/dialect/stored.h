/* What every pass and the translator do first with IR that may come from a file. */
#ifndef RD_DIALECT_STORED_H
#define RD_DIALECT_STORED_H

#include "ir/ir.h"

/* Checks the module's nesting and its version, and brings an earlier version up to date. */
bool rd_open_stored(rd_ir *ir, MlirOperation module);

#endif

/* The static data that describes a function to the runtime. */
#ifndef RD_EMIT_TABLES_H
#define RD_EMIT_TABLES_H

#include "emit/state/function.h"

/* Defines <prefix>_program and all that it points to. */
void rd_write_tables(rd_function *function, rd_code *code);

#endif

/* The static data that describes a function to the runtime. */
#ifndef RD_EMIT_TABLES_H
#define RD_EMIT_TABLES_H

#include "emit/function.h"

/* Defines <prefix>_program and all that it points to. */
void rd_write_tables(rd_function *function, rd_code *code);
/* A layout for a comment; its mesh is left out where the function has only one. */
const char *rd_describe_layout(const rd_function *function, const redist_layout *layout);

#endif

/* A function's arguments and results as users know them: in the header, the table and the report.
 */
#ifndef RD_EMIT_SIGNATURE_H
#define RD_EMIT_SIGNATURE_H

#include "emit/state/function.h"

/* As a redist_port. */
typedef struct {
  const char *name, *element, *layout;
  int64_t element_bytes, donated_to;
} rd_port_description;

/* `port` counts the arguments and then the results. */
rd_port_description rd_describe_port(const rd_function *function, int port);
/* Writes the statements of f_signature. */
void rd_write_signature(const rd_function *function, rd_code *code);

#endif

/* Translating the body of one public function. */
#ifndef RD_EMIT_BODY_H
#define RD_EMIT_BODY_H

#include "emit/state/function.h"

rd_function *rd_function_start(rd_module *module, MlirOperation op);
/* Fills in all that rd_define_interface writes. Reports every op that it cannot translate. */
void rd_translate_body(rd_function *function);

#endif

/* The `main` of redist-translate --main. */
#ifndef RD_EMIT_MAIN_H
#define RD_EMIT_MAIN_H

#include "emit/text/module.h"

/* After all functions are translated. */
void rd_emit_main(rd_module *module);

#endif

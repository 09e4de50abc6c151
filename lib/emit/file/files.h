/* The text of the C file and of its header. */
#ifndef RD_EMIT_FILES_H
#define RD_EMIT_FILES_H

#include "emit/state/function.h"

/* Both need module->program to be complete. */
const char *rd_header_text(rd_module *module);
const char *rd_source_text(rd_module *module, const char *file_name, bool has_main);

#endif

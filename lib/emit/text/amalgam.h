/* Pasting the parts of the runtime that a program uses. */
#ifndef RD_EMIT_AMALGAM_H
#define RD_EMIT_AMALGAM_H

#include "emit/text/code.h"

/* The text of a header, named as in an #include line. */
const char *rd_runtime_header(redist_arena *arena, const char *header);
bool rd_runtime_has_source(redist_arena *arena, const char *header);
/* Appends the headers and all that they include, and then the source file of each that has one.
 * `pasted` names a header that the text already has. */
void rd_paste_runtime(rd_text *text, rd_strings headers, const char *pasted);
/* Whether any file of the runtime has this identifier. */
bool rd_runtime_uses(const char *identifier);

#endif

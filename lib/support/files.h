/* Whole files. The path "-" is standard input or output. */
#ifndef RD_SUPPORT_FILES_H
#define RD_SUPPORT_FILES_H

#include "support/text.h"

enum { RD_MAX_INPUT_BYTES = 128 << 20 };

/* Appends to `contents`. Refuses more than RD_MAX_INPUT_BYTES. */
redist_status rd_file_read(const char *path, rd_text *contents, redist_error *error);

typedef struct {
  const char *path, *data;
  size_t length;
} rd_file;

/* Replaces the files only once all of them have been written in full beside their targets. A
 * file that is replaced keeps its permissions. */
redist_status rd_files_write(redist_arena *arena, const rd_file *files, int count,
                             redist_error *error);

/* Whether both name one regular file that exists. */
bool rd_is_same_file(const char *a, const char *b);

#endif

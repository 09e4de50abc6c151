/* Writing indented C, and keeping text from the input as text. */
#ifndef RD_EMIT_CODE_H
#define RD_EMIT_CODE_H

#include "support/text.h"

typedef struct {
  rd_text text;
  int depth;
  bool has_heading; /* Whether the last line belongs with the next. */
} rd_code;

typedef RD_VECTOR(const char *) rd_strings;

rd_code rd_code_start(redist_arena *arena, int depth);
/* A long line is broken after a comma. */
void rd_line(rd_code *code, const char *format, ...) RD_PRINTF(2, 3);
/* The line and a brace; what follows is indented until rd_close. */
void rd_open(rd_code *code, const char *format, ...) RD_PRINTF(2, 3);
void rd_else(rd_code *code);
void rd_close(rd_code *code);
/* Closes with `ending`, such as "};". */
void rd_close_with(rd_code *code, const char *ending);
/* Opens a loop over [0, end) with a new int64_t. */
void rd_open_loop(rd_code *code, const char *index, const char *end);
/* An empty line, unless one, a heading or the start of a block is just above. */
void rd_blank(rd_code *code);
/* Any bytes are safe in it. A newline starts a new line of the comment. */
void rd_comment(rd_code *code, const char *format, ...) RD_PRINTF(2, 3);
/* Indents `more` to the current depth. */
void rd_code_append(rd_code *code, const rd_code *more);

/* Printable ASCII on one line, shortened if it is very long: input text for a comment. */
const char *rd_quote_text(redist_arena *arena, const char *text);
const char *rd_string_literal(redist_arena *arena, const char *text);
const char *rd_integer_literal(redist_arena *arena, int64_t value);
/* A compound literal of that integer type, or NULL if it would be empty. */
const char *rd_array_literal(redist_arena *arena, const char *type, const int64_t *values,
                             int64_t count);
const char *rd_join(redist_arena *arena, rd_strings items, const char *separator);
/* Appends `item` unless the list has it. */
void rd_push_once(redist_arena *arena, rd_strings *list, const char *item);

#endif

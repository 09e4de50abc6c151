/* Writing indented C, and keeping text from the input as text. */
#include "emit/text/code.h"

#include <inttypes.h>
#include <string.h>

enum { LINE_WIDTH = 100, CONTINUATION = 4, LONGEST_QUOTE = 240 };

rd_code rd_code_start(redist_arena *arena, int depth) {
  return (rd_code){.text = {.arena = arena}, .depth = depth};
}

static const char *formatted(redist_arena *arena, const char *format, va_list values)
    RD_PRINTF(2, 0);
static const char *formatted(redist_arena *arena, const char *format, va_list values) {
  rd_text text = {.arena = arena};
  rd_text_vprintf(&text, format, values);
  return rd_text_string(&text);
}

/* How much of `rest` goes on a line with that much room: all of it, or up to the comma that is
 * least deep in brackets, and the last of those. */
static size_t line_length(const char *rest, int room) {
  size_t best = 0, i = 0;
  int depth = 0, best_depth = 0;
  bool quoted = false;
  for (; rest[i] && ((int)i < room || best == 0); i++) {
    if (quoted && rest[i] == '\\')
      i++;
    else if (rest[i] == '"')
      quoted = !quoted;
    else if (quoted)
      continue;
    else if (strchr("({[", rest[i]))
      depth++;
    else if (strchr(")}]", rest[i]))
      depth--;
    else if (rest[i] == ',' && rest[i + 1] == ' ' &&
             (best == 0 || depth <= best_depth || (int)best < room / 3)) {
      best = i + 1;
      best_depth = depth;
    }
  }
  return (rest[i] || (int)i > room) && best > 0 ? best : i;
}

static void put_line(rd_code *code, const char *line, const char *ending) {
  int indent = 2 * code->depth;
  code->has_heading = false;
  for (const char *rest = line;; indent = 2 * code->depth + CONTINUATION) {
    size_t length = line_length(rest, LINE_WIDTH - indent - (int)strlen(ending));
    rd_text_printf(&code->text, "%*s", indent, "");
    rd_text_append(&code->text, rest, length);
    if (!rest[length])
      break;
    rd_text_put(&code->text, "\n");
    rest += length + 1;
  }
  rd_text_printf(&code->text, "%s\n", ending);
}

void rd_line(rd_code *code, const char *format, ...) {
  va_list values;
  va_start(values, format);
  put_line(code, formatted(code->text.arena, format, values), "");
  va_end(values);
}

void rd_open(rd_code *code, const char *format, ...) {
  va_list values;
  va_start(values, format);
  put_line(code, formatted(code->text.arena, format, values), " {");
  va_end(values);
  code->depth++;
}

void rd_else(rd_code *code) {
  rd_close_with(code, "} else {");
  code->depth++;
}

void rd_close(rd_code *code) {
  rd_close_with(code, "}");
}

void rd_close_with(rd_code *code, const char *ending) {
  code->depth--;
  put_line(code, ending, "");
}

void rd_open_loop(rd_code *code, const char *index, const char *end) {
  rd_open(code, "for (int64_t %s = 0; %s < %s; %s++)", index, index, end, index);
}

void rd_blank(rd_code *code) {
  const rd_text *text = &code->text;
  if (!code->has_heading && text->length >= 2 && !strchr("\n{", text->data[text->length - 2]))
    rd_text_put(&code->text, "\n");
}

/* Whether the two bytes would open or close a comment, or start a trigraph. */
static bool is_special_pair(char first, char second) {
  return (first == '*' && second == '/') || (first == '/' && second == '*') ||
         (first == '?' && second == '?');
}

void rd_comment(rd_code *code, const char *format, ...) {
  va_list values;
  va_start(values, format);
  const char *comment = formatted(code->text.arena, format, values);
  va_end(values);
  rd_text *text = &code->text;
  rd_text_printf(text, "%*s/* ", 2 * code->depth, "");
  for (const char *at = comment; *at; at++) {
    if (*at == '\n') {
      rd_text_printf(text, "\n%*s *%s", 2 * code->depth, "", at[1] == '\n' ? "" : " ");
      continue;
    }
    rd_text_append(text, at, 1);
    if (is_special_pair(at[0], at[1]))
      rd_text_put(text, " ");
    else if (at[0] == '\\' && at[1] == '\n')
      rd_text_put(text, "."); /* Or it would join the two lines. */
  }
  rd_text_put(text, " */\n");
}

void rd_code_append(rd_code *code, const rd_code *more) {
  for (const char *line = rd_text_string(&more->text); *line;) {
    size_t length = strcspn(line, "\n");
    rd_text_printf(&code->text, "%*s", length ? 2 * code->depth : 0, "");
    rd_text_append(&code->text, line, length + 1);
    line += length + 1;
  }
}

static bool is_printable(char byte) {
  return byte >= ' ' && byte <= '~';
}

const char *rd_quote_text(redist_arena *arena, const char *text) {
  rd_text quoted = {.arena = arena};
  for (; *text && quoted.length < LONGEST_QUOTE; text++) {
    if (is_printable(*text))
      rd_text_append(&quoted, text, 1);
    else
      rd_text_printf(&quoted, "\\%02X", (unsigned char)*text);
  }
  rd_text_put(&quoted, *text ? "..." : "");
  return rd_text_string(&quoted);
}

const char *rd_string_literal(redist_arena *arena, const char *text) {
  rd_text literal = {.arena = arena};
  rd_text_put(&literal, "\"");
  for (; *text; text++) {
    if (is_printable(*text))
      rd_text_printf(&literal, "%s%c", strchr("\"\\?", *text) ? "\\" : "", *text);
    else
      rd_text_printf(&literal, "\\%03o", (unsigned char)*text);
  }
  rd_text_put(&literal, "\"");
  return rd_text_string(&literal);
}

const char *rd_integer_literal(redist_arena *arena, int64_t value) {
  return value == INT64_MIN ? "INT64_MIN" : rd_format(arena, "%" PRId64, value);
}

const char *rd_array_literal(redist_arena *arena, const char *type, const int64_t *values,
                             int64_t count) {
  if (count == 0)
    return "NULL";
  rd_text literal = {.arena = arena};
  rd_text_printf(&literal, "(const %s[]){", type);
  for (int64_t i = 0; i < count; i++)
    rd_text_printf(&literal, "%" PRId64 "%s", values[i], i + 1 < count ? ", " : "}");
  return rd_text_string(&literal);
}

const char *rd_join(redist_arena *arena, rd_strings items, const char *separator) {
  rd_text text = {.arena = arena};
  for (int i = 0; i < items.count; i++)
    rd_text_printf(&text, "%s%s", i ? separator : "", items.items[i]);
  return rd_text_string(&text);
}

void rd_push_once(redist_arena *arena, rd_strings *list, const char *item) {
  for (int i = 0; i < list->count; i++)
    if (strcmp(list->items[i], item) == 0)
      return;
  RD_PUSH(arena, list, item);
}

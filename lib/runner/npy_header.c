/* A header is a magic string, a version, a length and a Python dictionary. */
#include "runner/npy_header.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "support/checked.h"

#define RT_NPY_MAGIC "\x93NUMPY"
enum { RT_NPY_MAGIC_BYTES = 6, RT_NPY_LENGTH_AT = 8, RT_NPY_ALIGNMENT = 64 };

RT_API void rt_npy_print(rt_npy_text *text, const char *format, ...) {
  size_t room = sizeof text->data - text->length;
  va_list values;
  va_start(values, format);
  int wanted = vsnprintf(text->data + text->length, room, format, values);
  va_end(values);
  bool fits = wanted >= 0 && (size_t)wanted < room;
  text->length += fits ? (size_t)wanted : room - 1;
  text->overflowed |= !fits;
}

RT_API void rt_npy_print_shape(rt_npy_text *text, int dim_count, const int64_t *extents) {
  rt_npy_print(text, "(");
  for (int d = 0; d < dim_count; d++) {
    if (extents[d] < 0)
      rt_npy_print(text, "%s?", d ? "," : "");
    else
      rt_npy_print(text, "%s%lld", d ? "," : "", (long long)extents[d]);
  }
  rt_npy_print(text, dim_count == 1 ? ",)" : ")");
}

typedef struct {
  const unsigned char *at, *end;
  const char *expected; /* The first failure. */
  bool latin1;          /* As in versions 1 and 2. Strings are kept as UTF-8. */
} rt_npy_reader;

static bool rt_npy_fail(rt_npy_reader *reader, const char *expected) {
  if (!reader->expected)
    reader->expected = expected;
  return false;
}

/* The next byte that is not white space, or -1. */
static int rt_npy_peek(rt_npy_reader *reader) {
  while (reader->at < reader->end && *reader->at && strchr(" \t\r\n", *reader->at))
    reader->at++;
  return reader->at < reader->end ? *reader->at : -1;
}

static bool rt_npy_accept(rt_npy_reader *reader, const char *token) {
  size_t length = strlen(token);
  rt_npy_peek(reader);
  if ((size_t)(reader->end - reader->at) < length || memcmp(reader->at, token, length) != 0)
    return false;
  reader->at += length;
  return true;
}

/* Copies a string, changing its quotes to single ones. */
static bool rt_npy_read_string(rt_npy_reader *reader, rt_npy_text *text) {
  int quote = rt_npy_peek(reader);
  if (quote != '\'' && quote != '"')
    return rt_npy_fail(reader, "a string");
  rt_npy_print(text, "'");
  for (reader->at++; reader->at < reader->end && *reader->at >= ' '; reader->at++) {
    if (*reader->at == quote) {
      reader->at++;
      rt_npy_print(text, "'");
      return true;
    }
    if (*reader->at == '\\' && reader->at + 1 < reader->end && reader->at[1] >= ' ')
      rt_npy_print(text, "%c", *reader->at++);
    else if (*reader->at == '\'')
      rt_npy_print(text, "\\");
    if (reader->latin1 && *reader->at > 127)
      rt_npy_print(text, "%c%c", 0xC0 | *reader->at >> 6, 0x80 | (*reader->at & 0x3F));
    else
      rt_npy_print(text, "%c", *reader->at);
  }
  return rt_npy_fail(reader, "the end of a string");
}

/* A string, or a record's nested lists and tuples. */
static bool rt_npy_read_type(rt_npy_reader *reader, rt_npy_text *type) {
  int depth = 0;
  do {
    int next = rt_npy_peek(reader);
    if (next == '\'' || next == '"') {
      if (!rt_npy_read_string(reader, type))
        return false;
    } else if (next > 0 && strchr(depth ? "[]()0123456789," : "[", next)) {
      depth += (next == '[' || next == '(') - (next == ']' || next == ')');
      rt_npy_print(type, "%c", *reader->at++);
    } else {
      return rt_npy_fail(reader, "a type");
    }
  } while (depth > 0);
  return !type->overflowed || rt_npy_fail(reader, "a shorter type");
}

static bool rt_npy_read_extent(rt_npy_reader *reader, int64_t *extent) {
  int first = rt_npy_peek(reader);
  if (first < '0' || first > '9')
    return rt_npy_fail(reader, "an extent");
  for (*extent = 0; reader->at < reader->end && *reader->at >= '0' && *reader->at <= '9';)
    if (!rd_multiply(*extent, 10, extent) || !rd_add(*extent, *reader->at++ - '0', extent))
      return rt_npy_fail(reader, "an extent below 2^63");
  rt_npy_accept(reader, "L"); /* As Python 2 wrote them. */
  return true;
}

static bool rt_npy_read_shape(rt_npy_reader *reader, rt_npy_header *header) {
  if (!rt_npy_accept(reader, "("))
    return rt_npy_fail(reader, "a shape");
  while (!rt_npy_accept(reader, ")")) {
    if (header->dim_count == RT_NPY_MAX_DIMS)
      return rt_npy_fail(reader, "fewer dimensions");
    if (!rt_npy_read_extent(reader, &header->extents[header->dim_count++]))
      return false;
    if (!rt_npy_accept(reader, ",") && rt_npy_peek(reader) != ')')
      return rt_npy_fail(reader, "',' or ')'");
  }
  return true;
}

static bool rt_npy_read_order(rt_npy_reader *reader, rt_npy_header *header) {
  header->fortran_order = rt_npy_accept(reader, "True");
  return header->fortran_order || rt_npy_accept(reader, "False") ||
         rt_npy_fail(reader, "True or False");
}

/* Takes the key and its colon, unless it has been seen before. */
static bool rt_npy_accept_key(rt_npy_reader *reader, const char *key, bool *seen) {
  rt_npy_reader trial = *reader;
  const char *quote = rt_npy_peek(&trial) == '"' ? "\"" : "'";
  if (*seen || !rt_npy_accept(&trial, quote) || !rt_npy_accept(&trial, key) ||
      !rt_npy_accept(&trial, quote) || !rt_npy_accept(&trial, ":"))
    return false;
  *reader = trial;
  *seen = true;
  return true;
}

static bool rt_npy_read_dictionary(rt_npy_reader *reader, rt_npy_header *header) {
  bool type = false, order = false, shape = false;
  if (!rt_npy_accept(reader, "{"))
    return rt_npy_fail(reader, "'{'");
  while (!type || !order || !shape) {
    if (rt_npy_accept_key(reader, "descr", &type))
      rt_npy_read_type(reader, &header->type);
    else if (rt_npy_accept_key(reader, "fortran_order", &order))
      rt_npy_read_order(reader, header);
    else if (rt_npy_accept_key(reader, "shape", &shape))
      rt_npy_read_shape(reader, header);
    else
      rt_npy_fail(reader, "each of the keys 'descr', 'fortran_order' and 'shape' once");
    if (reader->expected)
      return false;
    if (!rt_npy_accept(reader, ",") && rt_npy_peek(reader) != '}')
      return rt_npy_fail(reader, "',' or '}'");
  }
  return (rt_npy_accept(reader, "}") && rt_npy_peek(reader) < 0) ||
         rt_npy_fail(reader, "the end of the header");
}

static bool rt_npy_check_magic(const unsigned char *bytes, size_t length, rt_npy_text *why) {
  if (length >= RT_NPY_LENGTH_AT && memcmp(bytes, RT_NPY_MAGIC, RT_NPY_MAGIC_BYTES) == 0)
    return true;
  rt_npy_print(why, "expected a .npy file, found ");
  if (length < RT_NPY_LENGTH_AT)
    rt_npy_print(why, "only %zu bytes", length);
  else if (memcmp(bytes, "PK", 2) == 0)
    rt_npy_print(why, "a zip archive such as .npz; save each array with numpy.save");
  else
    rt_npy_print(why, "one that does not start with \\x93NUMPY");
  return false;
}

static size_t rt_npy_dictionary_start(int version) {
  return RT_NPY_LENGTH_AT + (version == 1 ? 2 : 4);
}

RT_API bool rt_npy_parse_header(const unsigned char *bytes, size_t length, rt_npy_header *header,
                                rt_npy_text *why) {
  memset(header, 0, sizeof *header);
  if (!rt_npy_check_magic(bytes, length, why))
    return false;
  int version = bytes[RT_NPY_MAGIC_BYTES], minor = bytes[RT_NPY_MAGIC_BYTES + 1];
  if (version < 1 || version > 3 || minor != 0) {
    rt_npy_print(why, "expected .npy version 1.0, 2.0 or 3.0, found %d.%d", version, minor);
    return false;
  }
  size_t start = rt_npy_dictionary_start(version);
  long long end = (long long)start;
  for (size_t i = RT_NPY_LENGTH_AT; i < start && i < length; i++)
    end += (long long)bytes[i] << 8 * (i - RT_NPY_LENGTH_AT);
  if (end > RT_NPY_MAX_HEADER_BYTES) {
    rt_npy_print(why, "expected a header of at most %d bytes, found %lld", RT_NPY_MAX_HEADER_BYTES,
                 end);
    return false;
  }
  if (end > (long long)length) {
    rt_npy_print(why, "truncated: expected a header of %lld bytes, found %zu", end, length);
    return false;
  }
  header->data_offset = end;
  rt_npy_reader reader = {bytes + start, bytes + end, NULL, version < 3};
  if (rt_npy_read_dictionary(&reader, header))
    return true;
  rt_npy_print(why, "malformed header: expected %s at byte %td", reader.expected,
               reader.at - bytes);
  return false;
}

RT_API void rt_npy_format_header(rt_npy_header *header, unsigned char *bytes) {
  int version = 1;
  for (size_t i = 0; i < header->type.length; i++)
    if ((unsigned char)header->type.data[i] > 127)
      version = 3; /* The only one that holds UTF-8. */
  rt_npy_text shape = {0};
  rt_npy_print_shape(&shape, header->dim_count, header->extents);

  size_t start = rt_npy_dictionary_start(version);
  size_t used = start + (size_t)snprintf((char *)bytes + start, RT_NPY_MAX_HEADER_BYTES - start,
                                         "{'descr': %s, 'fortran_order': False, 'shape': %.2000s}",
                                         header->type.data, shape.data);
  size_t end = (used / RT_NPY_ALIGNMENT + 1) * RT_NPY_ALIGNMENT;
  memset(bytes + used, ' ', end - used);
  bytes[end - 1] = '\n';
  for (size_t i = 0; i < RT_NPY_MAGIC_BYTES; i++)
    bytes[i] = (unsigned char)RT_NPY_MAGIC[i];
  bytes[RT_NPY_MAGIC_BYTES] = (unsigned char)version;
  bytes[RT_NPY_MAGIC_BYTES + 1] = 0;
  for (size_t i = RT_NPY_LENGTH_AT; i < start; i++)
    bytes[i] = (unsigned char)((end - start) >> 8 * (i - RT_NPY_LENGTH_AT));
  header->data_offset = (int64_t)end;
}

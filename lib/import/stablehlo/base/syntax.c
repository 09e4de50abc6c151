/* Parses StableHLO's enumerations and dimension numbers. */
#include "import/stablehlo/base/syntax.h"

#include <string.h>

#include "redist/layout.h"

static void expect_dialect(rd_scanner *scanner, const char *separator) {
  rd_scan_expect(scanner, "#");
  if (!rd_scan_accept(scanner, "chlo"))
    rd_scan_expect(scanner, "stablehlo");
  rd_scan_expect(scanner, separator);
  rd_scan_name(scanner, "the name of an attribute");
}

static int scan_word(rd_scanner *scanner, const char *const *words) {
  size_t offset = rd_scan_offset(scanner);
  const char *word = rd_scan_name(scanner, "a name");
  for (int i = 0; words[i]; i++)
    if (strcmp(word, words[i]) == 0)
      return i;
  rd_scan_fail(scanner, offset, REDIST_INVALID, "unknown name '%s'", word);
  return 0;
}

int rd_hlo_scan_choice(rd_scanner *scanner, const char *const *words) {
  expect_dialect(scanner, "<");
  int choice = scan_word(scanner, words);
  rd_scan_expect(scanner, ">");
  return choice;
}

static rd_integers scan_integers(rd_scanner *scanner) {
  rd_integers list = {0};
  if (!rd_scan_accept(scanner, "["))
    RD_PUSH(scanner->arena, &list, rd_scan_integer(scanner, "a dimension or a list of them"));
  else
    for (int i = 0; rd_scan_item(scanner, i, "]"); i++)
      RD_PUSH(scanner->arena, &list, rd_scan_integer(scanner, "a dimension"));
  return list;
}

/* Takes what precedes the first field, and counts the names. */
static int open_fields(rd_scanner *scanner, const char *const *names) {
  int count = 0;
  while (names[count])
    count++;
  expect_dialect(scanner, ".");
  rd_scan_expect(scanner, "<");
  return count;
}

static int scan_key(rd_scanner *scanner, const char *const *names) {
  int field = scan_word(scanner, names);
  rd_scan_expect(scanner, "=");
  return field;
}

rd_integers *rd_hlo_scan_fields(rd_scanner *scanner, const char *const *names) {
  rd_integers *fields = RD_NEW(scanner->arena, rd_integers, open_fields(scanner, names));
  for (int i = 0; rd_scan_item(scanner, i, ">"); i++) {
    int field = scan_key(scanner, names);
    fields[field] = scan_integers(scanner);
  }
  return fields;
}

const char **rd_hlo_scan_words(rd_scanner *scanner, const char *const *names) {
  int count = open_fields(scanner, names);
  const char **words = RD_NEW(scanner->arena, const char *, count);
  for (int i = 0; i < count; i++)
    words[i] = "";
  for (int i = 0; rd_scan_item(scanner, i, ">"); i++) {
    int field = scan_key(scanner, names);
    words[field] = rd_scan_name(scanner, "a word");
  }
  return words;
}

static int64_t scan_role(rd_scanner *scanner, const char *first, const char *second) {
  if (rd_scan_accept(scanner, first))
    return 0;
  if (rd_scan_accept(scanner, second))
    return 1;
  int64_t spatial = rd_scan_natural(scanner, "a letter or the number of a spatial dimension");
  return spatial < REDIST_MAX_DIMS ? 2 + spatial : spatial;
}

/* The text gives each dimension's role; the result gives each role's dimension. */
static rd_integers scan_roles(rd_scanner *scanner, const char *first, const char *second) {
  size_t offset = rd_scan_offset(scanner);
  rd_integers roles = {0}, dims = {0};
  rd_scan_expect(scanner, "[");
  for (int i = 0; rd_scan_item(scanner, i, "]"); i++) {
    RD_PUSH(scanner->arena, &roles, scan_role(scanner, first, second));
    RD_PUSH(scanner->arena, &dims, -1);
  }
  bool valid = roles.count >= 2;
  for (int d = 0; valid && d < roles.count; d++) {
    valid = roles.items[d] < roles.count && dims.items[roles.items[d]] < 0;
    if (valid)
      dims.items[roles.items[d]] = d;
  }
  if (!valid)
    rd_scan_fail(scanner, offset, REDIST_INVALID,
                 "expected %s, %s and the spatial dimensions from 0, each once", first, second);
  return dims;
}

rd_integers *rd_hlo_scan_convolution(rd_scanner *scanner) {
  rd_integers *dims = RD_NEW(scanner->arena, rd_integers, 3);
  expect_dialect(scanner, ".");
  rd_scan_expect(scanner, "<");
  dims[0] = scan_roles(scanner, "b", "f");
  rd_scan_expect(scanner, "x");
  dims[1] = scan_roles(scanner, "i", "o");
  rd_scan_expect(scanner, "->");
  dims[2] = scan_roles(scanner, "b", "f");
  rd_scan_expect(scanner, ">");
  return dims;
}

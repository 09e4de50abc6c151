/* Follows the references between attributes and types without building any. MLIR's reader takes
 * time that is quadratic in their depth, so they are measured first. The format is that of
 * https://mlir.llvm.org/docs/BytecodeFormat and of BuiltinDialectBytecode.td. */
#include "dialect/bytecode.h"

#include <string.h>

#include "dialect/nesting.h"
#include "support/checked.h"
#include "support/files.h"

enum { STRINGS, DIALECTS, ENTRIES, ENTRY_SIZES, SECTION_COUNT };
enum { ATTRIBUTES, TYPES };

/* Past its end, it gives zeros. */
typedef struct {
  const unsigned char *at;
  uint64_t left;
} cursor;

static cursor take_bytes(cursor *from, uint64_t count) {
  cursor taken = {from->at, count < from->left ? count : from->left};
  from->at += taken.left;
  from->left -= taken.left;
  return taken;
}

static unsigned take_byte(cursor *from) {
  return from->left ? *take_bytes(from, 1).at : 0;
}

/* The first byte's trailing zeros count the bytes that follow it. */
static uint64_t take_number(cursor *from) {
  unsigned first = take_byte(from), more = first ? (unsigned)__builtin_ctz(first) : 8;
  uint64_t rest = 0;
  for (unsigned i = 0; i < more; i++)
    rest |= (uint64_t)take_byte(from) << (8 * i);
  return first ? (rest << (7 - more)) | (first >> (more + 1)) : rest;
}

static cursor take_section(cursor *from, const unsigned char *file, unsigned *id) {
  unsigned head = take_byte(from);
  uint64_t length = take_number(from), alignment = head & 0x80 ? take_number(from) : 1;
  if (alignment > 1)
    take_bytes(from, (alignment - (uint64_t)(from->at - file) % alignment) % alignment);
  *id = head & 0x7F;
  return take_bytes(from, length);
}

/* The strings' lengths come first, in reverse order. */
static uint64_t find_string(cursor strings, const char *wanted) {
  uint64_t count = take_number(&strings), end = 0, length = strlen(wanted) + 1;
  const unsigned char *last = strings.at + strings.left;
  for (uint64_t i = count; i > 0 && strings.left; i--) {
    uint64_t size = take_number(&strings);
    if (size > strings.left || end + size > strings.left)
      break;
    end += size;
    if (size == length && memcmp(last - end, wanted, length) == 0)
      return i - 1;
  }
  return UINT64_MAX;
}

static uint64_t find_builtin_dialect(const cursor *sections, const unsigned char *file,
                                     bool has_versions) {
  uint64_t name = find_string(sections[STRINGS], "builtin");
  cursor dialects = sections[DIALECTS];
  for (uint64_t i = 0, count = take_number(&dialects); i < count && dialects.left; i++) {
    uint64_t number = take_number(&dialects);
    if (number >> has_versions == name)
      return i;
    if (has_versions && number & 1)
      take_section(&dialects, file, &(unsigned){0});
  }
  return UINT64_MAX;
}

/* The fields of each builtin entry, by its code, up to the last that refers to another: `a` is an
 * attribute, `t` a type and `n` a number; `*` repeats the next as often as a number says, and `2`
 * twice as often. */
static const char *const fields_by_code[][23] = {
    [ATTRIBUTES] = {"*a", "2a",  "",   "nt", "a", "a*a", "t", "",  "t",   "t", "aa", "a",
                    "*a", "*aa", "aa", "",   "t", "t",   "t", "t", "taa", "a", "a"},
    [TYPES] = {"", "",    "*t*t", "",   "",  "",   "",  "",    "", "t", "*nta", "a*nta",
               "", "*nt", "a*nt", "*t", "t", "at", "t", "*nt", "", "",  ""}};

typedef struct {
  cursor bytes;
  bool is_builtin;
  int depth;        /* 0 until it is measured. */
  int64_t expanded; /* The entries in it once it is written out, each a byte of text at least. */
} entry;

typedef struct {
  redist_arena *arena;
  entry *entries[2];
  uint64_t counts[2];
  const char *excess;
} tables;

static const entry *measure(tables *self, int kind, uint64_t index, int depth);

static void follow(tables *self, entry *from, char field, uint64_t index, int depth) {
  const entry *part =
      field == 'n' ? NULL : measure(self, field == 't' ? TYPES : ATTRIBUTES, index, depth + 1);
  if (!part)
    return;
  from->depth = (int)rd_max(from->depth, part->depth + 1);
  from->expanded += part->expanded;
}

static const entry *measure(tables *self, int kind, uint64_t index, int depth) {
  if (index >= self->counts[kind] || self->excess)
    return NULL;
  entry *known = &self->entries[kind][index], found = *known;
  cursor bytes = found.bytes;
  uint64_t code = found.is_builtin ? take_number(&bytes) : UINT64_MAX;
  if (!found.depth && depth <= RD_MAX_NESTED_BRACKETS) {
    found.depth = 1;
    found.expanded = 1;
    const char *field = code < RD_COUNT(*fields_by_code) ? fields_by_code[kind][code] : "";
    for (; *field; field++) {
      uint64_t count = *field == '*'   ? take_number(&bytes)
                       : *field == '2' ? 2 * take_number(&bytes)
                                       : 1;
      field += *field == '*' || *field == '2';
      for (; count > 0 && bytes.left; count--)
        follow(self, &found, *field, take_number(&bytes), depth);
    }
    *known = found;
  }
  if (!self->excess && (depth > RD_MAX_NESTED_BRACKETS || found.depth > RD_MAX_NESTED_BRACKETS))
    self->excess =
        rd_format(self->arena, "attributes or types nest more than %d deep, which is the limit",
                  RD_MAX_NESTED_BRACKETS);
  if (!self->excess && found.expanded > RD_MAX_INPUT_BYTES)
    self->excess = rd_format(self->arena, RD_TOO_LONG_AN_ALIAS, RD_MAX_INPUT_BYTES >> 20);
  return known;
}

/* Entries come in groups of one dialect. Those with no encoding of their own are text. */
static void list_entries(tables *self, cursor sizes, cursor bytes, uint64_t builtin) {
  for (int kind = ATTRIBUTES; kind <= TYPES; kind++) {
    uint64_t count = take_number(&sizes);
    self->counts[kind] = count <= sizes.left ? count : 0;
    self->entries[kind] = RD_NEW(self->arena, entry, self->counts[kind]);
  }
  for (int kind = ATTRIBUTES; kind <= TYPES; kind++)
    for (uint64_t next = 0; next < self->counts[kind] && sizes.left && !self->excess;) {
      uint64_t dialect = take_number(&sizes), count = take_number(&sizes);
      for (; count > 0 && next < self->counts[kind] && !self->excess; count--) {
        uint64_t size = take_number(&sizes);
        cursor own = take_bytes(&bytes, size >> 1);
        self->entries[kind][next++] = (entry){own, .is_builtin = size & 1 && dialect == builtin};
        if (!(size & 1) && own.left && !own.at[own.left - 1])
          self->excess =
              rd_text_excess(self->arena, mlirStringRefCreate((const char *)own.at, own.left - 1),
                             &(const char *){0});
      }
    }
}

const char *rd_bytecode_excess(redist_arena *arena, MlirStringRef file) {
  const unsigned char *start = (const unsigned char *)file.data;
  cursor rest = {start, file.length},
         sections[SECTION_COUNT] = {{start, 0}, {start, 0}, {start, 0}, {start, 0}};
  take_bytes(&rest, strlen("ML\xEFR"));
  bool has_versions = take_number(&rest) > 0;
  while (take_byte(&rest)) /* The producer's name. */
    ;
  while (rest.left) {
    unsigned id;
    cursor section = take_section(&rest, start, &id);
    if (id < SECTION_COUNT)
      sections[id] = section;
  }
  tables self = {.arena = arena};
  list_entries(&self, sections[ENTRY_SIZES], sections[ENTRIES],
               find_builtin_dialect(sections, start, has_versions));
  for (int kind = ATTRIBUTES; kind <= TYPES; kind++)
    for (uint64_t index = 0; index < self.counts[kind]; index++)
      measure(&self, kind, index, 1);
  return self.excess;
}

/* Measures how deeply brackets, expressions, aliases and regions nest. */
#include "dialect/nesting.h"

#include <ctype.h>
#include <string.h>

#include "support/checked.h"
#include "support/files.h"

/* What an alias such as `#map` stands for, with the aliases in it written out. */
typedef struct {
  int64_t depth, bytes;
} alias;

typedef struct {
  const char *at;
  int64_t depth, deepest; /* Of brackets: here, and in what the last alias used stands for. */
  int operators;          /* In the current expression, which MLIR parses by recursion. */
  rd_map aliases;
  alias *defining; /* The latest, until a value or a block shows that ops have begun. */
} measure;

static void skip_string(measure *self) {
  const char *at = self->at;
  do {
    at += at[0] == '\\' && at[1] ? 2 : 1;
    at += strcspn(at, "\\\"\n");
  } while (*at == '\\');
  self->at = at + 1;
}

static size_t word_length(const char *word) {
  size_t length = 1;
  while (isalnum((unsigned char)word[length]) || (word[length] && strchr("_$.", word[length])))
    length++;
  return length;
}

static void take_alias(measure *self) {
  const char *name = self->at;
  size_t length = word_length(name);
  self->at += length;
  if (self->depth == 0 && self->at[strspn(self->at, " \t\r\n")] == '=') {
    self->defining = RD_NEW(self->aliases.arena, alias, 1);
    rd_map_put_bytes(&self->aliases, name, length, self->defining);
    return;
  }
  const alias *used = rd_map_get_bytes(&self->aliases, name, length);
  if (!used)
    return;
  self->deepest = self->depth + used->depth;
  if (self->defining)
    self->defining->bytes += used->bytes;
}

static void take_word(measure *self) {
  MlirStringRef word = mlirStringRefCreate(self->at, word_length(self->at));
  self->operators +=
      rd_ref_is(word, "mod") || rd_ref_is(word, "floordiv") || rd_ref_is(word, "ceildiv");
  self->at += word.length;
}

static void take_symbol(measure *self) {
  char symbol = *self->at++, next = *self->at;
  if ((symbol == '-' && next == '>') || ((symbol == '<' || symbol == '>') && next == '='))
    self->at++;
  else if (symbol == '(' || symbol == '[' || symbol == '{' || symbol == '<')
    self->deepest = ++self->depth;
  else if (symbol == ')' || symbol == ']' || symbol == '}' || symbol == '>')
    self->depth -= self->depth > 0;
  else if (symbol == '+' || symbol == '-' || symbol == '*')
    self->operators++;
  else if (symbol == ',' || symbol == '=' || symbol == ':')
    self->operators = 0;
}

static void take_token(measure *self) {
  const char *start = self->at;
  if (*start == '%' || *start == '^')
    self->defining = NULL;
  if (*start == '"')
    skip_string(self);
  else if (start[0] == '/' && start[1] == '/')
    self->at += strcspn(start, "\r\n");
  else if (*start == '#' || *start == '!')
    take_alias(self);
  else if (isalpha((unsigned char)*start))
    take_word(self);
  else
    take_symbol(self);
  if (self->defining) {
    self->defining->depth = rd_max(self->defining->depth, self->deepest);
    self->defining->bytes += self->at - start;
  }
}

const char *rd_text_excess(redist_arena *arena, MlirStringRef text, const char **at) {
  measure self = {.at = text.data, .aliases = {.arena = arena}};
  while (self.at < text.data + text.length) {
    *at = self.at;
    self.deepest = 0;
    take_token(&self);
    if (self.deepest > RD_MAX_NESTED_BRACKETS)
      return rd_format(arena, "brackets nest more than %d deep, which is the limit",
                       RD_MAX_NESTED_BRACKETS);
    if (self.operators > RD_MAX_OPERATORS)
      return rd_format(arena, "an expression has more than %d operators, which is the limit",
                       RD_MAX_OPERATORS);
    if (self.defining && self.defining->bytes > RD_MAX_INPUT_BYTES)
      return rd_format(arena, RD_TOO_LONG_AN_ALIAS, RD_MAX_INPUT_BYTES >> 20);
  }
  return NULL;
}

static MlirWalkResult find_too_deep(MlirOperation op, void *found) {
  int depth = 0;
  if (mlirOperationGetNumRegions(op) > 0)
    for (MlirOperation at = op; !mlirOperationIsNull(at); at = mlirOperationGetParentOperation(at))
      depth++;
  if (depth <= RD_MAX_NESTED_REGIONS)
    return MlirWalkResultAdvance;
  *(MlirOperation *)found = op;
  return MlirWalkResultInterrupt;
}

bool rd_check_op_nesting(rd_ir *ir, MlirOperation module) {
  MlirOperation found = {NULL};
  mlirOperationWalk(module, find_too_deep, &found, MlirWalkPreOrder);
  return mlirOperationIsNull(found) ||
         rd_op_error(ir, found, RD_TOO_MANY_REGIONS, RD_MAX_NESTED_REGIONS);
}

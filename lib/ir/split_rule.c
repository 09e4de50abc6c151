/* Parses a rule, and checks it against the shapes of a call's tensors. */
#include "ir/split_rule.h"

#include <inttypes.h>
#include <string.h>

#include "ir/call.h"
#include "layout/print.h"
#include "support/scanner.h"

typedef struct {
  rd_scanner scanner;
  rd_split_rule *rule;
  const rd_integers *shapes;
  int operand_count, term_count;
  int batch_first, batch_count; /* The factors of `...`; the count is -1 before the first. */
  bool names_reduction;
} reader;

#define FAIL(self, ...)                                                                            \
  rd_scan_fail(&(self)->scanner, rd_scan_offset(&(self)->scanner), REDIST_INVALID, __VA_ARGS__)

static bool is_letter(int byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

/* 0 at the end. */
static char take_byte(reader *self) {
  rd_scanner *scanner = &self->scanner;
  scanner->at = rd_scan_offset(scanner);
  return scanner->at < scanner->length ? scanner->text[scanner->at++] : '\0';
}

static int find_factor(const reader *self, char letter) {
  int f = self->rule->factors.count - 1;
  while (f >= 0 && self->rule->factors.items[f].letter != letter)
    f--;
  return f;
}

static int add_factor(reader *self, char letter) {
  RD_PUSH(self->scanner.arena, &self->rule->factors,
          (rd_factor){.letter = letter, .extent = REDIST_DYNAMIC});
  return self->rule->factors.count - 1;
}

static const char *term_name(reader *self, int term) {
  return term < self->operand_count
             ? rd_format(self->scanner.arena, "tensor operand %d", term)
             : rd_format(self->scanner.arena, "result %d", term - self->operand_count);
}

/* The next letter may follow a number with no space between. */
static int64_t scan_count(reader *self) {
  int next = rd_scan_peek(&self->scanner);
  if (next < '0' || next > '9')
    rd_scan_expected(&self->scanner, "a number");
  int64_t count = 0;
  for (; next >= '0' && next <= '9'; next = rd_scan_peek(&self->scanner)) {
    count = 10 * count + (take_byte(self) - '0');
    if (count > REDIST_MAX_ELEMENTS)
      FAIL(self, "the number is too large");
  }
  return count;
}

static rd_rule_dim scan_dim(reader *self, bool of_result) {
  char letter = take_byte(self);
  rd_rule_dim dim = {.factor = -1, .multiple = 1};
  if (letter == '_')
    return dim;
  dim.factor = find_factor(self, letter);
  if (dim.factor < 0)
    dim.factor = add_factor(self, letter);
  if (rd_scan_accept(&self->scanner, "*")) {
    dim.multiple = scan_count(self);
    if (dim.multiple == 0)
      FAIL(self, "a multiple is at least 1");
  } else if (rd_scan_accept(&self->scanner, "{")) {
    if (of_result)
      FAIL(self, "only an operand has a halo");
    dim.halo_low = scan_count(self);
    dim.halo_high = rd_scan_accept(&self->scanner, ",") ? scan_count(self) : dim.halo_low;
    rd_scan_expect(&self->scanner, "}");
  }
  return dim;
}

static void use_batch(reader *self, int term, int count) {
  if (self->batch_count < 0) {
    self->batch_first = self->rule->factors.count;
    for (self->batch_count = 0; self->batch_count < count; self->batch_count++)
      add_factor(self, '.');
  }
  if (count != self->batch_count)
    FAIL(self, "'...' stands for %d dimensions in %s, and for %d before", count,
         term_name(self, term), self->batch_count);
}

static void scan_term(reader *self, int term) {
  redist_arena *arena = self->scanner.arena;
  RD_VECTOR(rd_rule_dim) named = {0};
  int batch_at = -1;
  for (;;) {
    int next = rd_scan_peek(&self->scanner);
    if (batch_at < 0 && rd_scan_accept(&self->scanner, "..."))
      batch_at = named.count;
    else if (is_letter(next) || next == '_')
      RD_PUSH(arena, &named, scan_dim(self, term >= self->operand_count));
    else
      break;
  }
  int dim_count = self->shapes[term].count, batch = dim_count - named.count;
  if (batch < 0 || (batch > 0 && batch_at < 0))
    FAIL(self, "%s has %d dimensions, but its term has %d", term_name(self, term), dim_count,
         named.count);
  else if (batch_at >= 0)
    use_batch(self, term, batch);
  rd_rule_dim *dims = self->rule->terms[term] = RD_NEW(arena, rd_rule_dim, dim_count);
  for (int d = 0, next = 0; d < dim_count && self->scanner.status == REDIST_OK; d++)
    dims[d] = d >= batch_at && d < batch_at + batch
                  ? (rd_rule_dim){.factor = self->batch_first + d - batch_at, .multiple = 1}
                  : named.items[next++];
}

static void scan_terms(reader *self, int first, int end, const char *what) {
  bool separated = true;
  for (int term = first; term < end && separated; term++) {
    separated = term == first || rd_scan_accept(&self->scanner, ",");
    if (separated)
      scan_term(self, term);
  }
  if (!separated || rd_scan_peek(&self->scanner) == ',')
    FAIL(self, "expected a term for each %s, of which there are %d", what, end - first);
}

static bool mentions(const reader *self, int first_term, int end_term, int factor) {
  for (int term = first_term; term < end_term; term++)
    for (int d = 0; d < self->shapes[term].count; d++)
      if (self->rule->terms[term][d].factor == factor)
        return true;
  return false;
}

static void apply_clause(reader *self, const char *name, rd_factor *factor) {
  redist_reduction reduction;
  if (strcmp(name, "whole") == 0) {
    factor->whole = true;
  } else if (strcmp(name, "cyclic") == 0) {
    factor->cyclic = true;
  } else if (strcmp(name, "periodic") == 0) {
    factor->edge = REDIST_EDGE_PERIODIC;
  } else if (strcmp(name, "clip") == 0) {
    factor->edge = REDIST_EDGE_CLIP;
  } else if (!rd_reduction_named(name, &reduction)) {
    FAIL(self, "'%s' is not whole, cyclic, periodic, clip or a reduction", name);
  } else if (!factor->reduces) {
    FAIL(self, "'%c' is in a result, so it is not reduced", factor->letter);
  } else if (self->names_reduction && reduction != self->rule->reduction) {
    FAIL(self, "a rule has one kind of reduction");
  } else {
    self->rule->reduction = reduction;
    self->names_reduction = true;
  }
}

static void scan_clause(reader *self) {
  const char *name = rd_scan_name(&self->scanner, "a clause, such as whole(i)");
  rd_scan_expect(&self->scanner, "(");
  for (int i = 0; rd_scan_item(&self->scanner, i, ")"); i++) {
    int next = rd_scan_peek(&self->scanner);
    int factor = is_letter(next) ? find_factor(self, (char)next) : -1;
    if (factor < 0) {
      rd_scan_expected(&self->scanner, "a letter that a term has");
      return;
    }
    apply_clause(self, name, &self->rule->factors.items[factor]);
    take_byte(self);
  }
}

bool rd_rule_dim_is_plain(rd_rule_dim dim) {
  return dim.factor >= 0 && dim.multiple == 1 && dim.halo_low == 0 && dim.halo_high == 0;
}

/* A dimension with a halo may have any extent, so it speaks only if no other does. */
static void measure(reader *self, int term, int d, bool with_halo) {
  rd_rule_dim dim = self->rule->terms[term][d];
  if (dim.factor < 0 || with_halo != (dim.halo_low || dim.halo_high))
    return;
  rd_factor *factor = &self->rule->factors.items[dim.factor];
  int64_t extent = self->shapes[term].items[d];
  if (dim.multiple > 1 && (extent < 0 || extent % dim.multiple != 0))
    FAIL(self, "dimension %d of %s is not a known multiple of %" PRId64, d, term_name(self, term),
         dim.multiple);
  extent /= dim.multiple;
  if (factor->extent == REDIST_DYNAMIC)
    factor->extent = extent;
  else if (!with_halo && factor->extent >= 0 && extent >= 0 && extent != factor->extent)
    FAIL(self, "'%c' has the extent %" PRId64 " in %s, and %" PRId64 " before", factor->letter,
         extent, term_name(self, term), factor->extent);
  for (int other = 0; other < d; other++) /* No rank owns a block of a diagonal. */
    factor->whole |= self->rule->terms[term][other].factor == dim.factor;
}

static void scan_rule(reader *self) {
  scan_terms(self, 0, self->operand_count, "tensor operand");
  rd_scan_expect(&self->scanner, "->");
  scan_terms(self, self->operand_count, self->term_count, "result");
  if (self->scanner.status != REDIST_OK)
    return;
  for (int f = 0; f < self->rule->factors.count; f++)
    self->rule->factors.items[f].reduces =
        !mentions(self, self->operand_count, self->term_count, f);
  while (rd_scan_accept(&self->scanner, ";"))
    scan_clause(self);
  for (int with_halo = 0; with_halo < 2; with_halo++)
    for (int term = 0; term < self->term_count; term++)
      for (int d = 0; d < self->shapes[term].count; d++)
        measure(self, term, d, with_halo);
}

/* A result that lacks a letter of another result would differ between that letter's blocks. That
 * does not matter for scratch memory. */
static void keep_results_whole(const reader *self, MlirOperation op) {
  for (int f = 0; f < self->rule->factors.count; f++)
    for (int term = self->operand_count; term < self->term_count; term++)
      if (!self->rule->factors.items[f].reduces && !mentions(self, term, term + 1, f) &&
          rd_is_used(rd_result(op, term - self->operand_count)))
        self->rule->factors.items[f].whole = true;
}

bool rd_split_rule_read(rd_ir *ir, MlirOperation op, const rd_integers *shapes,
                        rd_split_rule *rule) {
  const char *text = rd_string_of(ir, rd_attribute(op, "rule"));
  int count = rd_call_tensors(ir, op).count;
  *rule = (rd_split_rule){.terms = RD_NEW(ir->arena, rd_rule_dim *, count)};
  redist_error error;
  reader self = {.scanner = rd_scan(ir->arena, text, strlen(text), &error),
                 .rule = rule,
                 .shapes = shapes,
                 .operand_count = count - (int)mlirOperationGetNumResults(op),
                 .term_count = count,
                 .batch_count = -1};
  scan_rule(&self);
  if (rd_scan_finish(&self.scanner) != REDIST_OK)
    return rd_op_error(ir, op, "%s, in the rule \"%.200s\"", error.message, text);
  keep_results_whole(&self, op);
  return true;
}

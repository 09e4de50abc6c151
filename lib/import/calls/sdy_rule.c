/* Respells a rule such as
 *
 *   #sdy.op_sharding_rule<([ij, k], [k])->([i, j]) {i=2, j=4, k=8} reduction={k}, custom>
 *
 * as `a*4c, c -> ab; whole(b)`. Of a dimension with several factors, only the first is split. */
#include "import/calls/sdy_rule.h"

#include <inttypes.h>
#include <string.h>

#include "redist/notation.h"
#include "support/checked.h"
#include "support/text.h"

static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
enum { MAX_FACTORS = sizeof letters - 1 };

typedef struct {
  int64_t size;
  bool spelt, in_result, reduces, whole;
} factor;

typedef RD_VECTOR(int) dimension;
typedef RD_VECTOR(dimension) tensor;
typedef RD_VECTOR(tensor) tensors;

/* Factors are i to z, then z_1, z_2 and so on, and follow each other with nothing between. */
static int scan_factor(rd_scanner *scanner) {
  int next = rd_scan_peek(scanner);
  size_t start = rd_scan_offset(scanner);
  if (next < 'i' || next > 'z')
    return rd_scan_expected(scanner, "a factor, from i to z");
  const char *text = scanner->text;
  int number = 0;
  scanner->at = start + 1;
  if (next == 'z' && text[scanner->at] == '_')
    for (scanner->at++; text[scanner->at] >= '0' && text[scanner->at] <= '9'; scanner->at++)
      number = (int)rd_min(10 * number + text[scanner->at] - '0', MAX_FACTORS);
  number += next - 'i';
  if (number >= MAX_FACTORS)
    return rd_scan_fail(scanner, start, REDIST_LIMIT, "a rule has at most %d factors", MAX_FACTORS);
  return number;
}

static tensors scan_tensors(rd_scanner *scanner) {
  tensors list = {0};
  rd_scan_expect(scanner, "(");
  for (int t = 0; rd_scan_item(scanner, t, ")"); t++) {
    tensor dims = {0};
    rd_scan_expect(scanner, "[");
    for (int d = 0; rd_scan_item(scanner, d, "]"); d++) {
      dimension factors = {0};
      do
        RD_PUSH(scanner->arena, &factors, scan_factor(scanner));
      while (rd_scan_peek(scanner) >= 'i' && rd_scan_peek(scanner) <= 'z');
      RD_PUSH(scanner->arena, &dims, factors);
    }
    RD_PUSH(scanner->arena, &list, dims);
  }
  return list;
}

static void scan_sizes(rd_scanner *scanner, factor *factors) {
  for (int i = 0; rd_scan_item(scanner, i, "}"); i++) {
    factor *sized = &factors[scan_factor(scanner)];
    rd_scan_expect(scanner, "=");
    sized->size = rd_scan_integer(scanner, "a size");
  }
}

/* A permuted factor reads other blocks, and the rule does not say how far. */
static void scan_kinds(rd_scanner *scanner, factor *factors) {
  static const struct {
    const char *name;
    bool reduces, whole;
  } kinds[] = {{"reduction", true, false},
               {"need_replication", false, true},
               {"permutation", false, true},
               {"blocked_propagation", false, false}};
  for (size_t k = 0; k < RD_COUNT(kinds); k++) {
    if (!rd_scan_accept(scanner, kinds[k].name))
      continue;
    rd_scan_expect(scanner, "=");
    rd_scan_expect(scanner, "{");
    for (int i = 0; rd_scan_item(scanner, i, "}"); i++) {
      factor *listed = &factors[scan_factor(scanner)];
      listed->reduces |= kinds[k].reduces;
      listed->whole |= kinds[k].whole;
    }
  }
}

static void spell_dimension(rd_text *text, dimension dim, factor *factors, bool of_result) {
  int64_t multiple = 1;
  int first = 0;
  while (first + 1 < dim.count && factors[dim.items[first]].size == 1)
    factors[dim.items[first++]].whole = true;
  for (int f = first + 1; f < dim.count; f++) {
    factors[dim.items[f]].whole = true;
    multiple = rd_capped_product(multiple, rd_max(factors[dim.items[f]].size, 0));
  }
  factor *major = &factors[dim.items[first]];
  major->spelt = true;
  major->in_result |= of_result;
  rd_text_printf(text, "%c", letters[dim.items[first]]);
  if (multiple != 1)
    rd_text_printf(text, "*%" PRId64, multiple);
}

static void spell_tensors(rd_text *text, tensors list, factor *factors, bool are_results) {
  for (int t = 0; t < list.count; t++) {
    rd_text_put(text, t ? ", " : "");
    for (int d = 0; d < list.items[t].count; d++)
      spell_dimension(text, list.items[t].items[d], factors, are_results);
  }
}

const char *rd_scan_sdy_rule(rd_scanner *scanner) {
  factor factors[MAX_FACTORS] = {{0}};
  rd_scan_expect(scanner, "#sdy.op_sharding_rule");
  rd_scan_expect(scanner, "<");
  tensors operands = scan_tensors(scanner);
  rd_scan_expect(scanner, "->");
  tensors results = scan_tensors(scanner);
  if (rd_scan_accept(scanner, "{"))
    scan_sizes(scanner, factors);
  scan_kinds(scanner, factors);
  if (rd_scan_accept(scanner, ","))
    rd_scan_expect(scanner, "custom");
  rd_scan_expect(scanner, ">");

  rd_text text = {.arena = scanner->arena};
  spell_tensors(&text, operands, factors, false);
  rd_text_put(&text, " -> ");
  spell_tensors(&text, results, factors, true);
  for (int f = 0; f < MAX_FACTORS; f++) {
    bool is_lost = results.count > 0 && !factors[f].in_result && !factors[f].reduces;
    if (factors[f].spelt && (factors[f].whole || is_lost))
      rd_text_printf(&text, "; whole(%c)", letters[f]);
  }
  return rd_text_string(&text);
}

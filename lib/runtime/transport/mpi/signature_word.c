/* Finds a word's exponent without spelling it out, by recompression (Jez, 2012).
 *
 * Bend the word into a necklace: its exponent is the number of rotations that leave the necklace as
 * it is. Giving a new letter to each run (aaa), or to each pair (ab) of a chosen set, keeps that
 * number and shortens the necklace by a constant factor, until one run is left, whose length is the
 * answer. Both rewrites work on the rules: a rule first hands the letters at its ends to its
 * users, so that no run or pair straddles its border. */
#include "runtime/transport/mpi/signature_word.h"

#include <stdbool.h>
#include <stdlib.h>

#include "support/checked.h"

static rt_word rt_word_fail(rt_grammar *grammar, int status) {
  if (grammar->status == RT_OK)
    grammar->status = status;
  return (rt_word){0, 0};
}

RT_API rt_word rt_word_join(rt_grammar *grammar, rt_word left, rt_word right) {
  int64_t length;
  if (left.length == 0 || right.length == 0)
    return left.length == 0 ? right : left;
  if (!rd_add(left.length, right.length, &length))
    return rt_word_fail(grammar, RT_ERROR_BAD_SIZE);
  if (left.symbol >= 0 && left.symbol == right.symbol)
    return (rt_word){left.symbol, length};
  if (grammar->count == grammar->capacity) {
    int64_t capacity = 2 * grammar->capacity + 16;
    rt_word_rule *rules = realloc(grammar->rules, (size_t)capacity * sizeof *rules);
    if (!rules)
      return rt_word_fail(grammar, RT_ERROR_NO_MEMORY);
    grammar->rules = rules;
    grammar->capacity = capacity;
  }
  grammar->rules[grammar->count] = (rt_word_rule){left, right};
  return (rt_word){~grammar->count++, length};
}

RT_API rt_word rt_word_repeat(rt_grammar *grammar, rt_word word, int64_t times) {
  rt_word result = {0, 0};
  for (; times > 0; times /= 2) {
    if (times % 2)
      result = rt_word_join(grammar, result, word);
    if (times > 1)
      word = rt_word_join(grammar, word, word);
  }
  return result;
}

/* A rule during recompression, of any number of items. The last one is the necklace. */
typedef struct {
  int64_t start, count;
  rt_word head, tail; /* What it has handed to its users in this round. */
} rt_necklace_rule;

typedef struct {
  int64_t first, second; /* A letter and a run's length, or two letters. */
  bool used;
} rt_necklace_name;

typedef struct {
  rt_necklace_rule *rules;
  rt_word *items;
  int64_t rule_count, item_count;
  /* Even rounds name runs and odd ones pairs. The name in bucket i is the letter fresh + i. */
  int64_t round, fresh, name_count;
  rt_necklace_name *names;
} rt_necklace;

static uint64_t rt_necklace_hash(int64_t first, int64_t second) {
  uint64_t hash = (uint64_t)first * 0x9E3779B97F4A7C15U + (uint64_t)second;
  hash = (hash ^ hash >> 31) * 0xD6E8FEB86659FD93U;
  return (hash ^ hash >> 29) * 0xD6E8FEB86659FD93U >> 16;
}

static rt_word rt_necklace_letter(rt_necklace *necklace, int64_t first, int64_t second) {
  int64_t bucket = (int64_t)(rt_necklace_hash(first, second) % (uint64_t)necklace->name_count);
  while (necklace->names[bucket].used &&
         (necklace->names[bucket].first != first || necklace->names[bucket].second != second))
    bucket = (bucket + 1) % necklace->name_count;
  necklace->names[bucket] = (rt_necklace_name){first, second, true};
  return (rt_word){necklace->fresh + bucket, 1};
}

/* Whether this round may merge the item with what follows it (side 0) or precedes it (side 1). */
static bool rt_necklace_binds(const rt_necklace *necklace, rt_word item, unsigned side) {
  return item.symbol >= 0 &&
         (necklace->round % 2 == 0 || rt_necklace_hash(item.symbol, necklace->round) % 2 == side);
}

/* The rule must be the last that was given items. */
static void rt_necklace_append(rt_necklace *necklace, rt_necklace_rule *rule, rt_word item) {
  rt_word *end = necklace->items + rule->start + rule->count;
  if (item.length == 0)
    return;
  if (rule->count > 0 && item.symbol >= 0 && end[-1].symbol == item.symbol) {
    end[-1].length += item.length;
  } else {
    *end = item;
    rule->count++;
  }
}

/* Moves the rule to the new items, with the ends that the rules in it have handed over. */
static void rt_necklace_expand(rt_necklace *necklace, rt_necklace_rule *rule,
                               const rt_word *old_items) {
  rt_necklace_rule old = *rule;
  *rule = (rt_necklace_rule){.start = necklace->item_count};
  for (int64_t i = old.start; i < old.start + old.count; i++) {
    const rt_necklace_rule *inner =
        old_items[i].symbol < 0 ? &necklace->rules[~old_items[i].symbol] : NULL;
    if (inner)
      rt_necklace_append(necklace, rule, inner->head);
    if (!inner || inner->count > 0)
      rt_necklace_append(necklace, rule, old_items[i]);
    if (inner)
      rt_necklace_append(necklace, rule, inner->tail);
  }
}

static void rt_necklace_open_ends(rt_necklace *necklace, rt_necklace_rule *rule, bool is_top) {
  if (rule->count > 0 && rt_necklace_binds(necklace, necklace->items[rule->start], 1)) {
    rule->head = necklace->items[rule->start++];
    rule->count--;
  }
  if (is_top)
    rt_necklace_append(necklace, rule, rule->head);
  else if (rule->count > 0 &&
           rt_necklace_binds(necklace, necklace->items[rule->start + rule->count - 1], 0))
    rule->tail = necklace->items[rule->start + --rule->count];
}

static void rt_necklace_rename(rt_necklace *necklace, rt_necklace_rule *rule) {
  rt_word *items = necklace->items + rule->start;
  int64_t kept = 0;
  for (int64_t i = 0; i < rule->count; i++) {
    rt_word item = items[i];
    if (item.symbol >= 0 && item.length > 1)
      item = rt_necklace_letter(necklace, item.symbol, item.length);
    else if (necklace->round % 2 && i + 1 < rule->count && rt_necklace_binds(necklace, item, 0) &&
             rt_necklace_binds(necklace, items[i + 1], 1))
      item = rt_necklace_letter(necklace, item.symbol, items[++i].symbol);
    items[kept++] = item;
  }
  rule->count = kept;
  necklace->item_count = rule->start + kept;
}

/* The exponent if the necklace has become one run, 0 if it has not, -1 if out of memory. */
static int64_t rt_necklace_shorten(rt_necklace *necklace) {
  rt_word *old_items = necklace->items;
  int64_t room = 3 * necklace->item_count + 1;
  necklace->fresh += necklace->name_count;
  necklace->name_count = 2 * room;
  necklace->item_count = 0;
  necklace->items = calloc((size_t)room, sizeof *necklace->items);
  necklace->names = calloc((size_t)necklace->name_count, sizeof *necklace->names);
  int64_t result = necklace->items && necklace->names ? 0 : -1;
  for (int64_t r = 0; result == 0 && r < necklace->rule_count; r++) {
    rt_necklace_rule *rule = &necklace->rules[r];
    bool is_top = r == necklace->rule_count - 1;
    rt_necklace_expand(necklace, rule, old_items);
    if (is_top && rule->count == 1 && necklace->items[rule->start].symbol >= 0)
      result = necklace->items[rule->start].length;
    rt_necklace_open_ends(necklace, rule, is_top);
    rt_necklace_rename(necklace, rule);
  }
  free(old_items);
  free(necklace->names);
  necklace->round++;
  return result;
}

RT_API int64_t rt_word_exponent(rt_grammar *grammar, rt_word word) {
  if (grammar->status != RT_OK || word.symbol >= 0)
    return grammar->status == RT_OK ? word.length : 0;
  rt_necklace necklace = {.rule_count = ~word.symbol + 1};
  necklace.rules = calloc((size_t)necklace.rule_count, sizeof *necklace.rules);
  necklace.items = calloc((size_t)necklace.rule_count, 2 * sizeof *necklace.items);
  int64_t exponent = necklace.rules && necklace.items ? 0 : -1;
  for (int64_t r = 0; exponent == 0 && r < necklace.rule_count; r++) {
    rt_word_rule rule = grammar->rules[r];
    necklace.rules[r] = (rt_necklace_rule){.start = necklace.item_count, .count = 2};
    necklace.items[necklace.item_count++] = rule.left;
    necklace.items[necklace.item_count++] = rule.right;
    necklace.fresh = rd_max(necklace.fresh, rd_max(rule.left.symbol, rule.right.symbol) + 1);
  }
  while (exponent == 0)
    exponent = rt_necklace_shorten(&necklace);
  free(necklace.rules);
  free(necklace.items);
  return exponent > 0 ? exponent : rt_word_fail(grammar, RT_ERROR_NO_MEMORY).length;
}

/* Long sequences of letters, stored as their description, and how often they repeat. */
#ifndef RT_SIGNATURE_WORD_H
#define RT_SIGNATURE_WORD_H

#include <stdint.h>

#include "runtime/base/api.h"

/* `length` copies of the letter `symbol` or, if that is negative, the rule numbered ~symbol,
 * which spells `length` letters. A zeroed word is empty. */
typedef struct {
  int64_t symbol, length;
} rt_word;

/* Two words in a row. A rule mentions only earlier rules. */
typedef struct {
  rt_word left, right;
} rt_word_rule;

/* Start with a zeroed one, and free `rules`. The first failure stays in `status`. */
typedef struct {
  rt_word_rule *rules;
  int64_t count, capacity;
  int status;
} rt_grammar;

RT_API rt_word rt_word_join(rt_grammar *grammar, rt_word left, rt_word right);
RT_API rt_word rt_word_repeat(rt_grammar *grammar, rt_word word, int64_t times);
/* The largest k for which the word is k copies of a shorter one: 1 if it is none, 0 if it is
 * empty or the grammar has failed. Exact, in time about rules * log(length). */
RT_API int64_t rt_word_exponent(rt_grammar *grammar, rt_word word);

#endif

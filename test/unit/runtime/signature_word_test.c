/* Exponents of described words, against the words spelled out. */
#include <stdlib.h>
#include <string.h>

#include "runtime/transport/mpi/signature_word.h"
#include "unit.h"

enum { MAX_LETTERS = 4096, POOL = 24 };

typedef struct {
  rt_word word;
  char letters[MAX_LETTERS];
} spelled;

static int64_t naive_exponent(const char *letters, int64_t length) {
  for (int64_t period = 1; period <= length; period++)
    if (length % period == 0 && !memcmp(letters, letters + period, (size_t)(length - period)))
      return length / period;
  return 0;
}

/* Makes pool[n] of earlier words, so that equal words arise with different descriptions. */
static void combine(rt_grammar *grammar, spelled *pool, int n, uint64_t *seed) {
  const spelled *a = &pool[random_below(seed, n)], *b = &pool[random_below(seed, n)];
  int64_t times = random_below(seed, 3) ? 1 : random_below(seed, 6);
  int64_t length = a->word.length + b->word.length;
  if (length * times > MAX_LETTERS)
    times = 0;
  pool[n].word = rt_word_repeat(grammar, rt_word_join(grammar, a->word, b->word), times);
  for (int64_t i = 0; i < length * times; i++) {
    int64_t at = i % length;
    pool[n].letters[i] = at < a->word.length ? a->letters[at] : b->letters[at - a->word.length];
  }
}

TEST(random_words) {
  static spelled pool[POOL];
  uint64_t seed = 1;
  for (int round = 0; round < 400; round++) {
    rt_grammar grammar = {0};
    int alphabet = 2 + round % 2;
    for (int n = 0; n < alphabet; n++) {
      pool[n].word = (rt_word){n, 1};
      pool[n].letters[0] = (char)n;
    }
    for (int n = alphabet; n < POOL; n++) {
      combine(&grammar, pool, n, &seed);
      assert_int_equal(rt_word_exponent(&grammar, pool[n].word),
                       naive_exponent(pool[n].letters, pool[n].word.length));
    }
    free(grammar.rules);
  }
}

TEST(repetition_across_the_borders_of_rules) {
  rt_grammar grammar = {0};
  const rt_word a = {0, 1}, b = {1, 1};
  const int64_t many = 1000000000000000003;
  rt_word middle = rt_word_repeat(&grammar, rt_word_join(&grammar, b, a), many - 1);
  rt_word head = rt_word_join(&grammar, a, middle);
  assert_int_equal(rt_word_exponent(&grammar, rt_word_join(&grammar, head, b)), many);
  assert_int_equal(rt_word_exponent(&grammar, rt_word_join(&grammar, head, a)), 1);
  free(grammar.rules);
}

TEST(fibonacci_words_never_repeat) {
  rt_grammar grammar = {0};
  rt_word older = {0, 1}, newer = {1, 1};
  for (int i = 0; i < 80; i++) {
    rt_word next = rt_word_join(&grammar, newer, older);
    older = newer;
    newer = next;
  }
  assert_int_equal(rt_word_exponent(&grammar, newer), 1);
  assert_int_equal(rt_word_exponent(&grammar, rt_word_repeat(&grammar, newer, 7)), 7);
  free(grammar.rules);
}

TEST(overflow_is_an_error) {
  rt_grammar grammar = {0};
  rt_word word = rt_word_repeat(&grammar, (rt_word){0, INT64_MAX / 2}, 3);
  assert_int_equal(rt_word_exponent(&grammar, word), 0);
  assert_int_equal(grammar.status, RT_ERROR_BAD_SIZE);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(random_words), cmocka_unit_test(repetition_across_the_borders_of_rules),
      cmocka_unit_test(fibonacci_words_never_repeat), cmocka_unit_test(overflow_is_an_error)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}

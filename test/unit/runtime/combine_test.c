/* The arithmetic of reductions at its edges. */
#include "unit.h"

#include <math.h>
#include <string.h>

#include "runtime/engine/combine.h"

#define SCALAR(kind_, bits_, size_)                                                                \
  (&(redist_element){.kind = (kind_), .bits = (bits_), .size = (size_)})

static void combine(const redist_element *element, redist_reduction reduction, void *into,
                    const void *term, int64_t count) {
  rt_combiner combiner;
  assert_true(rt_combiner_init(&combiner, element, reduction));
  rt_combine(&combiner, into, term, count);
}

static int64_t integers(redist_element_kind kind, int bits, redist_reduction reduction, int64_t a,
                        int64_t b) {
  int32_t cells[2] = {(int32_t)a, (int32_t)b};
  combine(SCALAR(kind, bits, 4), reduction, &cells[0], &cells[1], 1);
  return cells[0];
}

static double doubles(redist_reduction reduction, double a, double b) {
  combine(SCALAR(REDIST_FLOAT, 64, 8), reduction, &a, &b, 1);
  return a;
}

static uint16_t halves(redist_element_kind kind, redist_reduction reduction, uint16_t a,
                       uint16_t b) {
  combine(SCALAR(kind, 16, 2), reduction, &a, &b, 1);
  return a;
}

TEST(integers_wrap_and_compare_at_their_own_width) {
  assert_int_equal(integers(REDIST_SIGNED, 32, REDIST_SUM, INT32_MAX, 1), INT32_MIN);
  assert_int_equal(integers(REDIST_SIGNED, 24, REDIST_SUM, 0x7FFFFF, 1), -0x800000);
  assert_int_equal(integers(REDIST_UNSIGNED, 24, REDIST_PROD, 0x800001, 6), 6);
  assert_int_equal(integers(REDIST_SIGNED, 24, REDIST_MIN, 0xFFFFFF, 1), -1);
  assert_int_equal(integers(REDIST_UNSIGNED, 24, REDIST_MIN, 0xFFFFFF, 1), 1);
  assert_int_equal(integers(REDIST_SIGNED, 32, REDIST_MAX_UNSIGNED, -1, 1), -1);
  _Alignas(16) uint64_t a[2] = {UINT64_MAX, 0}, b[2] = {3, 0};
  combine(SCALAR(REDIST_SIGNED, 128, 16), REDIST_PROD, a, b, 1);
  assert_true(a[0] == UINT64_MAX - 2 && a[1] == 2);
}

TEST(booleans_stay_zero_or_one) {
  const redist_reduction reductions[] = {REDIST_SUM, REDIST_MAX, REDIST_PROD, REDIST_MIN,
                                         REDIST_XOR};
  const char *expected[] = {"\0\1\1\1", "\0\1\1\1", "\0\0\0\1", "\0\0\0\1", "\0\1\1\0"};
  for (int i = 0; i < 5; i++) {
    char cells[] = "\0\0\1\1";
    combine(SCALAR(REDIST_BOOL, 1, 1), reductions[i], cells, "\0\1\0\1", 4);
    assert_memory_equal(cells, expected[i], 4);
  }
}

TEST(minima_and_maxima_treat_nan_and_zero_exactly) {
  const redist_reduction winning[] = {REDIST_MIN, REDIST_MAX};
  const redist_reduction losing[] = {REDIST_MIN_NUMBER, REDIST_MAX_NUMBER};
  for (int i = 0; i < 2; i++) {
    assert_true(isnan(doubles(winning[i], NAN, 1)) && isnan(doubles(winning[i], 1, NAN)));
    assert_true(doubles(losing[i], NAN, 1) == 1 && doubles(losing[i], 1, NAN) == 1);
    assert_true(isnan(doubles(losing[i], NAN, NAN)));
    assert_int_equal(signbit(doubles(winning[i], 0.0, -0.0)) != 0, i == 0);
    assert_int_equal(signbit(doubles(winning[i], -0.0, 0.0)) != 0, i == 0);
  }
}

static double value_of_f16(uint16_t bits) {
  int exponent = bits >> 10 & 31, fraction = bits & 1023;
  double magnitude = exponent == 0 ? ldexp(fraction, -24) : ldexp(1024 + fraction, exponent - 25);
  return bits >> 15 ? -magnitude : magnitude;
}

/* Infinity counts as the next number, 2^16, which is just how overflow rounds. */
static void assert_nearest_f16(uint16_t bits, double exact) {
  uint16_t magnitude = bits & 0x7FFF;
  double error = fabs(value_of_f16(bits) - exact);
  assert_true(magnitude <= 0x7C00);
  for (int step = -1; step <= 1; step += 2) {
    if (magnitude + step < 0 || magnitude + step > 0x7C00)
      continue;
    double other = fabs(value_of_f16((uint16_t)(bits + step)) - exact);
    assert_true(error < other || (error == other && bits % 2 == 0));
  }
}

TEST(halves_round_to_nearest_even) {
  uint64_t seed = 1;
  for (int i = 0; i < 200000; i++) {
    uint16_t a = (uint16_t)(random_below(&seed, 0x7C00) | random_below(&seed, 2) << 15);
    uint16_t b = (uint16_t)random_below(&seed, 0x7C00);
    assert_nearest_f16(halves(REDIST_FLOAT, REDIST_SUM, a, b), value_of_f16(a) + value_of_f16(b));
    assert_nearest_f16(halves(REDIST_FLOAT, REDIST_PROD, a, b), value_of_f16(a) * value_of_f16(b));
  }
  assert_int_equal(halves(REDIST_FLOAT, REDIST_SUM, 0x7C00, 0x3C00), 0x7C00);
  assert_true((halves(REDIST_FLOAT, REDIST_SUM, 0x7C00, 0xFC00) & 0x7FFF) > 0x7C00);
  /* 256 + 1 and 258 + 1 are ties in bf16. */
  assert_int_equal(halves(REDIST_BFLOAT, REDIST_SUM, 0x4380, 0x3F80), 0x4380);
  assert_int_equal(halves(REDIST_BFLOAT, REDIST_SUM, 0x4381, 0x3F80), 0x4382);
  assert_int_equal(halves(REDIST_BFLOAT, REDIST_MAX, 0x3F80, 0x7FC1), 0x7FC1);
}

TEST(complex_numbers_multiply_and_have_no_order) {
  redist_element element = {.kind = REDIST_COMPLEX, .size = 8};
  element.component = SCALAR(REDIST_FLOAT, 32, 4);
  float a[] = {1, 2, 0, 1}, b[] = {3, 4, 0, 1}, product[] = {-5, 10, -1, 0};
  combine(&element, REDIST_PROD, a, b, 2);
  for (int i = 0; i < 4; i++)
    assert_true(a[i] == product[i]);
  assert_false(rt_combiner_init(&(rt_combiner){0}, &element, REDIST_MAX));
  assert_false(rt_combiner_init(&(rt_combiner){0}, SCALAR(REDIST_OPAQUE_FLOAT, 8, 1), REDIST_SUM));
}

TEST(nans_can_be_given_the_same_bits) {
  rt_combiner combiner;
  assert_true(rt_combiner_init(&combiner, SCALAR(REDIST_FLOAT, 32, 4), REDIST_SUM));
  float cells[] = {nanf("1"), -nanf("2"), 3};
  rt_unify_nans(&combiner, cells, 3);
  assert_memory_equal(&cells[0], &cells[1], sizeof *cells);
  assert_true(isnan(cells[0]) && cells[2] == 3);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(integers_wrap_and_compare_at_their_own_width),
                                     cmocka_unit_test(booleans_stay_zero_or_one),
                                     cmocka_unit_test(minima_and_maxima_treat_nan_and_zero_exactly),
                                     cmocka_unit_test(halves_round_to_nearest_even),
                                     cmocka_unit_test(complex_numbers_multiply_and_have_no_order),
                                     cmocka_unit_test(nans_can_be_given_the_same_bits)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}

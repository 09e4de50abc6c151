/* What the elementary functions are made of. They have no calls, branches or tables, so loops over
 * them vectorise, and no fused operations, so every machine gives the same bits.
 *
 * Most serve both widths. A float is computed in double with short series, and a double, which
 * `fine` asks for, carries its leading terms as pairs. Series interpolate at Chebyshev's points. */
#ifndef RT_MATH_PAIRS_H
#define RT_MATH_PAIRS_H

#include "kernels/scalar.h"

#define RT_BOTH_WIDTHS(name)                                                                       \
  RT_SCALAR float name##_f32(float x) {                                                            \
    return (float)name(x, false);                                                                  \
  }                                                                                                \
  RT_SCALAR double name##_f64(double x) {                                                          \
    return name(x, true);                                                                          \
  }
#define RT_BOTH_WIDTHS_OF_TWO(name)                                                                \
  RT_SCALAR float name##_f32(float x, float y) {                                                   \
    return (float)name(x, y, false);                                                               \
  }                                                                                                \
  RT_SCALAR double name##_f64(double x, double y) {                                                \
    return name(x, y, true);                                                                       \
  }

RT_SCALAR uint64_t rt_long_bits_of(double a) {
  return RT_BITCAST(uint64_t, double, a);
}

RT_SCALAR double rt_double_of(uint64_t bits) {
  return RT_BITCAST(double, uint64_t, bits);
}

/* Adding this rounds to an integer, which then stands in the low bits. */
#define RT_INTEGERS 0x1.8p52

#define RT_IF rt_if_f64
#define RT_CHOOSE rt_choose_f64

/* NaN stays NaN. */
RT_SCALAR double rt_between(double least, double x, double most) {
  x = most < x ? most : x;
  return least > x ? least : x;
}

/* The even and the odd terms are summed apart, which halves the chain of dependent steps. */
RT_SCALAR double rt_series(double x, const double *terms, int count) {
  double square = x * x, last = terms[count - 1], other = terms[count - 2];
#pragma GCC unroll 16
  for (int k = count - 3; k >= 0; k -= 2) {
    last = last * square + terms[k];
    other = k > 0 ? other * square + terms[k - 1] : other;
  }
  return count % 2 ? last + x * other : other + x * last;
}

/* The lowest power comes first. */
#define RT_SERIES(x, ...)                                                                          \
  rt_series(x, (const double[]){__VA_ARGS__}, sizeof(double[]){__VA_ARGS__} / sizeof(double))

/* A sum that is not yet rounded. */
typedef struct {
  double high, low;
} rt_pair;

/* Exact if a is 0 or no smaller than b. */
RT_SCALAR rt_pair rt_ordered_sum(double a, double b) {
  double high = a + b;
  return (rt_pair){high, (a - high) + b};
}

RT_SCALAR rt_pair rt_exact_sum(double a, double b) {
  double high = a + b, taken = high - a;
  return (rt_pair){high, (a - (high - taken)) + (b - taken)};
}

/* The product of two of these is exact. */
RT_SCALAR double rt_upper_half(double a) {
  return rt_double_of(rt_long_bits_of(a) & ~(uint64_t)0x7FFFFFF);
}

/* Good to 78 bits. */
RT_SCALAR rt_pair rt_long_product(double a, double b) {
  double high = a * b, a_upper = rt_upper_half(a), b_upper = rt_upper_half(b);
  return (rt_pair){high,
                   ((a_upper * b_upper - high) + a_upper * (b - b_upper)) + (a - a_upper) * b};
}

RT_SCALAR rt_pair rt_pair_product(rt_pair a, rt_pair b) {
  rt_pair product = rt_long_product(a.high, b.high);
  return (rt_pair){product.high, product.low + (a.high * b.low + a.low * b.high)};
}

/* b.low must be tiny beside b.high. */
RT_SCALAR rt_pair rt_pair_quotient(rt_pair a, rt_pair b) {
  double high = a.high / b.high;
  rt_pair back = rt_long_product(high, b.high);
  return (rt_pair){high, (((a.high - back.high) - back.low) + (a.low - high * b.low)) / b.high};
}

RT_SCALAR double rt_total(rt_pair a) {
  return a.high + a.low;
}

/* The first part is so short that its product with any exponent is exact. */
#define RT_LN2_HIGH 0x1.62e42feep-1
#define RT_LN2_LOW 0x1.a39ef35793c76p-33

#endif

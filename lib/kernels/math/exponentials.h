/* Exponentials and hyperbolic functions. */
#ifndef RT_MATH_EXPONENTIALS_H
#define RT_MATH_EXPONENTIALS_H

#include "kernels/math/pairs.h"

/* Writes x + low as n ln 2 + r, where r is small, and gives exp(r) - 1 by its Taylor series. */
RT_SCALAR float rt_reduced_expm1_f32(float x, float low, int32_t *n) {
  const float integers = 0x1.8p23F; /* Adding this leaves an integer in the low bits. */
  const float ln2_high = 0x1.62ep-1F, ln2_low = 0x1.0bfbe8p-15F;
  *n = (int32_t)(rt_bits_of(x * 0x1.715476p0F + integers) - rt_bits_of(integers));
  float r = x - (float)*n * ln2_high - ((float)*n * ln2_low - low), square = r * r;
  float first = 1.0F / 2 + r * (1.0F / 6), second = 1.0F / 24 + r * (1.0F / 120);
  float third = 1.0F / 720 + r * (1.0F / 5040);
  return r + square * (first + square * (second + square * third));
}

RT_SCALAR float rt_power_of_two(int32_t n) {
  return rt_float_of(((uint32_t)n + 127) << 23);
}

/* factor * exp(x + low). Scaling in two halves reaches subnormal results and infinity. */
RT_SCALAR float rt_scaled_exp(float factor, float x, float low) {
  int32_t n;
  float fraction = 1 + rt_reduced_expm1_f32(x, low, &n);
  return fraction * rt_power_of_two(n >> 1) * factor * rt_power_of_two(n - (n >> 1));
}

RT_SCALAR float rt_exp_f32(float x) {
  x = 89 < x ? 89 : x;
  /* A factor of 0 spares masked elements an underflow, which is slow on some CPUs. */
  return rt_scaled_exp(x < -104 ? 0 : 1, -104 > x ? -104 : x, 0);
}

/* tanh x = e / (e + 2), where e = exp(2x) - 1. */
RT_SCALAR float rt_tanh_f32(float x) {
  int32_t n;
  float size = fabsf(x);
  float fraction = rt_reduced_expm1_f32(2 * (10 < size ? 10 : size), 0, &n);
  float e = rt_power_of_two(n) * fraction + (rt_power_of_two(n) - 1);
  return copysignf(e / (e + 2), x);
}

/* exp(x) as 2^n (1 + high + low). `biased` is n + 2046, as vector units have few operations on
 * signed 64-bit lanes. */
typedef struct {
  uint64_t biased;
  double high, low;
} rt_exponential;

RT_SCALAR rt_exponential rt_exponential_of(rt_pair x, bool fine) {
  double shifted = x.high * 0x1.71547652b82fep0 + RT_INTEGERS, n = shifted - RT_INTEGERS;
  uint64_t biased = rt_long_bits_of(shifted) - rt_long_bits_of(RT_INTEGERS) + 2046;
  if (!fine) {
    double r = x.high - n * (RT_LN2_HIGH + RT_LN2_LOW);
    return (rt_exponential){biased, r,
                            r * r *
                                RT_SERIES(r, 0.500000001346581, 0.16666666681623232,
                                          0.041666464925285904, 0.0083333109254809,
                                          0.0013933649996309251, 0.00019890990824673654)};
  }
  rt_pair r = rt_ordered_sum(x.high - n * RT_LN2_HIGH, x.low - n * RT_LN2_LOW);
  double series = RT_SERIES(r.high, 0.5, 0.1666666666666667, 0.04166666666666667,
                            0.008333333333326136, 0.0013888888888883748, 0.00019841269874820627,
                            2.4801587325547743e-05, 2.7557255400206422e-06, 2.75572736431103e-07,
                            2.5105217004720745e-08, 2.0914686968086876e-09);
  return (rt_exponential){biased, r.high, r.high * r.high * series + r.low};
}

RT_SCALAR double rt_with_exponent(uint64_t field) {
  return rt_double_of(field << 52);
}

/* factor * exp(x). A fine one scales in two halves, for any |x| up to 1416; another needs a normal
 * exp(x). */
RT_SCALAR double rt_times_exp(double factor, rt_pair x, bool fine) {
  rt_exponential e = rt_exponential_of(x, fine);
  if (!fine)
    return factor * ((1 + (e.high + e.low)) * rt_with_exponent(e.biased - 1023));
  rt_pair first = rt_ordered_sum(1, e.high);
  return (first.high + (first.low + e.low)) * rt_with_exponent(e.biased >> 1) * factor *
         rt_with_exponent(e.biased - (e.biased >> 1));
}

/* For any x. */
RT_SCALAR double rt_exp_of_pair(rt_pair x, bool fine) {
  double bound = fine ? 746 : 300, high = rt_between(-bound, x.high, bound);
  return rt_times_exp(1, (rt_pair){high, high == x.high ? x.low : 0}, fine);
}

RT_SCALAR double rt_exp_f64(double x) {
  return rt_times_exp(1, (rt_pair){rt_between(-746, x, 710), 0}, true);
}

RT_SCALAR double rt_exp2(double x, bool fine) {
  return rt_exp_of_pair(
      rt_pair_product((rt_pair){x, 0}, (rt_pair){0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56}),
      fine);
}

/* (exp(x) - 1) / 4, which is finite wherever sinh(x) is. */
RT_SCALAR double rt_quarter_expm1(double x, bool fine) {
  rt_exponential e = rt_exponential_of((rt_pair){rt_between(-40, x, 710.6), 0}, fine);
  double power = rt_with_exponent(e.biased - 1025);
  if (!fine)
    return (power - 0.25) + power * (e.high + e.low);
  rt_pair whole = rt_exact_sum(power, -0.25), first = rt_ordered_sum(whole.high, power * e.high);
  return first.high + (first.low + (whole.low + power * e.low));
}

/* An odd function that starts as x is x here, also for -0 and subnormal numbers. */
RT_SCALAR bool rt_is_tiny(double x) {
  return fabs(x) < 0x1p-54;
}

RT_SCALAR double rt_expm1(double x, bool fine) {
  double value = 4 * rt_quarter_expm1(x, fine);
  return rt_is_tiny(x) ? x : value;
}

RT_SCALAR double rt_sinh(double x, bool fine) {
  double quarter = rt_quarter_expm1(fabs(x), fine);
  double value = copysign(2 * quarter + 0.5 * (quarter / (quarter + 0.25)), x);
  return rt_is_tiny(x) ? x : value;
}

RT_SCALAR double rt_cosh(double x, bool fine) {
  double half = 2 * rt_quarter_expm1(fabs(x), fine) + 0.5;
  return half + 0.25 / half;
}

RT_SCALAR double rt_tanh_f64(double x) {
  double size = fabs(x);
  rt_exponential e = rt_exponential_of((rt_pair){2 * (20 < size ? 20 : size), 0}, true);
  double power = rt_with_exponent(e.biased - 1023),
         less_one = power * (e.high + e.low) + (power - 1);
  return copysign(less_one / (less_one + 2), x);
}

RT_BOTH_WIDTHS(rt_exp2)
RT_BOTH_WIDTHS(rt_expm1)
RT_BOTH_WIDTHS(rt_sinh)
RT_BOTH_WIDTHS(rt_cosh)

#endif

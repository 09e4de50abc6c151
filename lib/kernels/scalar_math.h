/* The ops of the math dialect that are not left to libm. Those that models apply to every element
 * have no calls or branches here, so that loops over them vectorise. */
#ifndef RT_SCALAR_MATH_H
#define RT_SCALAR_MATH_H

#include "kernels/scalar.h"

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
  float fraction = factor * (1 + rt_reduced_expm1_f32(x, low, &n));
  return fraction * rt_power_of_two(n >> 1) * rt_power_of_two(n - (n >> 1));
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

/* For x >= 0. The polynomial is a least-squares fit of erfc(x) exp(x^2) (x + 2) up to x = 10.1. */
RT_SCALAR float rt_erfc_tail(float x) {
  x = 10.1F < x ? 10.1F : x;
  float u = (x - 2) / (x + 2);
  float fit = ((-5.16844448e-05F * u - 0.000534789579F) * u - 0.000721615274F) * u + 0.00304862834F;
  fit = ((fit * u + 0.00643349998F) * u - 0.0215046424F) * u - 0.0364356153F;
  fit = ((fit * u + 0.279471695F) * u - 0.687160969F) * u + 1.02158272F;
  float high = rt_float_of(rt_bits_of(x) & 0xFFFFF000U); /* Its square is exact. */
  return rt_scaled_exp(fit / (x + 2), -high * high, (high - x) * (high + x));
}

RT_SCALAR float rt_erfc_f32(float x) {
  float tail = rt_erfc_tail(fabsf(x));
  return x < 0 ? 2 - tail : tail;
}

/* The polynomial is a least-squares fit of erf(x) / x in x^2, up to 1. */
RT_SCALAR float rt_erf_f32(float x) {
  float s = x * x;
  float fit = ((7.84725926e-05F * s - 0.000800818903F) * s + 0.00518809911F) * s - 0.0268536918F;
  fit = ((fit * s + 0.112835824F) * s - 0.37612626F) * s + 1.12837911F;
  float far = copysignf(1 - rt_erfc_tail(16 < s ? 4 : fabsf(x)), x);
  return s < 1 ? x * fit : far;
}

/* log x + low. With x = 2^n (1 + f) and s = f / (2 + f), log(1 + f) is 2 atanh s. */
RT_SCALAR float rt_corrected_log(float x, float low) {
  const uint32_t root_half = 0x3F3504F3U;
  bool subnormal = x < 0x1p-126F;
  uint32_t bits = rt_bits_of(x * (subnormal ? 0x1p24F : 1)) - root_half;
  float n = (float)((int32_t)bits >> 23) - (subnormal ? 24.0F : 0);
  float f = rt_float_of((bits & 0x7FFFFFU) + root_half) - 1, s = f / (2 + f), z = s * s;
  float series = z * (2.0F / 3 + z * (2.0F / 5 + z * (2.0F / 7 + z * (2.0F / 9))));
  float value = n * 0x1.62ep-1F + (f - (s * (f - series) - (n * 0x1.0bfbe8p-15F + low)));
  value = x < INFINITY ? value : x;
  value = x == 0 ? -INFINITY : value;
  return x < 0 ? NAN : value;
}

RT_SCALAR float rt_log_f32(float x) {
  return rt_corrected_log(x, 0);
}

RT_SCALAR float rt_log1p_f32(float x) {
  float sum = 1 + x, value = rt_corrected_log(sum, (x - (sum - 1)) / sum);
  return x == 0 ? x : value;
}

/* As rt_reduced_expm1_f32. `biased` is n + 2046: vector units have few operations on signed 64-bit
 * lanes. */
RT_SCALAR double rt_reduced_expm1_f64(double x, uint64_t *biased) {
  const double integers = 0x1.8p52, ln2_high = 0x1.62e42feep-1, ln2_low = 0x1.a39ef35793c76p-33;
  double shifted = x * 0x1.71547652b82fep0 + integers, n = shifted - integers;
  *biased = RT_BITCAST(uint64_t, double, shifted) - RT_BITCAST(uint64_t, double, integers) + 2046;
  double r = x - n * ln2_high - n * ln2_low, square = r * r;
  double sum = 1.0 / 479001600 + r * (1.0 / 6227020800);
  sum = sum * square + (1.0 / 3628800 + r * (1.0 / 39916800));
  sum = sum * square + (1.0 / 40320 + r * (1.0 / 362880));
  sum = sum * square + (1.0 / 720 + r * (1.0 / 5040));
  sum = sum * square + (1.0 / 24 + r * (1.0 / 120));
  return r + square * (sum * square + (1.0 / 2 + r * (1.0 / 6)));
}

RT_SCALAR double rt_with_exponent(uint64_t field) {
  return RT_BITCAST(double, uint64_t, field << 52);
}

RT_SCALAR double rt_exp_f64(double x) {
  uint64_t biased;
  x = 710 < x ? 710 : x;
  double fraction = 1 + rt_reduced_expm1_f64(-746 > x ? -746 : x, &biased);
  return fraction * rt_with_exponent(biased >> 1) * rt_with_exponent(biased - (biased >> 1));
}

RT_SCALAR double rt_tanh_f64(double x) {
  uint64_t biased;
  double size = fabs(x);
  double fraction = rt_reduced_expm1_f64(2 * (20 < size ? 20 : size), &biased);
  double power = rt_with_exponent(biased - 1023), e = power * fraction + (power - 1);
  return copysign(e / (e + 2), x);
}

#define rt_erf_f64 erf
#define rt_erfc_f64 erfc
#define rt_log_f64 log
#define rt_log1p_f64 log1p

/* The sign comes from the exponent itself: past 2^53, a double has lost its last bit. */
RT_SCALAR double rt_fpowi(double base, int64_t exponent) {
  return copysign(pow(fabs(base), (double)exponent), exponent & 1 ? base : 1);
}

#endif

/* Logarithms and inverse hyperbolic functions. */
#ifndef RT_MATH_LOGARITHMS_H
#define RT_MATH_LOGARITHMS_H

#include "kernels/math/pairs.h"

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

/* A positive number as 2^exponent (1 + fraction), where 1 + fraction is within a factor of sqrt(2)
 * of 1. */
typedef struct {
  double exponent, fraction;
} rt_octave;

RT_SCALAR rt_octave rt_octave_of(double x, bool may_be_subnormal) {
  const uint64_t root_half = 0x3FE6A09E667F3BCDU, mantissa = 0xFFFFFFFFFFFFFU;
  bool subnormal = may_be_subnormal && x < 0x1p-1022;
  uint64_t bits = rt_long_bits_of(x * (subnormal ? 0x1p54 : 1)) + (rt_long_bits_of(1) - root_half);
  double field = rt_double_of(rt_long_bits_of(RT_INTEGERS) | bits >> 52) - (RT_INTEGERS + 1023);
  return (rt_octave){field - (subnormal ? 54 : 0), rt_double_of((bits & mantissa) + root_half) - 1};
}

/* With s = f / (2 + f), log(1 + f) is 2 atanh s. */
RT_SCALAR rt_pair rt_log_of_octave(rt_octave x, bool fine) {
  double f = x.fraction, s = f / (2 + f), z = s * s, half_square = 0.5 * f * f;
  if (!fine)
    return (rt_pair){x.exponent * (RT_LN2_HIGH + RT_LN2_LOW) +
                         s * (2 + z * RT_SERIES(z, 0.6666666655445165, 0.40000121876972,
                                                0.2855081659971155, 0.23330581938241893)),
                     -0.0};
  double rest =
      s * (half_square + z * RT_SERIES(z, 0.666666666666667, 0.39999999999899444,
                                       0.2857142862600327, 0.22222211130259878, 0.18182889455674947,
                                       0.15331710618210773, 0.14616585424888623));
  rt_pair near = rt_ordered_sum(f, -half_square);
  rt_pair sum = rt_ordered_sum(x.exponent * RT_LN2_HIGH, near.high);
  return (rt_pair){sum.high, (sum.low + near.low + x.exponent * RT_LN2_LOW) + rest};
}

/* `value` is a logarithm of x unless that is 0, negative, infinite or NaN. */
RT_SCALAR double rt_log_or_limit(double x, double value) {
  value = x < INFINITY ? value : x;
  value = x == 0 ? -INFINITY : value;
  return x < 0 ? NAN : value;
}

RT_SCALAR double rt_log_f64(double x) {
  return rt_log_or_limit(x, rt_total(rt_log_of_octave(rt_octave_of(x, true), true)));
}

RT_SCALAR double rt_scaled_log(double x, rt_pair scale, bool fine) {
  rt_pair log = rt_log_of_octave(rt_octave_of(x, fine), fine);
  return rt_log_or_limit(x, fine ? rt_total(rt_pair_product(log, scale)) : log.high * scale.high);
}

RT_SCALAR double rt_log2(double x, bool fine) {
  return rt_scaled_log(x, (rt_pair){0x1.71547652b82fep0, 0x1.777d0ffda0d24p-56}, fine);
}

RT_SCALAR double rt_log10(double x, bool fine) {
  return rt_scaled_log(x, (rt_pair){0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57}, fine);
}

/* log(1 + x) + octaves * log(2). */
RT_SCALAR double rt_shifted_log1p(double x, double octaves, bool fine) {
  double sum = 1 + x;
  rt_octave octave = rt_octave_of(sum, false);
  octave.exponent += octaves;
  rt_pair log = rt_log_of_octave(octave, fine);
  return rt_log_or_limit(sum, log.high + (log.low + (x - (sum - 1)) / sum));
}

RT_SCALAR double rt_log1p_f64(double x) {
  double value = rt_shifted_log1p(x, 0, true);
  return x == 0 ? x : value;
}

/* Where x * x would overflow, both of these are log(2 x). */
RT_SCALAR double rt_asinh(double x, bool fine) {
  double size = fabs(x), square = x * x, near = size + square / (1 + sqrt(1 + square));
  bool far = size > 0x1p500;
  return copysign(rt_shifted_log1p(far ? size : near, far ? 1 : 0, fine), x);
}

RT_SCALAR double rt_acosh(double x, bool fine) {
  double past = x - 1, near = past + sqrt(2 * past + past * past);
  bool far = x > 0x1p500;
  double value = rt_shifted_log1p(far ? x : near, far ? 1 : 0, fine);
  return x < 1 ? NAN : value;
}

RT_SCALAR double rt_atanh(double x, bool fine) {
  double size = fabs(x), exact = size < 0.5 ? 2 * size : 0;
  double ratio = exact + 2 * size * (size < 0.5 ? size : 1) / (1 - size);
  return copysign(0.5 * rt_shifted_log1p(ratio, 0, fine), x);
}

RT_BOTH_WIDTHS(rt_log2)
RT_BOTH_WIDTHS(rt_log10)
RT_BOTH_WIDTHS(rt_asinh)
RT_BOTH_WIDTHS(rt_acosh)
RT_BOTH_WIDTHS(rt_atanh)

#endif

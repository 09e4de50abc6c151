/* The error function and its complement. */
#ifndef RT_MATH_ERROR_FUNCTION_H
#define RT_MATH_ERROR_FUNCTION_H

#include "kernels/math/exponentials.h"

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

RT_SCALAR double rt_erf_near_f64(double x) {
  return x + x * RT_SERIES(x * x, 0.1283791670955126, -0.3761263890318375, 0.11283791670954879,
                           -0.026866170645076792, 0.0052239776248180145, -0.000854832698083379,
                           0.0001205533111164271, -1.4925595266831182e-05, 1.6461000484121368e-06,
                           -1.6350312701054695e-07, 1.4659775274047436e-08, -1.1372848856791674e-09,
                           5.957176147748911e-11);
}

/* For x >= 1/2. The series is that of erfc(x) exp(x^2) (2 x + 1) - 1, up to x = 27.4. */
RT_SCALAR double rt_erfc_tail_f64(double x) {
  x = 27.4 < x ? 27.4 : x;
  double series = RT_SERIES((x - 4) / (x + 4), 0.2329951186255525, -0.13962111684056253,
                            0.015379652102619146, 0.06809705425469509, -0.10103906603626144,
                            0.09373283499827335, -0.06633036581341831, 0.037167515538492894,
                            -0.016197734040610343, 0.005031969972127726, -0.0007577734320318695,
                            -0.00019925668993083735, 0.0001506224234641003, -2.4399081639979843e-05,
                            -1.1224541959289625e-05, 5.708896432156136e-06, 2.9925346841352155e-07,
                            -8.229584747303857e-07, 6.729346339527509e-08, 1.0602835077736987e-07,
                            -1.2324774826519212e-08, -1.060594984292844e-08);
  return rt_times_exp((1 + series) / (2 * x + 1), rt_long_product(-x, x), true);
}

RT_SCALAR double rt_erf_f64(double x) {
  double size = fabs(x), near = rt_erf_near_f64(x), far = 1 - rt_erfc_tail_f64(6 < size ? 6 : size);
  return copysign(size < 1 ? near : far, x);
}

RT_SCALAR double rt_erfc_f64(double x) {
  double near = 1 - rt_erf_near_f64(x), tail = rt_erfc_tail_f64(fabs(x));
  return x < -1 ? 2 - tail : x < 0.5 ? near : tail;
}

#endif

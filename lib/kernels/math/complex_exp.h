/* The exponential of a complex number. */
#ifndef RT_MATH_COMPLEX_EXP_H
#define RT_MATH_COMPLEX_EXP_H

#include "kernels/math/exponentials.h"
#include "kernels/math/trigonometry.h"
#include "kernels/scalar_complex.h"

/* exp(x) * circular. */
RT_SCALAR float rt_polar_part_f32(float x, float circular) {
  float beyond = x > 175 ? INFINITY : x < -104 ? 0 : 1;
  x = 175 < x ? 175 : x;
  return rt_scaled_exp(circular * beyond, -104 > x ? -104 : x, 0);
}

RT_SCALAR double rt_polar_part_f64(double x, double circular) {
  double beyond = x > 1416 ? INFINITY : 1;
  return rt_times_exp(circular * beyond, (rt_pair){rt_between(-746, x, 1416), 0}, true);
}

/* A part may be finite though exp(x) is not. An infinite x counts at any angle, and real numbers
 * stay real. */
#define RT_DEFINE_COMPLEX_EXP(name, type, complex_type)                                            \
  RT_SCALAR complex_type rt_cexp_##name(complex_type z) {                                          \
    type x = __real__ z, y = __imag__ z;                                                           \
    type re = rt_polar_part_##name(x, rt_cos_##name(y));                                           \
    type im = rt_polar_part_##name(x, rt_sin_##name(y));                                           \
    re = ((re != re) & (x == INFINITY)) ? x : ((re != re) & (x == -INFINITY)) ? 0 : re;            \
    im = ((im != im) & (x == -INFINITY)) ? 0 : im;                                                 \
    return rt_complex_##name(re, y == 0 ? y : im);                                                 \
  }
RT_DEFINE_COMPLEX_EXP(f32, float, float _Complex)
RT_DEFINE_COMPLEX_EXP(f64, double, double _Complex)

#endif

/* The square root of a complex number. */
#ifndef RT_MATH_COMPLEX_ROOT_H
#define RT_MATH_COMPLEX_ROOT_H

#include "kernels/math/angles.h"
#include "kernels/scalar_complex.h"

/* The larger part is a sum with no cancellation, and the other follows from it. */
RT_SCALAR float _Complex rt_csqrt_f32(float _Complex z) {
  double x = __real__ z, y = __imag__ z;
  double larger = sqrt((fabs(x) + rt_hypot(x, y, false)) / 2);
  double other = RT_CHOOSE(RT_IF(larger == 0), 0, fabs(y) / (2 * larger));
  uint64_t infinite = RT_IF(fabs(y) == INFINITY), left = RT_IF(x < 0);
  return rt_complex_f32(
      (float)RT_CHOOSE(infinite, INFINITY, RT_CHOOSE(left, other, larger)),
      (float)copysign(RT_CHOOSE(infinite, INFINITY, RT_CHOOSE(left, larger, other)), y));
}

RT_SCALAR double _Complex rt_csqrt_f64(double _Complex z) {
  return csqrt(z);
}

#endif

/* The remainder of a division that rounds toward zero. It is always exact. */
#ifndef RT_MATH_REMAINDER_H
#define RT_MATH_REMAINDER_H

#include "kernels/math/pairs.h"

/* Each step takes 28 bits off the quotient, so its product with the divisor fits a double. */
RT_SCALAR float rt_fmod_f32(float x, float y) {
  double rest = fabsf(x), divisor = fabsf(y), inverse = 1 / divisor, scale = 0x1p252;
#pragma GCC unroll 16
  for (int step = 0; step < 10; step++, scale *= 0x1p-28) {
    if (__builtin_constant_p(divisor) && divisor * scale > 0x1p128 && step < 9)
      continue;
    double quotient = (rest * (inverse * (1 / scale)) + RT_INTEGERS) - RT_INTEGERS;
    rest -= quotient * (divisor * scale);
  }
  rest += RT_CHOOSE(RT_IF(rest < 0), divisor, 0);
  return copysignf((float)RT_CHOOSE(RT_IF(fabsf(x) < divisor), x, rest), x);
}

RT_SCALAR double rt_fmod_f64(double x, double y) {
  return fmod(x, y);
}

#endif

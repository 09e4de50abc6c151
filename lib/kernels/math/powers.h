/* Powers and roots. */
#ifndef RT_MATH_POWERS_H
#define RT_MATH_POWERS_H

#include "kernels/math/exponentials.h"
#include "kernels/math/logarithms.h"

/* A power multiplies the error of its logarithm by up to 709, so this one has 64 good bits. */
RT_SCALAR rt_pair rt_long_log(rt_octave x) {
  rt_pair s = rt_pair_quotient((rt_pair){x.fraction, -0.0}, rt_ordered_sum(2, x.fraction));
  rt_pair z = rt_pair_product(s, s);
  const rt_pair two_thirds = {0x1.5555555555555p-1, 0x1.5555555555555p-55};
  rt_pair series =
      rt_ordered_sum(two_thirds.high,
                     z.high * RT_SERIES(z.high, 0.4, 0.28571428571429364, 0.22222222221655885,
                                        0.18181818335392802, 0.1538459496251843, 0.1333480469384731,
                                        0.11706236339491206, 0.11723178623876518));
  series.low += two_thirds.low;
  rt_pair rest = rt_pair_product(rt_pair_product(s, z), series);
  rt_pair first = rt_ordered_sum(x.exponent * RT_LN2_HIGH, 2 * s.high);
  rt_pair second = rt_ordered_sum(first.high, rest.high);
  double low = first.low + second.low + (2 * s.low + rest.low) + x.exponent * RT_LN2_LOW;
  return rt_ordered_sum(second.high, low);
}

RT_SCALAR double rt_pow(double x, double y, bool fine) {
  double size = fabs(x);
  rt_octave octave = rt_octave_of(size, fine);
  rt_pair log = fine ? rt_long_log(octave) : rt_log_of_octave(octave, false);
  log.high = rt_log_or_limit(size, log.high);
  double power = rt_exp_of_pair(rt_pair_product(log, (rt_pair){y, 0}), fine);
  power = RT_CHOOSE(RT_IF(y == 0) | RT_IF(x == 1) | (RT_IF(size == 1) & RT_IF(y == y)), 1, power);
  uint64_t whole = RT_IF(rint(y) == y), odd = whole & RT_IF(rint(y / 2) != y / 2);
  power = RT_CHOOSE(odd, copysign(power, x), power);
  power = RT_CHOOSE(~whole & RT_IF(x < 0) & RT_IF(x > -INFINITY), NAN, power);
  return RT_CHOOSE(RT_IF(y == 2), x * x, power);
}

/* A double needs one step of Newton's method after the short series. */
RT_SCALAR double rt_cbrt(double x, bool fine) {
  double size = fabs(x), log = rt_log_of_octave(rt_octave_of(size, fine), false).high;
  double root = rt_times_exp(1, (rt_pair){log * (1.0 / 3), 0}, false);
  if (fine)
    root += (size / (root * root) - root) * (1.0 / 3);
  return ((size > 0) & (size < INFINITY)) ? copysign(root, x) : x;
}

RT_BOTH_WIDTHS_OF_TWO(rt_pow)
RT_BOTH_WIDTHS(rt_cbrt)

/* The sign comes from the exponent itself: past 2^53, a double has lost its last bit. */
RT_SCALAR double rt_fpowi(double base, int64_t exponent) {
  return copysign(pow(fabs(base), (double)exponent), exponent & 1 ? base : 1);
}

#endif

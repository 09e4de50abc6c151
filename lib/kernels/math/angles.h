/* The inverse trigonometric functions, and the length of a vector. */
#ifndef RT_MATH_ANGLES_H
#define RT_MATH_ANGLES_H

#include "kernels/math/pairs.h"

/* So short that small multiples of these add exactly. */
#define RT_QUARTER_TURN_HIGH 0x1.921fb544p0
#define RT_QUARTER_TURN_LOW 0x1.0b4611a626331p-34
#define RT_ATAN_HALF_HIGH 0x1.dac67054p-2
#define RT_ATAN_HALF_LOW 0x1.0dda7b456fe44p-33

RT_SCALAR rt_pair rt_quarter_turns(double count) {
  return (rt_pair){count * RT_QUARTER_TURN_HIGH, count * RT_QUARTER_TURN_LOW};
}

/* base + factor * angle, where the factor is a power of two and the base is 0 or the larger. */
RT_SCALAR double rt_turn_by(rt_pair base, double factor, rt_pair angle, bool fine) {
  if (!fine)
    return rt_total(base) + factor * rt_total(angle);
  rt_pair sum = rt_ordered_sum(base.high, factor * angle.high);
  return sum.high + (sum.low + (base.low + factor * angle.low));
}

/* Of a slope up to 7/16. */
RT_SCALAR rt_pair rt_small_atan(double rise, rt_pair run, bool fine) {
  rt_pair slope = rt_pair_quotient((rt_pair){rise, -0.0}, run);
  double t = slope.high, z = t * t;
  if (!fine)
    return (rt_pair){t, t * z *
                            RT_SERIES(z, -0.33333333233776224, 0.19999962466754864,
                                      -0.14283399193006044, 0.1105821383895664,
                                      -0.08532035878576351, 0.0482209140917371)};
  return (rt_pair){
      t, t * z *
                 RT_SERIES(z, -0.3333333333333333, 0.1999999999999941, -0.14285714285566672,
                           0.1111111109663336, -0.09090908355081977, 0.07692285541401948,
                           -0.06666241706297325, 0.05876944220330461, -0.052166649790788854,
                           0.044921989571273566, -0.03312674367384146, 0.014771803541259421) +
             slope.low * (1 - z)};
}

/* The vector is mirrored into the first octant, and measured from the nearest of the slopes 0, 1/2
 * and 1. Scaling keeps sums from overflow, and remainders from underflow. */
RT_SCALAR double rt_atan2(double y, double x, bool fine) {
  uint64_t steep = RT_IF(fabs(y) > fabs(x));
  double rise = RT_CHOOSE(steep, fabs(x), fabs(y)), run = RT_CHOOSE(steep, fabs(y), fabs(x));
  uint64_t endless = RT_IF(run == INFINITY);
  rise = RT_CHOOSE(endless, RT_CHOOSE(RT_IF(rise == run), 1, 0 * rise), rise);
  run = RT_CHOOSE(endless | RT_IF(run == 0), 1, run);
  if (fine) {
    double scale =
        RT_CHOOSE(RT_IF(run > 0x1p400), 0.25, RT_CHOOSE(RT_IF(rise < 0x1p-500), 0x1p600, 1));
    rise *= scale;
    run *= scale;
  }
  double diagonal = RT_CHOOSE(RT_IF(rise > 0.6875 * run), 1, 0);
  double halfway = RT_CHOOSE(RT_IF(rise > 0.4375 * run), 1, 0) - diagonal;
  double slope = diagonal + 0.5 * halfway, facing = copysign(1, x);
  rt_pair angle = rt_small_atan(rise - slope * run, rt_ordered_sum(run, slope * rise), fine);
  double sign = RT_CHOOSE(steep, -facing, facing);
  rt_pair base = rt_quarter_turns(RT_CHOOSE(steep, 1, 1 - facing) + sign * 0.5 * diagonal);
  base.high += sign * halfway * RT_ATAN_HALF_HIGH;
  base.low += sign * halfway * RT_ATAN_HALF_LOW;
  return copysign(rt_turn_by(base, sign, angle, fine), y);
}

RT_SCALAR double rt_atan(double x, bool fine) {
  return rt_atan2(x, 1, fine);
}

/* asin(size) up to 1/2, and beyond that half of acos(size). */
RT_SCALAR rt_pair rt_small_asin(double size, bool fine) {
  double z = size > 0.5 ? 0.5 - 0.5 * size : size * size, root = sqrt(z);
  double s = size > 0.5 ? root : size;
  if (!fine)
    return (rt_pair){s,
                     s * z *
                         RT_SERIES(z, 0.16666666686085643, 0.07499992404401838, 0.04464766388813485,
                                   0.030269138728589183, 0.023611817008891752, 0.010574415516912909,
                                   0.030974540371355073)};
  rt_pair square = rt_long_product(root, root);
  double missed = ((z - square.high) - square.low) / (2 * root);
  missed = ((size > 0.5) & (size < 1)) ? missed : 0;
  return (rt_pair){
      s, s * z *
                 RT_SERIES(z, 0.16666666666666669, 0.07499999999998433, 0.04464285714635543,
                           0.030381944138531247, 0.02237217294214989, 0.017352392720869973,
                           0.013971212973552933, 0.011479177415184906, 0.01032281435018578,
                           0.005457506718640358, 0.01740087944269402, -0.014851887071247204,
                           0.028757851367421566) +
             missed};
}

RT_SCALAR double rt_asin(double x, bool fine) {
  double size = fabs(x), far = size > 0.5 ? 1 : 0;
  return copysign(rt_turn_by(rt_quarter_turns(far), 1 - 3 * far, rt_small_asin(size, fine), fine),
                  x);
}

RT_SCALAR double rt_acos(double x, bool fine) {
  double size = fabs(x), far = size > 0.5 ? 1 : 0, sign = copysign(1, x);
  return rt_turn_by(rt_quarter_turns(1 - far * sign), (3 * far - 1) * sign,
                    rt_small_asin(size, fine), fine);
}

/* The operands are scaled so that their squares fit, and a step of Newton's method follows. */
RT_SCALAR double rt_fine_hypot(double x, double y) {
  uint64_t steep = RT_IF(fabs(y) > fabs(x));
  double most = fabs(RT_CHOOSE(steep, y, x)), least = RT_CHOOSE(steep, x, y);
  uint64_t huge = RT_IF(most > 0x1p400), tiny = RT_IF(most < 0x1p-400);
  double scale = RT_CHOOSE(huge, 0x1p-600, RT_CHOOSE(tiny, 0x1p600, 1));
  rt_pair a = rt_long_product(most * scale, most * scale);
  rt_pair b = rt_long_product(least * scale, least * scale);
  double length = sqrt(a.high + b.high);
  rt_pair c = rt_long_product(length, length);
  double step = (((a.high - c.high) + b.high) + ((a.low - c.low) + b.low)) / (2 * length);
  return (length + RT_CHOOSE(RT_IF(most == 0), 0, step)) *
         RT_CHOOSE(huge, 0x1p600, RT_CHOOSE(tiny, 0x1p-600, 1));
}

RT_SCALAR double rt_hypot(double x, double y, bool fine) {
  double length = fine ? rt_fine_hypot(x, y) : sqrt(x * x + y * y);
  return RT_CHOOSE(RT_IF(fabs(x) == INFINITY) | RT_IF(fabs(y) == INFINITY), INFINITY, length);
}

RT_BOTH_WIDTHS_OF_TWO(rt_atan2)
RT_BOTH_WIDTHS(rt_atan)
RT_BOTH_WIDTHS(rt_asin)
RT_BOTH_WIDTHS(rt_acos)
RT_BOTH_WIDTHS_OF_TWO(rt_hypot)

#endif

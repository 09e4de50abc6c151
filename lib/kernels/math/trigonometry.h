/* Sine, cosine and tangent. */
#ifndef RT_MATH_TRIGONOMETRY_H
#define RT_MATH_TRIGONOMETRY_H

#include "kernels/math/far_angles.h"
#include "kernels/math/pairs.h"

/* Of the angle within an eighth of a turn that is left after `quarters` quarter turns. */
typedef struct {
  uint64_t quarters;
  rt_pair sine, cosine;
} rt_rotation;

/* Up to RT_FAR_ANGLE, the products with the first three parts of pi / 2 are exact. */
RT_SCALAR rt_rotation rt_rotation_of(double x, bool fine) {
  const double parts[] = {0x1.921fb544p0, 0x1.0b4611a6p-34, 0x1.3198a2ep-69,
                          0x1.b839a252049c1p-104};
  double shifted = x * 0x1.45f306dc9c883p-1 + RT_INTEGERS, n = shifted - RT_INTEGERS;
  rt_rotation rotation = {.quarters = rt_long_bits_of(shifted)};
  if (!fine) {
    double r = (x - n * parts[0]) - n * (parts[1] + parts[2]), z = r * r;
    rotation.sine.high = r * (1 + z * RT_SERIES(z, -0.16666666663854168, 0.008333331874273714,
                                                -0.000198400864995936, 2.7249895230611676e-06));
    rotation.cosine.high = 1 + z * RT_SERIES(z, -0.5, 0.041666664658901405, -0.0013888302919113633,
                                             2.4547916853691016e-05);
    return rotation;
  }
  rt_pair first = rt_ordered_sum(x - n * parts[0], -(n * parts[1]));
  rt_pair second = rt_ordered_sum(first.high, -(n * parts[2]));
  double r = second.high, low = (first.low + second.low) - n * parts[3], z = r * r;
  rt_pair near = rt_ordered_sum(1, -0.5 * z);
  double odd = r * z *
               RT_SERIES(z, -0.16666666666666666, 0.008333333333333331, -0.00019841269841265063,
                         2.7557319219337312e-06, -2.5052106231802837e-08, 1.6058531516797758e-10,
                         -7.586691094197958e-13);
  double even = z * z *
                RT_SERIES(z, 0.041666666666666664, -0.0013888888888887398, 2.480158729876456e-05,
                          -2.7557317271145144e-07, 2.087614614655861e-09, -1.1382623647474604e-11);
  rotation.sine = rt_ordered_sum(r, odd + low * near.high);
  rotation.cosine = rt_ordered_sum(near.high, near.low + (even - r * low));
  return rotation;
}

/* The sine, after `more` further quarter turns. */
RT_SCALAR double rt_turned_sine(rt_rotation rotation, uint64_t more) {
  uint64_t quarters = rotation.quarters + more, odd = 0 - (quarters & 1);
  uint64_t chosen =
      (rt_long_bits_of(rotation.cosine.high) & odd) | (rt_long_bits_of(rotation.sine.high) & ~odd);
  return rt_double_of(chosen ^ (quarters & 2) << 62);
}

RT_SCALAR double rt_near_sin(double x, bool fine) {
  double value = rt_turned_sine(rt_rotation_of(x, fine), 0);
  return fine && x == 0 ? x : value;
}

RT_SCALAR double rt_near_cos(double x, bool fine) {
  return rt_turned_sine(rt_rotation_of(x, fine), 1);
}

RT_SCALAR double rt_near_tan(double x, bool fine) {
  rt_rotation rotation = rt_rotation_of(x, fine);
  rt_pair sine = rotation.sine, cosine = rotation.cosine;
  bool odd = rotation.quarters & 1;
  rt_pair above = {odd ? -cosine.high : sine.high, odd ? -cosine.low : sine.low};
  rt_pair below = {odd ? sine.high : cosine.high, odd ? sine.low : cosine.low};
  double value = fine ? rt_total(rt_pair_quotient(above, below)) : above.high / below.high;
  return x == 0 ? x : value;
}

#define RT_DEFINE_CIRCULAR(name)                                                                   \
  RT_SCALAR float rt_##name##_f32(float x) {                                                       \
    return rt_far_##name##_f32(x, (float)rt_near_##name(x, false));                                \
  }                                                                                                \
  RT_SCALAR double rt_##name##_f64(double x) {                                                     \
    return rt_far_##name##_f64(x, rt_near_##name(x, true));                                        \
  }
RT_DEFINE_CIRCULAR(sin)
RT_DEFINE_CIRCULAR(cos)
RT_DEFINE_CIRCULAR(tan)

#endif

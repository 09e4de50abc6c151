/* Complex arithmetic that C lacks, or has only in a slow form. */
#ifndef RT_SCALAR_COMPLEX_H
#define RT_SCALAR_COMPLEX_H

#include <complex.h>

#include "kernels/scalar.h"

/* The product is the textbook one: C's own calls a function to recover infinities. */
#define RT_DEFINE_COMPLEX(name, type, complex_type, bits_type)                                     \
  RT_SCALAR complex_type rt_complex_##name(type re, type im) {                                     \
    return __builtin_complex(re, im);                                                              \
  }                                                                                                \
  RT_SCALAR complex_type rt_cmul_##name(complex_type a, complex_type b) {                          \
    return rt_complex_##name(                                                                      \
        RT_PRODUCT(__real__ a, __real__ b) - RT_PRODUCT(__imag__ a, __imag__ b),                   \
        RT_PRODUCT(__real__ a, __imag__ b) + RT_PRODUCT(__imag__ a, __real__ b));                  \
  }                                                                                                \
  RT_SCALAR complex_type rt_cselect_##name(bool first, complex_type a, complex_type b) {           \
    bits_type mask = rt_if_##name(first);                                                          \
    return rt_complex_##name(rt_choose_##name(mask, __real__ a, __real__ b),                       \
                             rt_choose_##name(mask, __imag__ a, __imag__ b));                      \
  }
RT_DEFINE_COMPLEX(f32, float, float _Complex, uint32_t)
RT_DEFINE_COMPLEX(f64, double, double _Complex, uint64_t)

/* Where the formula gives no number at all, C's rules say which quotients are infinite or 0. With
 * an infinite operand, that is the same formula on its direction, times a limit. */
#define RT_DEFINE_QUOTIENT_LIMITS(name, type, complex_type, bits_type, f)                          \
  RT_SCALAR bits_type rt_if_infinite_##name(type part) {                                           \
    return rt_if_##name(fabs##f(part) == INFINITY);                                                \
  }                                                                                                \
  RT_SCALAR type rt_direction_##name(type part, bits_type infinite) {                              \
    type size = rt_choose_##name(rt_if_infinite_##name(part), 1, 0);                               \
    return rt_choose_##name(infinite, copysign##f(size, part), part);                              \
  }                                                                                                \
  RT_SCALAR complex_type rt_quotient_or_limit_##name(complex_type x, complex_type y, type re,      \
                                                     type im) {                                    \
    type a = __real__ x, b = __imag__ x, c = __real__ y, d = __imag__ y;                           \
    bits_type above = rt_if_infinite_##name(a) | rt_if_infinite_##name(b);                         \
    bits_type below = rt_if_infinite_##name(c) | rt_if_infinite_##name(d);                         \
    bits_type zero = rt_if_##name(c == 0) & rt_if_##name(d == 0);                                  \
    bits_type lost = rt_if_##name(re != re) & rt_if_##name(im != im) & (zero | (above ^ below));   \
    complex_type way = rt_cmul_##name(                                                             \
        rt_complex_##name(rt_direction_##name(a, above), rt_direction_##name(b, above)),           \
        rt_complex_##name(rt_direction_##name(c, below), -rt_direction_##name(d, below)));         \
    type limit =                                                                                   \
        rt_choose_##name(zero, copysign##f(INFINITY, c), rt_choose_##name(above, INFINITY, 0));    \
    return rt_complex_##name(                                                                      \
        rt_choose_##name(lost, limit * rt_choose_##name(zero, a, __real__ way), re),               \
        rt_choose_##name(lost, limit * rt_choose_##name(zero, b, __imag__ way), im));              \
  }
RT_DEFINE_QUOTIENT_LIMITS(f32, float, float _Complex, uint32_t, f)
RT_DEFINE_QUOTIENT_LIMITS(f64, double, double _Complex, uint64_t, )

/* In doubles, no product of floats overflows. */
RT_SCALAR float _Complex rt_cdiv_f32(float _Complex x, float _Complex y) {
  double c = __real__ y, d = __imag__ y, inverse = 1 / (c * c + d * d);
  double _Complex product = rt_cmul_f64(x, rt_complex_f64(c, -d));
  return rt_quotient_or_limit_f32(x, y, (float)(__real__ product * inverse),
                                  (float)(__imag__ product * inverse));
}

/* Smith's method, after scaling that keeps its sums from overflow and its products normal. */
RT_SCALAR double _Complex rt_cdiv_f64(double _Complex x, double _Complex y) {
  uint64_t steep = rt_if_f64(fabs(__imag__ y) > fabs(__real__ y));
  double a = rt_choose_f64(steep, __imag__ x, __real__ x),
         b = rt_choose_f64(steep, -__real__ x, __imag__ x);
  double c = rt_choose_f64(steep, __imag__ y, __real__ y),
         d = rt_choose_f64(steep, -__real__ y, __imag__ y);
  double above = fabs(a) + fabs(b), sum = above + fabs(c);
  uint64_t tiny =
      (rt_if_f64(above < 0x1p-900) | rt_if_f64(fabs(c) < 0x1p-900)) & rt_if_f64(sum < 0x1p800);
  double scale = rt_choose_f64(rt_if_f64(sum > 0x1p1022), 0.25, rt_choose_f64(tiny, 0x1p200, 1));
  double ratio = d / c, divisor = c * scale + d * scale * ratio;
  a *= scale;
  b *= scale;
  return rt_quotient_or_limit_f64(x, y, (a + RT_PRODUCT(b, ratio)) / divisor,
                                  (b - RT_PRODUCT(a, ratio)) / divisor);
}

/* These two keep their digits near 0. */
RT_SCALAR double _Complex rt_cexpm1(double _Complex a) {
  double x = creal(a), y = cimag(a), half = sin(y / 2);
  if (!(fabs(x) < 1))
    return cexp(a) - 1;
  return rt_complex_f64(expm1(x) * cos(y) - 2 * half * half, exp(x) * sin(y));
}

RT_SCALAR double _Complex rt_clog1p(double _Complex a) {
  double x = creal(a), y = cimag(a);
  double size = cabs(a) < 0.5 ? log1p(x * (2 + x) + y * y) / 2 : log(hypot(1 + x, y));
  return rt_complex_f64(size, atan2(y, 1 + x));
}

/* Dividing by this keeps a modulus or a square within range. */
RT_SCALAR double rt_larger_part(double _Complex a) {
  return fmax(fabs(creal(a)), fabs(cimag(a)));
}

RT_SCALAR double _Complex rt_csign(double _Complex a) {
  double _Complex scaled = a / rt_larger_part(a);
  return a == 0 ? a : scaled / cabs(scaled);
}

RT_SCALAR double _Complex rt_cpow(double _Complex a, double _Complex b) {
  return b == 0 ? 1 : a == 0 && creal(b) > 0 ? 0 : cpow(a, b);
}

RT_SCALAR double _Complex rt_cpowi(double _Complex a, int64_t exponent) {
  double _Complex power = 1;
  for (uint64_t rest = exponent < 0 ? 0 - (uint64_t)exponent : (uint64_t)exponent; rest;
       rest >>= 1) {
    power = rest & 1 ? power * a : power;
    a *= a;
  }
  return exponent < 0 ? 1 / power : power;
}

RT_SCALAR double _Complex rt_catan2(double _Complex y, double _Complex x) {
  double scale = fmax(rt_larger_part(x), rt_larger_part(y));
  x /= scale;
  y /= scale;
  return -I * clog((x + I * y) / csqrt(x * x + y * y));
}

#endif

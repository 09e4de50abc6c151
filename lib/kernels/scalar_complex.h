/* Complex arithmetic that C lacks, or has only in a slow form. */
#ifndef RT_SCALAR_COMPLEX_H
#define RT_SCALAR_COMPLEX_H

#include <complex.h>

#include "kernels/scalar.h"

/* GCC's vectoriser fuses the parts of a complex product even when contraction is off. */
#if !defined(__clang__) && __GNUC__ >= 12 && defined(__FP_FAST_FMA)
#define RT_PRODUCT(a, b) __builtin_assoc_barrier((a) * (b))
#else
#define RT_PRODUCT(a, b) ((a) * (b))
#endif

/* The product is the textbook one: C's own calls a function to recover infinities. */
#define RT_DEFINE_COMPLEX(name, type, complex_type)                                                \
  RT_SCALAR complex_type rt_complex_##name(type re, type im) {                                     \
    return __builtin_complex(re, im);                                                              \
  }                                                                                                \
  RT_SCALAR complex_type rt_cmul_##name(complex_type a, complex_type b) {                          \
    return rt_complex_##name(                                                                      \
        RT_PRODUCT(__real__ a, __real__ b) - RT_PRODUCT(__imag__ a, __imag__ b),                   \
        RT_PRODUCT(__real__ a, __imag__ b) + RT_PRODUCT(__imag__ a, __real__ b));                  \
  }
RT_DEFINE_COMPLEX(f32, float, float _Complex)
RT_DEFINE_COMPLEX(f64, double, double _Complex)

/* These two keep their digits near 0. */
RT_SCALAR double _Complex rt_cexpm1(double _Complex a) {
  double x = creal(a), y = cimag(a), half = sin(y / 2);
  return rt_complex_f64(expm1(x) * cos(y) - 2 * half * half, y == 0 ? y : exp(x) * sin(y));
}

RT_SCALAR double _Complex rt_clog1p(double _Complex a) {
  double x = creal(a), y = cimag(a);
  double size = cabs(a) < 0.5 ? log1p(x * (2 + x) + y * y) / 2 : log(hypot(1 + x, y));
  return rt_complex_f64(size, atan2(y, 1 + x));
}

RT_SCALAR double _Complex rt_csign(double _Complex a) {
  return a == 0 ? a : a / cabs(a);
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
  return -I * clog((x + I * y) / csqrt(x * x + y * y));
}

#endif

/* The scalar functions of generated C, for lowered IR. A name is the op's and then the precision
 * that it computes in, but all take and give doubles. */
#include "kernels/scalar_complex.h"
#include "kernels/scalar_math.h"
#include "runtime/base/api.h"

typedef double _Complex pair;

#define DEFINE(type, name, parameters, value)                                                      \
  RT_API type rt_lowered_##name parameters {                                                       \
    return value;                                                                                  \
  }                                                                                                \
  RT_API type rt_lowered_##name parameters

#define REAL(op, of_float, of_double)                                                              \
  DEFINE(double, math_##op##_f32, (double a), of_float((float)a));                                 \
  DEFINE(double, math_##op##_f64, (double a), of_double(a))
#define OWN(op) REAL(op, rt_##op##_f32, rt_##op##_f64)
#define LIBM(op) REAL(op, op##f, op)
#define LIBM_OF_TWO(op, function)                                                                  \
  DEFINE(double, math_##op##_f32, (double a, double b), function##f((float)a, (float)b));          \
  DEFINE(double, math_##op##_f64, (double a, double b), function(a, b))
#define COMPLEX_LIBM(type, op, function)                                                           \
  DEFINE(type, complex_##op##_f32, (pair a), function##f((float _Complex)a));                      \
  DEFINE(type, complex_##op##_f64, (pair a), function(a))
#define IN_DOUBLES(type, name, parameters, value)                                                  \
  DEFINE(type, name##_f32, parameters, value);                                                     \
  DEFINE(type, name##_f64, parameters, value)

OWN(erf);
OWN(erfc);
OWN(exp);
OWN(log);
OWN(log1p);
OWN(tanh);
LIBM(acos);
LIBM(acosh);
LIBM(asin);
LIBM(asinh);
LIBM(atan);
LIBM(atanh);
LIBM(cbrt);
LIBM(cos);
LIBM(cosh);
LIBM(exp2);
LIBM(expm1);
LIBM(log10);
LIBM(log2);
LIBM(sin);
LIBM(sinh);
LIBM(tan);
LIBM_OF_TWO(atan2, atan2);
LIBM_OF_TWO(powf, pow);
IN_DOUBLES(double, math_fpowi, (double a, int64_t b), rt_fpowi(a, b));
DEFINE(uint64_t, math_ipowi, (int64_t a, int64_t b), rt_ipowi(a, b));

COMPLEX_LIBM(double, abs, cabs);
COMPLEX_LIBM(double, angle, carg);
COMPLEX_LIBM(pair, cos, ccos);
COMPLEX_LIBM(pair, exp, cexp);
COMPLEX_LIBM(pair, log, clog);
COMPLEX_LIBM(pair, sin, csin);
COMPLEX_LIBM(pair, sqrt, csqrt);
COMPLEX_LIBM(pair, tan, ctan);
COMPLEX_LIBM(pair, tanh, ctanh);
DEFINE(pair, complex_div_f32, (pair a, pair b), (float _Complex)a / (float _Complex)b);
DEFINE(pair, complex_div_f64, (pair a, pair b), a / b);
IN_DOUBLES(pair, complex_atan2, (pair a, pair b), rt_catan2(a, b));
IN_DOUBLES(pair, complex_expm1, (pair a), rt_cexpm1(a));
IN_DOUBLES(pair, complex_log1p, (pair a), rt_clog1p(a));
IN_DOUBLES(pair, complex_pow, (pair a, pair b), rt_cpow(a, b));
IN_DOUBLES(pair, complex_powi, (pair a, int64_t b), rt_cpowi(a, b));
IN_DOUBLES(pair, complex_rsqrt, (pair a), 1 / csqrt(a));
IN_DOUBLES(pair, complex_sign, (pair a), rt_csign(a));

DEFINE(double, odd_f64, (double a), rt_odd_f64(a));
DEFINE(double, odd_signed, (int64_t a), rt_odd_signed(a));
DEFINE(double, odd_unsigned, (uint64_t a), rt_odd_unsigned(a));

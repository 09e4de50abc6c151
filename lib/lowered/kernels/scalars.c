/* The scalar functions of generated C, for lowered IR. A name is the op's and then the precision
 * that it computes in, but all take and give doubles. */
#include "kernels/math/angles.h"
#include "kernels/math/complex_exp.h"
#include "kernels/math/error_function.h"
#include "kernels/math/powers.h"
#include "runtime/base/api.h"

typedef double _Complex pair;

#define DEFINE(type, name, parameters, value)                                                      \
  RT_API type rt_lowered_##name parameters {                                                       \
    return value;                                                                                  \
  }                                                                                                \
  RT_API type rt_lowered_##name parameters

#define OWN(op)                                                                                    \
  DEFINE(double, math_##op##_f32, (double a), rt_##op##_f32((float)a));                            \
  DEFINE(double, math_##op##_f64, (double a), rt_##op##_f64(a))
#define OWN_OF_TWO(op, function)                                                                   \
  DEFINE(double, math_##op##_f32, (double a, double b), function##_f32((float)a, (float)b));       \
  DEFINE(double, math_##op##_f64, (double a, double b), function##_f64(a, b))
#define OWN_OF_PARTS(op, function, first, second)                                                  \
  DEFINE(double, complex_##op##_f32, (pair a), function##_f32((float)first(a), (float)second(a))); \
  DEFINE(double, complex_##op##_f64, (pair a), function##_f64(first(a), second(a)))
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
OWN(acos);
OWN(acosh);
OWN(asin);
OWN(asinh);
OWN(atan);
OWN(atanh);
OWN(cbrt);
OWN(cos);
OWN(cosh);
OWN(exp2);
OWN(expm1);
OWN(log10);
OWN(log2);
OWN(sin);
OWN(sinh);
OWN(tan);
OWN_OF_TWO(atan2, rt_atan2);
OWN_OF_TWO(powf, rt_pow);
IN_DOUBLES(double, math_fpowi, (double a, int64_t b), rt_fpowi(a, b));
DEFINE(uint64_t, math_ipowi, (int64_t a, int64_t b), rt_ipowi(a, b));

OWN_OF_PARTS(abs, rt_hypot, creal, cimag);
OWN_OF_PARTS(angle, rt_atan2, cimag, creal);
COMPLEX_LIBM(pair, cos, ccos);
COMPLEX_LIBM(pair, log, clog);
COMPLEX_LIBM(pair, sin, csin);
COMPLEX_LIBM(pair, sqrt, csqrt);
COMPLEX_LIBM(pair, tan, ctan);
COMPLEX_LIBM(pair, tanh, ctanh);
DEFINE(pair, complex_div_f32, (pair a, pair b), rt_cdiv_f32((float _Complex)a, (float _Complex)b));
DEFINE(pair, complex_div_f64, (pair a, pair b), rt_cdiv_f64(a, b));
DEFINE(pair, complex_exp_f32, (pair a), rt_cexp_f32((float _Complex)a));
DEFINE(pair, complex_exp_f64, (pair a), rt_cexp_f64(a));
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

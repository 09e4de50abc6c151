/* Sums of machine numbers have vector loops. Everything else shares one loop for each kind of
 * scalar, which keeps the code that a program embeds small. */
#include "runtime/engine/combine.h"

#include <float.h>

#include "runtime/base/rounding.h"

#define RT_SUM_KERNEL(name, type)                                                                  \
  static void name(const rt_combiner *combiner, void *into, const void *term, int64_t count) {     \
    typedef type rt_scalar;                                                                        \
    typedef type rt_vector __attribute__((vector_size(32), aligned(sizeof(type)), may_alias));     \
    const int64_t width = sizeof(rt_vector) / sizeof(type);                                        \
    rt_scalar *a = into;                                                                           \
    const rt_scalar *b = term;                                                                     \
    int64_t i = 0;                                                                                 \
    for (; i + width <= count; i += width)                                                         \
      *(rt_vector *)(a + i) += *(const rt_vector *)(b + i);                                        \
    for (; i < count; i++)                                                                         \
      a[i] += b[i];                                                                                \
    (void)combiner;                                                                                \
  }                                                                                                \
  static void name##_at(void *into, const int32_t *picks, const void *term, int64_t count) {       \
    for (int64_t i = 0; i < count; i++)                                                            \
      ((type *)into)[picks[i]] += ((const type *)term)[i];                                         \
  }

RT_SUM_KERNEL(rt_sum_f32, float)
RT_SUM_KERNEL(rt_sum_f64, double)
RT_SUM_KERNEL(rt_sum_i32, uint32_t)
RT_SUM_KERNEL(rt_sum_i64, uint64_t)

static void rt_combine_bits(const rt_combiner *combiner, void *into, const void *term,
                            int64_t count) {
  unsigned char *a = into;
  const unsigned char *b = term;
  unsigned both = combiner->reduction == REDIST_XOR ? 0 : 0xFF;
  unsigned one = combiner->reduction == REDIST_AND ? 0 : 0xFF;
  for (int64_t i = 0, bytes = count * combiner->scalar->size; i < bytes; i++)
    a[i] = (unsigned char)((a[i] & b[i] & both) | ((a[i] ^ b[i]) & one));
}

/* Integers are computed on in the top bits of the widest type, where they wrap and compare as
 * they would at their own width. */
__extension__ typedef unsigned __int128 rt_widest;
__extension__ typedef __int128 rt_widest_signed;

static rt_widest rt_load_integer(const char *cell, int64_t size) {
  switch (size) {
  case 1:
    return *(const uint8_t *)cell;
  case 2:
    return *(const uint16_t *)cell;
  case 4:
    return *(const uint32_t *)cell;
  case 8:
    return *(const uint64_t *)cell;
  default:
    return *(const rt_widest *)cell;
  }
}

static void rt_store_integer(char *cell, int64_t size, rt_widest value) {
  if (size == 1)
    *(uint8_t *)cell = (uint8_t)value;
  else if (size == 2)
    *(uint16_t *)cell = (uint16_t)value;
  else if (size == 4)
    *(uint32_t *)cell = (uint32_t)value;
  else if (size == 8)
    *(uint64_t *)cell = (uint64_t)value;
  else
    *(rt_widest *)cell = value;
}

static void rt_combine_integers(const rt_combiner *combiner, void *into, const void *term,
                                int64_t count) {
  redist_reduction reduction = combiner->reduction;
  int64_t size = combiner->scalar->size, shift = 128 - combiner->scalar->bits;
  bool is_signed = combiner->scalar->kind == REDIST_SIGNED;
  bool wants_least =
      reduction == REDIST_MIN || reduction == REDIST_MIN_UNSIGNED || reduction == REDIST_MIN_NUMBER;
  bool by_sign = is_signed && reduction != REDIST_MIN_UNSIGNED && reduction != REDIST_MAX_UNSIGNED;
  rt_widest bias = (rt_widest)by_sign << 127;
  for (int64_t at = 0; at < count * size; at += size) {
    rt_widest a = rt_load_integer((char *)into + at, size) << shift;
    rt_widest b = rt_load_integer((const char *)term + at, size) << shift;
    if (reduction == REDIST_SUM)
      a += b;
    else if (reduction == REDIST_PROD)
      a *= b >> shift;
    else if (((b ^ bias) < (a ^ bias)) == wants_least)
      a = b;
    rt_store_integer((char *)into + at, size,
                     is_signed ? (rt_widest)((rt_widest_signed)a >> shift) : a >> shift);
  }
}

static uint16_t rt_narrow_bf16(float value) {
  return rt_store_bf16(rt_round_bf16(value));
}

static uint16_t rt_narrow_f16(float value) {
  return rt_store_f16(rt_round_f16(value));
}

/* Whether a minimum or a maximum is its second operand. -0 is below +0. */
static bool rt_prefers_second(redist_reduction reduction, bool first_nan, bool second_nan,
                              bool second_below) {
  bool skips_nan = reduction == REDIST_MIN_NUMBER || reduction == REDIST_MAX_NUMBER;
  if (first_nan || second_nan)
    return first_nan == skips_nan;
  return second_below == (reduction == REDIST_MIN || reduction == REDIST_MIN_NUMBER);
}

#define RT_AS_IT_IS(value) (value)

#define RT_FLOAT_KERNEL(name, stored, real, widen, narrow)                                         \
  static void name(const rt_combiner *combiner, void *into, const void *term, int64_t count) {     \
    typedef stored rt_stored;                                                                      \
    rt_stored *a = into;                                                                           \
    const rt_stored *b = term;                                                                     \
    redist_reduction reduction = combiner->reduction;                                              \
    for (int64_t i = 0; i < count; i++) {                                                          \
      real x = widen(a[i]), y = widen(b[i]);                                                       \
      if (reduction == REDIST_SUM) {                                                               \
        a[i] = narrow(x + y);                                                                      \
      } else if (reduction == REDIST_PROD && !combiner->is_complex) {                              \
        a[i] = narrow(x * y);                                                                      \
      } else if (reduction == REDIST_PROD) {                                                       \
        real x_imaginary = widen(a[i + 1]), y_imaginary = widen(b[i + 1]);                         \
        a[i++] = narrow(RT_PRODUCT(x, y) - RT_PRODUCT(x_imaginary, y_imaginary));                  \
        a[i] = narrow(RT_PRODUCT(x, y_imaginary) + RT_PRODUCT(x_imaginary, y));                    \
      } else if (rt_prefers_second(reduction, x != x, y != y,                                      \
                                   y < x || (y == x && signbit((double)y)))) {                     \
        a[i] = b[i];                                                                               \
      }                                                                                            \
    }                                                                                              \
  }

RT_FLOAT_KERNEL(rt_combine_bf16, uint16_t, float, rt_load_bf16, rt_narrow_bf16)
RT_FLOAT_KERNEL(rt_combine_f16, uint16_t, float, rt_load_f16, rt_narrow_f16)
RT_FLOAT_KERNEL(rt_combine_f32, float, float, RT_AS_IT_IS, RT_AS_IT_IS)
RT_FLOAT_KERNEL(rt_combine_f64, double, double, RT_AS_IT_IS, RT_AS_IT_IS)
RT_FLOAT_KERNEL(rt_combine_long_double, long double, long double, RT_AS_IT_IS, RT_AS_IT_IS)
#ifdef __SIZEOF_FLOAT128__
RT_FLOAT_KERNEL(rt_combine_f128, __float128, __float128, RT_AS_IT_IS, RT_AS_IT_IS)
#endif

static rt_combine_kernel *rt_float_kernel(const redist_element *scalar, bool sums) {
  if (scalar->bits == 16)
    return scalar->kind == REDIST_BFLOAT ? rt_combine_bf16 : rt_combine_f16;
  if (scalar->bits == 32)
    return sums ? rt_sum_f32 : rt_combine_f32;
  if (scalar->bits == 64)
    return sums ? rt_sum_f64 : rt_combine_f64;
#ifdef __SIZEOF_FLOAT128__
  if (scalar->bits == 128)
    return rt_combine_f128;
#endif
  return LDBL_MANT_DIG == (scalar->bits == 80 ? 64 : 113) ? rt_combine_long_double : NULL;
}

static rt_combine_kernel *rt_integer_kernel(const redist_element *scalar, bool sums) {
  if (sums && scalar->bits == 32)
    return rt_sum_i32;
  if (sums && scalar->bits == 64)
    return rt_sum_i64;
  return scalar->size <= (int64_t)sizeof(rt_widest) ? rt_combine_integers : NULL;
}

/* False is below true, and a sum is true if any term is. */
static redist_reduction rt_logical_reduction(redist_reduction reduction) {
  bool needs_all = reduction == REDIST_AND || reduction == REDIST_PROD || reduction == REDIST_MIN ||
                   reduction == REDIST_MIN_UNSIGNED || reduction == REDIST_MIN_NUMBER;
  return reduction == REDIST_XOR ? REDIST_XOR : needs_all ? REDIST_AND : REDIST_OR;
}

static rt_scatter_kernel *rt_scatter_of(rt_combine_kernel *kernel) {
  return kernel == rt_sum_f32   ? rt_sum_f32_at
         : kernel == rt_sum_f64 ? rt_sum_f64_at
         : kernel == rt_sum_i32 ? rt_sum_i32_at
         : kernel == rt_sum_i64 ? rt_sum_i64_at
                                : NULL;
}

RT_API bool rt_combiner_init(rt_combiner *combiner, const redist_element *element,
                             redist_reduction reduction) {
  bool is_complex = element->kind == REDIST_COMPLEX;
  const redist_element *scalar = is_complex ? element->component : element;
  if (element->kind == REDIST_BOOL)
    reduction = rt_logical_reduction(reduction);
  *combiner = (rt_combiner){NULL, NULL, reduction, scalar, is_complex};
  bool sums = reduction == REDIST_SUM;
  bool bitwise = reduction == REDIST_AND || reduction == REDIST_OR || reduction == REDIST_XOR;
  bool by_bits = bitwise || reduction == REDIST_MIN_UNSIGNED || reduction == REDIST_MAX_UNSIGNED;
  if (scalar->kind == REDIST_FLOAT || scalar->kind == REDIST_BFLOAT) {
    if (reduction == REDIST_OR) /* Brings one rank's value to others that hold zeros, exactly. */
      combiner->kernel = rt_combine_bits;
    else if (is_complex ? sums || reduction == REDIST_PROD : !by_bits)
      combiner->kernel = rt_float_kernel(scalar, sums);
  } else if (scalar->kind != REDIST_OPAQUE_FLOAT && scalar->kind != REDIST_RECORD &&
             (sums || !is_complex)) {
    combiner->kernel = bitwise ? rt_combine_bits : rt_integer_kernel(scalar, sums);
  }
  combiner->scatter = is_complex ? NULL : rt_scatter_of(combiner->kernel);
  return combiner->kernel != NULL;
}

RT_API void rt_combine(const rt_combiner *combiner, void *into, const void *term, int64_t count) {
  combiner->kernel(combiner, into, term, combiner->is_complex ? 2 * count : count);
}

RT_API void rt_unify_nans(const rt_combiner *combiner, void *cells, int64_t count) {
  if (combiner->scalar->kind != REDIST_FLOAT)
    return;
  count *= combiner->is_complex ? 2 : 1;
  float *floats = cells;
  double *doubles = cells;
  for (int64_t i = 0; combiner->scalar->bits == 32 && i < count; i++)
    if (isnan(floats[i]))
      floats[i] = NAN;
  for (int64_t i = 0; combiner->scalar->bits == 64 && i < count; i++)
    if (isnan(doubles[i]))
      doubles[i] = NAN;
}

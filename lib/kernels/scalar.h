/* Scalar arithmetic that C lacks or leaves undefined. Nothing here traps: where MLIR leaves a
 * result open, these give the one that StableHLO programs get from XLA. */
#ifndef RT_SCALAR_H
#define RT_SCALAR_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#include "runtime/base/rounding.h"

/* Nothing reads errno, and a root that may set it does not vectorise. */
/* NOLINTBEGIN(readability-redundant-declaration) */
extern double sqrt(double x) __attribute__((const));
extern float sqrtf(float x) __attribute__((const));
/* NOLINTEND(readability-redundant-declaration) */

/* A kernel over many elements is vectorised even at -O2, and uses AVX2 where the CPU has it. A
 * heavy one, which waits for arithmetic and not for memory, uses AVX-512 too. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__AVX2__) && !defined(REDIST_PORTABLE)
#define RT_CLONED __attribute__((target_clones("avx2", "default")))
#define RT_WIDELY_CLONED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define RT_CLONED
#define RT_WIDELY_CLONED
#endif
#if !defined(__OPTIMIZE__)
#define RT_LARGE_KERNEL static
#define RT_HEAVY_KERNEL static
#elif defined(__clang__)
#define RT_LARGE_KERNEL static RT_CLONED
#define RT_HEAVY_KERNEL static RT_WIDELY_CLONED
#else
#define RT_LARGE_KERNEL static RT_CLONED __attribute__((optimize("O3")))
#define RT_HEAVY_KERNEL static RT_WIDELY_CLONED __attribute__((optimize("O3")))
#endif

/* Before a loop whose trips do not depend on each other, although two pointers may be equal. */
#ifdef __clang__
#define RT_INDEPENDENT
#else
#define RT_INDEPENDENT _Pragma("GCC ivdep")
#endif

/* Integers. One of `bits` bits is held sign-extended. */

RT_SCALAR int64_t rt_wrap(uint64_t value, int bits) {
  return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

RT_SCALAR int64_t rt_least(int64_t a, int64_t b) {
  return a < b ? a : b;
}

RT_SCALAR int64_t rt_divsi64(int64_t a, int64_t b) {
  return b == 0 ? -1 : b == -1 ? (int64_t)(0 - (uint64_t)a) : a / b;
}

RT_SCALAR int64_t rt_remsi64(int64_t a, int64_t b) {
  return b == 0 ? a : b == -1 ? 0 : a % b;
}

RT_SCALAR uint64_t rt_divui64(uint64_t a, uint64_t b) {
  return b == 0 ? UINT64_MAX : a / b;
}

RT_SCALAR uint64_t rt_remui64(uint64_t a, uint64_t b) {
  return b == 0 ? a : a % b;
}

/* Vectors cannot divide integers, but the quotient of two doubles has the right whole part. The C
 * compiler does better with a constant divisor. */
#define RT_DEFINE_NARROW_DIVISION(sign, type)                                                      \
  RT_SCALAR type rt_div##sign##i32(type a, type b) {                                               \
    if (__builtin_constant_p(b))                                                                   \
      return (type)rt_div##sign##i64(a, b);                                                        \
    uint32_t zero = 0 - (uint32_t)(b == 0), negates = 0 - (uint32_t)((int64_t)b + 1 == 0);         \
    uint32_t divisor = ((uint32_t)b & ~negates) | ((zero | negates) & 1);                          \
    uint32_t quotient = (uint32_t)(type)((double)a / (double)(type)divisor);                       \
    return (type)(((quotient ^ negates) - negates) | zero);                                        \
  }                                                                                                \
  RT_SCALAR type rt_rem##sign##i32(type a, type b) {                                               \
    return (type)((uint32_t)a - (uint32_t)rt_div##sign##i32(a, b) * (uint32_t)b);                  \
  }
RT_DEFINE_NARROW_DIVISION(s, int32_t)
RT_DEFINE_NARROW_DIVISION(u, uint32_t)

RT_SCALAR int64_t rt_floordivsi(int64_t a, int64_t b) {
  return rt_divsi64(a, b) - (b != 0 && rt_remsi64(a, b) != 0 && (a < 0) != (b < 0));
}

RT_SCALAR int64_t rt_ceildivsi(int64_t a, int64_t b) {
  return rt_divsi64(a, b) + (b != 0 && rt_remsi64(a, b) != 0 && (a < 0) == (b < 0));
}

RT_SCALAR uint64_t rt_ceildivui(uint64_t a, uint64_t b) {
  return rt_divui64(a, b) + (b != 0 && a % b != 0);
}

RT_SCALAR int64_t rt_affine_mod(int64_t a, int64_t b) {
  int64_t rest = rt_remsi64(a, b);
  return rest < 0 ? rest + b : rest;
}

/* GCC 12 vectorises bits 16 to 31 of a 64-bit product of unsigned 16-bit numbers as though they
 * were signed, unless it cannot see the product behind the shift. */
#if !defined(__clang__) && __GNUC__ >= 12
#define RT_SHIFTED(a, b)                                                                           \
  (sizeof(a) == 8 && __builtin_constant_p(b) && (b) == 16 ? __builtin_assoc_barrier(a) : (a))
#else
#define RT_SHIFTED(a, b) (a)
#endif

/* For an offset that comes from data. GCC vectorises the lookup only while that stays narrow. */
#if !defined(__clang__) && __GNUC__ >= 12
#define RT_NARROW(offset) __builtin_assoc_barrier((int32_t)(offset))
#else
#define RT_NARROW(offset) (offset)
#endif

/* The number, of which GCC then knows nothing. */
RT_SCALAR int64_t rt_unseen(int64_t number) {
#ifndef __clang__
  __asm__("" : "+r"(number));
#endif
  return number;
}

/* Shifts come in two widths, so that narrow ones vectorise well. */
#define RT_DEFINE_SHIFTS(width)                                                                    \
  RT_SCALAR uint##width##_t rt_shli##width(uint##width##_t a, uint##width##_t b) {                 \
    return b < (width) ? a << b : 0;                                                               \
  }                                                                                                \
  RT_SCALAR uint##width##_t rt_shrui##width(uint##width##_t a, uint##width##_t b) {                \
    return b < (width) ? RT_SHIFTED(a, b) >> b : 0;                                                \
  }                                                                                                \
  RT_SCALAR int##width##_t rt_shrsi##width(int##width##_t a, uint##width##_t b) {                  \
    return RT_SHIFTED(a, b) >> (b < (width) ? b : (width) - 1);                                    \
  }
RT_DEFINE_SHIFTS(32)
RT_DEFINE_SHIFTS(64)

/* The upper `bits` bits of the product. */
RT_SCALAR uint64_t rt_high_product_unsigned(uint64_t a, uint64_t b, int bits) {
  if (bits <= 16) /* In 64 bits, GCC 12 would vectorise this as a signed product. */
    return (uint32_t)a * (uint32_t)b >> bits;
  return bits <= 32 ? a * b >> bits : (uint64_t)((__uint128_t)a * b >> bits);
}

RT_SCALAR int64_t rt_high_product_signed(int64_t a, int64_t b, int bits) {
  return bits <= 32 ? a * b >> bits : (int64_t)((__int128_t)a * b >> bits);
}

RT_SCALAR int rt_ctlz(uint64_t a, int bits) {
  return a ? __builtin_clzll(a) - (64 - bits) : bits;
}

RT_SCALAR int rt_cttz(uint64_t a, int bits) {
  return a ? __builtin_ctzll(a) : bits;
}

RT_SCALAR uint64_t rt_ipowi(int64_t base, int64_t exponent) {
  if (exponent < 0 && base != 1 && base != -1)
    return 0;
  uint64_t power = 1, square = (uint64_t)base;
  for (uint64_t rest = (uint64_t)exponent; rest; rest >>= 1, square *= square)
    power *= rest & 1 ? square : 1;
  return power;
}

/* The place of a global index in a block, or -1. */
RT_SCALAR int64_t rt_cell_in_block(int64_t index, int64_t origin, int64_t extent) {
  uint64_t cell = (uint64_t)index - (uint64_t)origin;
  return cell < (uint64_t)extent ? (int64_t)cell : -1;
}

/* How often a loop runs if it runs at all and its bounds are `distance` apart. */
RT_SCALAR uint64_t rt_trip_count(bool runs, uint64_t distance, uint64_t step) {
  return runs && step ? (distance - 1) / step + 1 : 0;
}

/* maximum and minimum keep NaN and put -0 below +0; maxnum and minnum ignore NaN. Where the two
 * operands are equal or unordered, the choices below differ, and their bits are combined. */
#define RT_DEFINE_EXTREMES(name, type, bits_type)                                                  \
  RT_SCALAR type rt_minimum_##name(type a, type b) {                                               \
    type first = a < b ? a : b, second = b < a ? b : a;                                            \
    bits_type either = RT_BITCAST(bits_type, type, first) | RT_BITCAST(bits_type, type, second);   \
    return RT_BITCAST(type, bits_type, either);                                                    \
  }                                                                                                \
  RT_SCALAR type rt_maximum_##name(type a, type b) {                                               \
    return -rt_minimum_##name(-a, -b);                                                             \
  }                                                                                                \
  RT_SCALAR type rt_minnum_##name(type a, type b) {                                                \
    return b < a || isnan(a) ? b : a;                                                              \
  }                                                                                                \
  RT_SCALAR type rt_maxnum_##name(type a, type b) {                                                \
    return b > a || isnan(a) ? b : a;                                                              \
  }
RT_DEFINE_EXTREMES(f32, float, uint32_t)
RT_DEFINE_EXTREMES(f64, double, uint64_t)

/* A choice by a mask of bits. Functions of two operands choose this way, since GCC cannot vectorise
 * every ?: whose condition is partly the same in all lanes. */
#define RT_DEFINE_CHOICE(name, type, bits_type)                                                    \
  RT_SCALAR bits_type rt_if_##name(bool condition) {                                               \
    return 0 - (bits_type)condition;                                                               \
  }                                                                                                \
  RT_SCALAR type rt_choose_##name(bits_type mask, type a, type b) {                                \
    bits_type chosen =                                                                             \
        (RT_BITCAST(bits_type, type, a) & mask) | (RT_BITCAST(bits_type, type, b) & ~mask);        \
    return RT_BITCAST(type, bits_type, chosen);                                                    \
  }
RT_DEFINE_CHOICE(f32, float, uint32_t)
RT_DEFINE_CHOICE(f64, double, uint64_t)

/* Floats to integers of `bits` bits, held in `width`: saturating, with 0 for NaN. */
#define RT_DEFINE_TRUNCATIONS(name, type, width)                                                   \
  RT_SCALAR int##width##_t rt_fptosi##width##_##name(type a, int bits) {                           \
    uint##width##_t most = UINT##width##_MAX >> ((width) - bits) >> 1;                             \
    type bound = (type)(most + 1);                                                                 \
    if ((width) == 64 && a < bound && a > -bound) /* Few vectors could convert it. */              \
      return (int##width##_t)a;                                                                    \
    type inside = rt_choose_##name(rt_if_##name(a < bound), -bound > a ? -bound : a, 0);           \
    return (int##width##_t)inside | (int##width##_t)(most & (0 - (uint##width##_t)(a >= bound)));  \
  }                                                                                                \
  RT_SCALAR uint##width##_t rt_fptoui##width##_##name(type a, int bits) {                          \
    uint##width##_t most = UINT##width##_MAX >> ((width) - bits);                                  \
    type bound = 2 * (type)((most >> 1) + 1);                                                      \
    type inside = rt_choose_##name(rt_if_##name(a < bound), 0 > a ? 0 : a, 0);                     \
    return (bits < (width) ? (uint##width##_t)(int##width##_t)inside : (uint##width##_t)inside) |  \
           (most & (0 - (uint##width##_t)(a >= bound)));                                           \
  }
RT_DEFINE_TRUNCATIONS(f32, float, 32)
RT_DEFINE_TRUNCATIONS(f32, float, 64)
RT_DEFINE_TRUNCATIONS(f64, double, 32)
RT_DEFINE_TRUNCATIONS(f64, double, 64)

/* Rounding to odd: an inexact result gets its last bit set, so it can safely be rounded again. */

RT_SCALAR float rt_odd_f32(float a) {
  return a;
}

RT_SCALAR float rt_odd_f64(double a) {
  float nearest = (float)a;
  uint32_t toward_zero = rt_bits_of(nearest) - (fabs((double)nearest) > fabs(a));
  return rt_float_of(toward_zero | ((double)nearest != a));
}

RT_SCALAR float rt_odd_unsigned(uint64_t a) {
  uint64_t exact = a >> 53 ? (a & ~(uint64_t)0x7FF) | (uint64_t)((a & 0x7FF) != 0) << 11 : a;
  return rt_odd_f64((double)exact);
}

RT_SCALAR float rt_odd_signed(int64_t a) {
  return a < 0 ? -rt_odd_unsigned(0 - (uint64_t)a) : rt_odd_unsigned((uint64_t)a);
}

#endif

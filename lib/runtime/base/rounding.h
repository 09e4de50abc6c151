/* How floats round, in a program's loops and in the run time's reductions alike. */
#ifndef RT_ROUNDING_H
#define RT_ROUNDING_H

#include <math.h>
#include <stdint.h>

/* From here on every operation rounds once, so results do not depend on the optimisation level.
 * Exception flags are not kept and choices do not become paths, so that GCC can vectorise them. */
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#else
#pragma GCC optimize("fp-contract=off", "no-trapping-math", "no-thread-jumps", "no-tree-sink")
#endif

/* GCC's vectoriser fuses products with alternating sums and differences, as in a complex product,
 * even when contraction is off. */
#if !defined(__clang__) && __GNUC__ >= 12
#define RT_PRODUCT(a, b) __builtin_assoc_barrier((a) * (b))
#else
#define RT_PRODUCT(a, b) ((a) * (b))
#endif

#ifdef __OPTIMIZE__
#define RT_SCALAR static inline __attribute__((always_inline, unused))
#else
#define RT_SCALAR static inline __attribute__((unused))
#endif

#define RT_BITCAST(to_type, from_type, value)                                                      \
  (((union {                                                                                       \
     from_type from;                                                                               \
     to_type to;                                                                                   \
   }){.from = (value)})                                                                            \
       .to)

/* bf16 and f16. A value is held as a float, and rounded to nearest even after each operation.
 * A float has enough extra digits that rounding twice in this way equals rounding once. */

RT_SCALAR uint32_t rt_bits_of(float a) {
  return RT_BITCAST(uint32_t, float, a);
}

RT_SCALAR float rt_float_of(uint32_t bits) {
  return RT_BITCAST(float, uint32_t, bits);
}

/* Rounds away the lowest `dropped` bits. NaN stays NaN. */
RT_SCALAR float rt_round_bits(float a, int dropped) {
  uint32_t bits = rt_bits_of(a), low = (1U << dropped) - 1;
  uint32_t rounded = bits + (low >> 1) + (bits >> dropped & 1);
  return rt_float_of((isnan(a) ? bits | 0x400000U : rounded) & ~low);
}

RT_SCALAR float rt_load_bf16(uint16_t bits) {
  return rt_float_of((uint32_t)bits << 16);
}

RT_SCALAR uint16_t rt_store_bf16(float a) {
  return (uint16_t)(rt_bits_of(a) >> 16);
}

RT_SCALAR float rt_round_bf16(float a) {
  return rt_round_bits(a, 16);
}

/* The exponents of f16 and float differ by 112; subnormal f16 values are multiples of 2^-24. */
RT_SCALAR float rt_load_f16(uint16_t bits) {
  uint32_t size = bits & 0x7FFFU;
  uint32_t normal = (size << 13) + (size >= 0x7C00U ? 224U << 23 : 112U << 23);
  uint32_t subnormal = rt_bits_of((float)(int32_t)size * 0x1p-24F);
  return rt_float_of((size < 0x400U ? subnormal : normal) | (bits & 0x8000U) << 16);
}

RT_SCALAR uint16_t rt_store_f16(float a) {
  uint32_t size = rt_bits_of(a) & 0x7FFFFFFFU;
  uint32_t normal = (size - (size >= 0x7F800000U ? 224U << 23 : 112U << 23)) >> 13;
  uint32_t subnormal = rt_bits_of(fabsf(a) + 0.5F) - rt_bits_of(0.5F);
  return (uint16_t)((size < 113U << 23 ? subnormal : normal) | (rt_bits_of(a) >> 16 & 0x8000U));
}

RT_SCALAR float rt_round_f16(float a) {
  float size = fabsf(a);
  float rounded = size < 0x1p-14F ? size + 0.5F - 0.5F : rt_round_bits(size, 13);
  return copysignf(rounded > 65504.0F ? INFINITY : rounded, a);
}

#endif

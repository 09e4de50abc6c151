/* Vectors of a CPU's own width. A macro defines a kernel once for each instruction set, and
 * RT_FOR_THIS_CPU chooses among them at run time. */
#ifndef RT_VECTORS_H
#define RT_VECTORS_H

#include <stdbool.h>
#include <stdint.h>

#include "runtime/base/rounding.h"

/* Kernels are optimised as at -O3 whenever the file is optimised at all. */
#if defined(__OPTIMIZE__) && !defined(__clang__)
#define RT_OPTIMISED __attribute__((optimize("O3")))
#else
#define RT_OPTIMISED
#endif

/* The head of a function that is part of such a kernel. */
#ifdef __OPTIMIZE__
#define RT_INLINE_ON(cpu) RT_ON_##cpu inline __attribute__((always_inline))
#else
#define RT_INLINE_ON(cpu) RT_ON_##cpu
#endif

#define RT_UNROLLED _Pragma("GCC unroll 16")

/* For each instruction set: the head of a function, the bytes of a vector, and sum += a * b. */
#define RT_ON_base static __attribute__((unused)) RT_OPTIMISED
#define RT_BYTES_base 16
#define RT_FUSED_base(suffix, sum, a, b) ((sum) += (a) * (b))

#if defined(__x86_64__) && !defined(REDIST_PORTABLE)

#define RT_WIDE_VECTORS
#define RT_ON_avx2 RT_ON_base __attribute__((target("avx2,fma")))
#define RT_ON_avx512 RT_ON_base __attribute__((target("avx2,fma,avx512f,avx512bw")))
#define RT_BYTES_avx2 32
#define RT_BYTES_avx512 64
/* In assembly, since contraction is off and immintrin.h is slow to compile. An element of an array
 * would be kept in memory if it were an operand itself. */
#define RT_ACCUMULATE(instruction, sum, a, b)                                                      \
  do {                                                                                             \
    __typeof__(sum) rt_sum = (sum), rt_a = (a), rt_b = (b);                                        \
    __asm__(instruction " %2, %1, %0" : "+v"(rt_sum) : "v"(rt_a), "v"(rt_b));                      \
    (sum) = rt_sum;                                                                                \
  } while (0)
#define RT_FUSED_avx2(suffix, sum, a, b) RT_ACCUMULATE("vfmadd231" #suffix, sum, a, b)
#define RT_FUSED_avx512 RT_FUSED_avx2

/* Defining this as 32 or 16 keeps these kernels from wider vectors. */
#ifndef REDIST_VECTOR_BYTES
#define REDIST_VECTOR_BYTES 64
#endif
#define RT_HAS_AVX512 (REDIST_VECTOR_BYTES >= 64 && __builtin_cpu_supports("avx512bw"))
#define RT_HAS_AVX2                                                                                \
  (REDIST_VECTOR_BYTES >= 32 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))

#define RT_FOR_EACH_CPU(define) define(base) define(avx2) define(avx512)
#define RT_FOR_THIS_CPU(name)                                                                      \
  (RT_HAS_AVX512 ? &name##_avx512 : RT_HAS_AVX2 ? &name##_avx2 : &name##_base)

#else

#define RT_FOR_EACH_CPU(define) define(base)
#define RT_FOR_THIS_CPU(name) (&name##_base)

#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): types */

/* A vector that may lie anywhere, and be any other type too. */
#define RT_VECTOR_TYPE(name, type, cpu)                                                            \
  typedef type name __attribute__((vector_size(RT_BYTES_##cpu), aligned(1), may_alias))

#define RT_LANES_base_4 4
#define RT_LANES_base_8 2
#define RT_LANES_avx2_4 8
#define RT_LANES_avx2_8 4
#define RT_LANES_avx512_4 16
#define RT_LANES_avx512_8 8

#define RT_EVENS_2(at) (at), (at) + 2
#define RT_EVENS_4(at) RT_EVENS_2(at), RT_EVENS_2((at) + 4)
#define RT_EVENS_8(at) RT_EVENS_4(at), RT_EVENS_4((at) + 8)
#define RT_EVENS_16(at) RT_EVENS_8(at), RT_EVENS_8((at) + 16)
#define RT_EVENS_OF(lanes, at) RT_EVENS_##lanes(at)
#define RT_EVENS(lanes, at) RT_EVENS_OF(lanes, at)

#define RT_TURNS_2(at, lanes) (at), (at) + (lanes)
#define RT_TURNS_4(at, lanes) RT_TURNS_2(at, lanes), RT_TURNS_2((at) + 1, lanes)
#define RT_TURNS_8(at, lanes) RT_TURNS_4(at, lanes), RT_TURNS_4((at) + 2, lanes)
#define RT_TURNS_16(at, lanes) RT_TURNS_8(at, lanes), RT_TURNS_8((at) + 4, lanes)
#define RT_TURNS_OF(lanes, half) RT_TURNS_##lanes((half) * (lanes) / 2, lanes)
#define RT_TURNS(lanes, half) RT_TURNS_OF(lanes, half)

#if defined(__clang__) || __GNUC__ >= 12
#define RT_SHUFFLE __builtin_shufflevector
#else
#define RT_SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (__typeof__((a) < (b))){__VA_ARGS__})
#endif

/* The even lanes of a and then of b if `odd` is 0, and the odd ones if it is 1. A lane has `size`
 * bytes, which is a literal. */
#define RT_UNZIP(cpu, size, a, b, odd) RT_SHUFFLE(a, b, RT_EVENS(RT_LANES_##cpu##_##size, odd))
/* Lanes of a and b by turns, from their first halves or, if `half` is 1, their second. */
#define RT_ZIP(cpu, size, a, b, half) RT_SHUFFLE(a, b, RT_TURNS(RT_LANES_##cpu##_##size, half))

/* Transposes an array that has a vector for each lane. */
#define RT_TRANSPOSE(cpu, size, square)                                                            \
  RT_UNROLLED for (int rt_left = RT_BYTES_##cpu / (size); rt_left > 1; rt_left /= 2) {             \
    enum { RT_HALF = RT_BYTES_##cpu / (size) / 2 };                                                \
    __typeof__((square)[0]) rt_next[2 * RT_HALF];                                                  \
    RT_UNROLLED for (int rt_i = 0; rt_i < RT_HALF; rt_i++) {                                       \
      rt_next[rt_i] = RT_UNZIP(cpu, size, (square)[2 * rt_i], (square)[2 * rt_i + 1], 0);          \
      rt_next[RT_HALF + rt_i] =                                                                    \
          RT_UNZIP(cpu, size, (square)[2 * rt_i], (square)[2 * rt_i + 1], 1);                      \
    }                                                                                              \
    RT_UNROLLED for (int rt_i = 0; rt_i < 2 * RT_HALF; rt_i++)(square)[rt_i] = rt_next[rt_i];      \
  }

/* NOLINTEND(bugprone-macro-parentheses) */

#endif

/* Sines and cosines of angles so large that only libm has enough digits of pi for them.
 *
 * A call would keep a loop scalar, unless the callee has vector forms. So this defines those, by
 * the names of the x86-64 vector ABI. They return at once if no lane has such an angle. */
#ifndef RT_MATH_FAR_ANGLES_H
#define RT_MATH_FAR_ANGLES_H

#include "kernels/scalar.h"

#define RT_FAR_ANGLE 0x1p20F

/* NOLINTBEGIN(bugprone-macro-parentheses,bugprone-reserved-identifier): types, and the ABI's names
 */
#if defined(__OPTIMIZE__) && defined(__x86_64__) && defined(__ELF__) && !defined(__clang__)

/* Weak and hidden, since static names could change before the vectoriser's calls are bound. */
#define RT_FAR_LINKAGE __attribute__((weak, used, visibility("hidden")))

#define RT_FAR_VECTOR_FORM(prefix, name, type, isa, bytes, any)                                    \
  typedef type prefix##_##name##_lanes __attribute__((vector_size(bytes)));                        \
  RT_FAR_LINKAGE __attribute__((target(isa))) prefix##_##name##_lanes prefix##_##name(             \
      prefix##_##name##_lanes x, prefix##_##name##_lanes near) {                                   \
    typedef float rt_floats __attribute__((vector_size(bytes)));                                   \
    typedef int rt_words __attribute__((vector_size(bytes), unused));                              \
    rt_floats far = (rt_floats)((x > RT_FAR_ANGLE) | (x < -RT_FAR_ANGLE));                         \
    if (__builtin_expect(!(any), 1))                                                               \
      return near;                                                                                 \
    type lanes[2][bytes / sizeof(type)];                                                           \
    __builtin_memcpy(lanes[0], &x, bytes);                                                         \
    __builtin_memcpy(lanes[1], &near, bytes);                                                      \
    for (unsigned i = 0; i < bytes / sizeof(type); i++)                                            \
      lanes[1][i] = name##_scalar(lanes[0][i], lanes[1][i]);                                       \
    __builtin_memcpy(&near, lanes[1], bytes);                                                      \
    return near;                                                                                   \
  }

#define RT_DEFINE_FAR(name, type, libm, sse, avx, avx512)                                          \
  __attribute__((simd("notinbranch"), const, nothrow, visibility("hidden"))) type name(type x,     \
                                                                                       type near); \
  type name##_scalar(type x, type near) __asm__(#name);                                            \
  RT_FAR_LINKAGE type name##_scalar(type x, type near) {                                           \
    return x > RT_FAR_ANGLE || x < -RT_FAR_ANGLE ? libm(x) : near;                                 \
  }                                                                                                \
  RT_FAR_VECTOR_FORM(_ZGVbN##sse##vv, name, type, "sse2", 16, __builtin_ia32_movmskps(far))        \
  RT_FAR_VECTOR_FORM(_ZGVcN##avx##vv, name, type, "avx", 32, __builtin_ia32_movmskps256(far))      \
  RT_FAR_VECTOR_FORM(_ZGVdN##avx##vv, name, type, "avx2", 32, __builtin_ia32_movmskps256(far))     \
  RT_FAR_VECTOR_FORM(_ZGVeN##avx512##vv, name, type, "avx512f", 64,                                \
                     __builtin_ia32_ptestmd512((rt_words)far, (rt_words)far, 0xFFFF))

#else

#define RT_DEFINE_FAR(name, type, libm, sse, avx, avx512)                                          \
  RT_SCALAR type name(type x, type near) {                                                         \
    return x > RT_FAR_ANGLE || x < -RT_FAR_ANGLE ? libm(x) : near;                                 \
  }

#endif

/* Each takes an angle and the value for a near one. */
RT_DEFINE_FAR(rt_far_sin_f32, float, sinf, 4, 8, 16)
RT_DEFINE_FAR(rt_far_cos_f32, float, cosf, 4, 8, 16)
RT_DEFINE_FAR(rt_far_tan_f32, float, tanf, 4, 8, 16)
RT_DEFINE_FAR(rt_far_sin_f64, double, sin, 2, 4, 8)
RT_DEFINE_FAR(rt_far_cos_f64, double, cos, 2, 4, 8)
RT_DEFINE_FAR(rt_far_tan_f64, double, tan, 2, 4, 8)
/* NOLINTEND(bugprone-macro-parentheses,bugprone-reserved-identifier) */

#endif

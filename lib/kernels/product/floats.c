/* The multipliers of floats. A generated file compiles only those that it names. */
#include "kernels/product/floats.h"

#include "kernels/product/blas.h"
#include "kernels/product/patch_kernels.h"

/* OpenBLAS is as fast as these kernels up to AVX2, and does not depend on the caller's flags. With
 * AVX-512 it is slower, most of all on a CPU that is newer than the library. */
#ifdef __OPTIMIZE__
#define RT_LIBRARY_avx512 NULL
#else
#define RT_LIBRARY_avx512 rt_try_blas
#endif
#define RT_LIBRARY_avx2 rt_try_blas
#define RT_LIBRARY_base rt_try_blas

#define RT_ADD_f32_base(sum, a, b) RT_FUSED_base(ps, sum, a, b)
#define RT_ADD_f32_avx2(sum, a, b) RT_FUSED_avx2(ps, sum, a, b)
#define RT_ADD_f32_avx512(sum, a, b) RT_FUSED_avx512(ps, sum, a, b)
#define RT_ADD_f64_base(sum, a, b) RT_FUSED_base(pd, sum, a, b)
#define RT_ADD_f64_avx2(sum, a, b) RT_FUSED_avx2(pd, sum, a, b)
#define RT_ADD_f64_avx512(sum, a, b) RT_FUSED_avx512(pd, sum, a, b)

/* NOLINTBEGIN(bugprone-macro-parentheses): types */

/* The first row has the products of a's real part, and the second those of its imaginary part. */
#define RT_DEFINE_COMPLEX_STORE(name, cpu, type)                                                   \
  RT_ON_##cpu void name(const char *row, int64_t count, char *c, int64_t c_step, bool add) {       \
    const type *first = (const type *)row, *second = (const type *)(row + RT_PATCH_BYTES);         \
    for (; count > 0; count--, c += c_step, first += 2, second += 2) {                             \
      type *cell = (type *)c, re = first[0] - second[1], im = first[1] + second[0];                \
      cell[0] = add ? cell[0] + re : re;                                                           \
      cell[1] = add ? cell[1] + im : im;                                                           \
    }                                                                                              \
  }

#define RT_DEFINE_FLOAT_MULTIPLIERS(name, cpu, type, size, complex_transposer)                     \
  RT_DEFINE_PATCHES(rt_##name##_patches_##cpu, RT_ON_##cpu, cpu, type, RT_ADD_##name##_##cpu,      \
                    false)                                                                         \
  RT_DEFINE_DOT(rt_##name##_dot_##cpu, cpu, type, size, RT_ADD_##name##_##cpu)                     \
  RT_DEFINE_TRANSPOSER(rt_##name##_transpose_##cpu, cpu, type, size)                               \
  RT_DEFINE_READER(rt_##name##_read_##cpu, cpu, type, type, )                                      \
  RT_DEFINE_STORE(rt_##name##_store_##cpu, cpu, type)                                              \
  RT_DEFINE_READER(rt_complex_##name##_read_##cpu, cpu, type _Complex, type _Complex, )            \
  RT_DEFINE_COMPLEX_STORE(rt_complex_##name##_store_##cpu, cpu, type)                              \
  static const rt_multiplier rt_##name##_multiplier_##cpu = {                                      \
      .word_size = size,                                                                           \
      .group = 1,                                                                                  \
      .lanes = RT_BYTES_##cpu / size,                                                              \
      .vectors = RT_VECTORS_##cpu,                                                                 \
      .read = {rt_##name##_read_##cpu, rt_##name##_read_##cpu},                                    \
      .patches = rt_##name##_patches_##cpu,                                                        \
      .store = rt_##name##_store_##cpu,                                                            \
      .transpose = rt_##name##_transpose_##cpu,                                                    \
      .dot = rt_##name##_dot_##cpu,                                                                \
      .library = RT_LIBRARY_##cpu};                                                                \
  static const rt_multiplier rt_complex_##name##_multiplier_##cpu = {                              \
      .word_size = 2 * size,                                                                       \
      .group = 1,                                                                                  \
      .lanes = RT_BYTES_##cpu / size / 2,                                                          \
      .vectors = RT_VECTORS_##cpu,                                                                 \
      .is_complex = true,                                                                          \
      .read = {rt_complex_##name##_read_##cpu, rt_complex_##name##_read_##cpu},                    \
      .patches = rt_##name##_patches_##cpu,                                                        \
      .store = rt_complex_##name##_store_##cpu,                                                    \
      .transpose = complex_transposer,                                                             \
      .library = RT_LIBRARY_##cpu};

#define RT_DEFINE_FLOATS(cpu)                                                                      \
  RT_DEFINE_FLOAT_MULTIPLIERS(f64, cpu, double, 8, NULL)                                           \
  RT_DEFINE_FLOAT_MULTIPLIERS(f32, cpu, float, 4, rt_f64_transpose_##cpu)                          \
  RT_DEFINE_READER(rt_bf16_as_f32_##cpu, cpu, uint16_t, float, rt_load_bf16)                       \
  RT_DEFINE_READER(rt_f16_as_f32_##cpu, cpu, uint16_t, float, rt_load_f16)                         \
  RT_DEFINE_READER(rt_i8_as_f32_##cpu, cpu, int8_t, float, (float))                                \
  RT_DEFINE_READER(rt_f32_as_f64_##cpu, cpu, float, double, (double))

RT_FOR_EACH_CPU(RT_DEFINE_FLOATS)

/* NOLINTEND(bugprone-macro-parentheses) */

RT_API const rt_multiplier *rt_products_of_f32(void) {
  return RT_FOR_THIS_CPU(rt_f32_multiplier);
}

RT_API const rt_multiplier *rt_products_of_f64(void) {
  return RT_FOR_THIS_CPU(rt_f64_multiplier);
}

RT_API const rt_multiplier *rt_products_of_complex_f32(void) {
  return RT_FOR_THIS_CPU(rt_complex_f32_multiplier);
}

RT_API const rt_multiplier *rt_products_of_complex_f64(void) {
  return RT_FOR_THIS_CPU(rt_complex_f64_multiplier);
}

RT_API rt_reader *rt_bf16_as_f32(void) {
  return RT_FOR_THIS_CPU(rt_bf16_as_f32);
}

RT_API rt_reader *rt_f16_as_f32(void) {
  return RT_FOR_THIS_CPU(rt_f16_as_f32);
}

RT_API rt_reader *rt_i8_as_f32(void) {
  return RT_FOR_THIS_CPU(rt_i8_as_f32);
}

RT_API rt_reader *rt_f32_as_f64(void) {
  return RT_FOR_THIS_CPU(rt_f32_as_f64);
}

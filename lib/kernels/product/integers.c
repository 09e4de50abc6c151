/* The multipliers of integers. One instruction multiplies and sums two 16-bit terms in each lane,
 * or with VNNI four 8-bit ones. */
#include "kernels/product/integers.h"

#include "kernels/product/patch_kernels.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): types and attributes */

#define RT_ADD_WORDS(sum, a, b) ((sum) += (a) * (b))

#ifdef __x86_64__
#define RT_ADD_PAIRS_base(sum, a, b)                                                               \
  do {                                                                                             \
    typedef short rt_halves __attribute__((vector_size(16)));                                      \
    (sum) += (vector)__builtin_ia32_pmaddwd128((rt_halves)(a), (rt_halves)(b));                    \
  } while (0)
#else
#define RT_LOW_HALVES(a) (((a) << 16 >> 16 ^ 0x8000) - 0x8000)
#define RT_ADD_PAIRS_base(sum, a, b)                                                               \
  ((sum) +=                                                                                        \
   RT_LOW_HALVES(a) * RT_LOW_HALVES(b) + RT_LOW_HALVES((a) >> 16) * RT_LOW_HALVES((b) >> 16))
#endif
#define RT_ADD_PAIRS_avx2(sum, a, b)                                                               \
  do {                                                                                             \
    vector rt_sum = (sum), rt_a = (a), rt_b = (b), rt_pairs;                                       \
    __asm__("vpmaddwd %3, %2, %1\n\tvpaddd %1, %0, %0"                                             \
            : "+v"(rt_sum), "=&v"(rt_pairs)                                                        \
            : "v"(rt_a), "v"(rt_b));                                                               \
    (sum) = rt_sum;                                                                                \
  } while (0)
#define RT_ADD_PAIRS_avx512 RT_ADD_PAIRS_avx2

#define RT_INTEGER_MULTIPLIER(name, cpu, terms, kernels, read_a, read_b, biased)                   \
  static const rt_multiplier name = {.word_size = 4,                                               \
                                     .group = terms,                                               \
                                     .lanes = RT_BYTES_##cpu / 4,                                  \
                                     .vectors = RT_VECTORS_##cpu,                                  \
                                     .is_biased = biased,                                          \
                                     .read = {read_a, read_b},                                     \
                                     .patches = kernels,                                           \
                                     .store = rt_i32_store_##cpu,                                  \
                                     .transpose = rt_i32_transpose_##cpu};

#define RT_DEFINE_INTEGERS(cpu)                                                                    \
  RT_DEFINE_PATCHES(rt_i32_patches_##cpu, RT_ON_##cpu, cpu, uint32_t, RT_ADD_WORDS, false)         \
  RT_DEFINE_PATCHES(rt_i16_patches_##cpu, RT_ON_##cpu, cpu, uint32_t, RT_ADD_PAIRS_##cpu, false)   \
  RT_DEFINE_TRANSPOSER(rt_i32_transpose_##cpu, cpu, uint32_t, 4)                                   \
  RT_DEFINE_STORE(rt_i32_store_##cpu, cpu, uint32_t)                                               \
  RT_DEFINE_READER(rt_i32_read_##cpu, cpu, uint32_t, uint32_t, )                                   \
  RT_DEFINE_READER(rt_i16_read_##cpu, cpu, int16_t, int16_t, )                                     \
  RT_DEFINE_READER(rt_i8_as_i16_##cpu, cpu, int8_t, int16_t, (int16_t))                            \
  RT_DEFINE_READER(rt_ui8_as_i16_##cpu, cpu, uint8_t, int16_t, (int16_t))                          \
  RT_INTEGER_MULTIPLIER(rt_i32_multiplier_##cpu, cpu, 1, rt_i32_patches_##cpu, rt_i32_read_##cpu,  \
                        rt_i32_read_##cpu, false)                                                  \
  RT_INTEGER_MULTIPLIER(rt_i16_multiplier_##cpu, cpu, 2, rt_i16_patches_##cpu, rt_i16_read_##cpu,  \
                        rt_i16_read_##cpu, false)                                                  \
  RT_INTEGER_MULTIPLIER(rt_i8_multiplier_##cpu, cpu, 2, rt_i16_patches_##cpu, rt_i8_as_i16_##cpu,  \
                        rt_i8_as_i16_##cpu, false)

RT_FOR_EACH_CPU(RT_DEFINE_INTEGERS)

#ifdef RT_WIDE_VECTORS
#define RT_ADD_FOURS(sum, a, b) RT_ACCUMULATE("vpdpbusd", sum, a, b)
RT_DEFINE_PATCHES(rt_i8_patches_vnni, RT_ON_avx512, avx512, uint32_t, RT_ADD_FOURS, true)
RT_DEFINE_READER(rt_i8_read_biased, avx512, uint8_t, uint8_t, 0x80 ^)
RT_DEFINE_READER(rt_i8_read, avx512, uint8_t, uint8_t, )
RT_INTEGER_MULTIPLIER(rt_i8_multiplier_vnni, avx512, 4, rt_i8_patches_vnni, rt_i8_read_biased,
                      rt_i8_read, true)
#endif

/* NOLINTEND(bugprone-macro-parentheses) */

RT_API const rt_multiplier *rt_products_of_i8(void) {
#ifdef RT_WIDE_VECTORS
  if (RT_HAS_AVX512 && __builtin_cpu_supports("avx512vnni"))
    return &rt_i8_multiplier_vnni;
#endif
  return RT_FOR_THIS_CPU(rt_i8_multiplier);
}

RT_API const rt_multiplier *rt_products_of_i16(void) {
  return RT_FOR_THIS_CPU(rt_i16_multiplier);
}

RT_API const rt_multiplier *rt_products_of_i32(void) {
  return RT_FOR_THIS_CPU(rt_i32_multiplier);
}

RT_API rt_reader *rt_i8_as_i16(void) {
  return RT_FOR_THIS_CPU(rt_i8_as_i16);
}

RT_API rt_reader *rt_ui8_as_i16(void) {
  return RT_FOR_THIS_CPU(rt_ui8_as_i16);
}

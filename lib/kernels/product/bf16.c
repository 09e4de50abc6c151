/* The instruction for pairs takes subnormal numbers for zeros, in its operands and in its sums. So
 * it serves only where the least cells of the factors show that none can arise. */
#include "kernels/product/bf16.h"

#include <stdlib.h>

#include "kernels/product/patch_kernels.h"

#if defined(RT_WIDE_VECTORS) && (defined(__clang__) || __GNUC__ >= 11)

enum {
  RT_LEAST_PAIRED_EXTENT = 32, /* Below this, looking at the factors is not repaid. */
  RT_BF16_FRACTION_BITS = 7,
  /* Of two biased exponents: every product, and so every sum, is then a multiple of 2^-126. */
  RT_LEAST_EXPONENT_SUM = 2 * (127 + RT_BF16_FRACTION_BITS) - 126
};

#define RT_ADD_BF16_PAIRS(sum, a, b) RT_ACCUMULATE("vdpbf16ps", sum, a, b)
RT_DEFINE_PATCHES(rt_bf16_patches, RT_ON_avx512, avx512, float, RT_ADD_BF16_PAIRS, false)
RT_DEFINE_TRANSPOSER(rt_bf16_transpose, avx512, uint32_t, 4)
RT_DEFINE_STORE(rt_bf16_store, avx512, float)
RT_DEFINE_READER(rt_bf16_read, avx512, uint16_t, uint16_t, )

/* One less than the least magnitude, so that zeros count as the largest. */
RT_ON_avx512 uint16_t rt_least_in_line(const uint16_t *cells, int64_t count, int64_t step) {
  uint16_t least = UINT16_MAX;
  for (int64_t i = 0; i < count; i++) {
    uint16_t below = (uint16_t)((cells[i * step] & 0x7FFF) - 1);
    least = below < least ? below : least;
  }
  return least;
}

/* Over all the loops that move the factor, with `line` innermost. */
static uint16_t rt_least_in_loops(const uint16_t *cells, int operand, const rt_product_loop *loops,
                                  int count, const rt_product_loop *line) {
  if (count == 0)
    return rt_least_in_line(cells, line->extent, line->strides[operand]);
  int64_t trips = loops == line || !loops->strides[operand] ? 1 : loops->extent;
  uint16_t least = UINT16_MAX;
  for (int64_t i = 0; i < trips; i++) {
    uint16_t found =
        rt_least_in_loops(cells + i * loops->strides[operand], operand, loops + 1, count - 1, line);
    least = found < least ? found : least;
  }
  return least;
}

/* Of the cells that are not zero. */
static int rt_least_exponent(const rt_factor *factor, int operand, int count,
                             const rt_product_loop *loops) {
  const rt_product_loop *line = loops;
  for (const rt_product_loop *loop = loops; loop < loops + count; loop++)
    if (loop->extent > 1 && loop->strides[operand] &&
        (line->extent == 1 || !line->strides[operand] ||
         llabs(loop->strides[operand]) < llabs(line->strides[operand])))
      line = loop;
  return (rt_least_in_loops(factor->data, operand, loops, count, line) + 1) >>
         RT_BF16_FRACTION_BITS;
}

static bool rt_suits_pairs(const rt_factor *a, const rt_factor *b, int count,
                           const rt_product_loop *loops) {
  int64_t extents[3] = {1, 1, 1}; /* Of the loops that leave each operand alone. */
  for (const rt_product_loop *loop = loops; loop < loops + count; loop++)
    for (int operand = RT_OF_A; operand <= RT_OF_C; operand++)
      extents[operand] *= loop->strides[operand] && loop->extent > 0 ? 1 : loop->extent;
  for (int operand = RT_OF_A; operand <= RT_OF_C; operand++)
    if (extents[operand] < RT_LEAST_PAIRED_EXTENT)
      return false;
  int first = rt_least_exponent(a, RT_OF_A, count, loops);
  int second = rt_least_exponent(b, RT_OF_B, count, loops);
  return first > 0 && second > 0 && first + second >= RT_LEAST_EXPONENT_SUM;
}

RT_API void rt_multiply_bf16(const rt_multiplier *multiplier, void *panels, const rt_pause *pause,
                             const rt_factor *a, const rt_factor *b, void *c, bool add,
                             int loop_count, const rt_product_loop *loops) {
  static const rt_multiplier pairs = {.word_size = 4,
                                      .group = 2,
                                      .lanes = RT_BYTES_avx512 / 4,
                                      .vectors = RT_VECTORS_avx512,
                                      .read = {rt_bf16_read, rt_bf16_read},
                                      .patches = rt_bf16_patches,
                                      .store = rt_bf16_store,
                                      .transpose = rt_bf16_transpose};
  rt_factor factors[2] = {*a, *b};
  if (RT_HAS_AVX512 && __builtin_cpu_supports("avx512bf16") &&
      rt_suits_pairs(a, b, loop_count, loops)) {
    multiplier = &pairs;
    factors[0].read = factors[1].read = NULL;
  }
  rt_multiply(multiplier, panels, pause, &factors[0], &factors[1], c, add, loop_count, loops);
}

#else

RT_API void rt_multiply_bf16(const rt_multiplier *multiplier, void *panels, const rt_pause *pause,
                             const rt_factor *a, const rt_factor *b, void *c, bool add,
                             int loop_count, const rt_product_loop *loops) {
  rt_multiply(multiplier, panels, pause, a, b, c, add, loop_count, loops);
}

#endif

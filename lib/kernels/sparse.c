#include "kernels/sparse.h"

#include <string.h>

#include "support/checked.h"

enum { RT_CSR_VALUES, RT_CSR_COLUMNS, RT_CSR_STARTS, RT_CSR_ENDS, RT_CSR_DENSE, RT_CSR_PRODUCT };

static int64_t rt_csr_index(const void *indices, bool wide, int64_t at) {
  return wide ? ((const int64_t *)indices)[at] : ((const int32_t *)indices)[at];
}

/* The place in this rank's entries where a row starts or ends. */
static int64_t rt_csr_bound(const rt_operand *tiles, int which, bool wide, int64_t row) {
  const rt_tile *entries = tiles[RT_CSR_VALUES].tile;
  int64_t bound = rd_max(rt_csr_index(tiles[which].data, wide, row), entries->origins[0]);
  return rd_min(bound - entries->origins[0], entries->count);
}

/* A column that is out of range is no rank's, so it counts for nothing. */
#define RT_DEFINE_CSR(name, type)                                                                  \
  static void name(const rt_operand *tiles, bool wide, int64_t rows, int64_t width) {              \
    typedef type cell;                                                                             \
    const rt_tile *held = tiles[RT_CSR_DENSE].tile;                                                \
    const uint64_t first = (uint64_t)held->origins[0], count = (uint64_t)held->extents[0];         \
    const cell *values = tiles[RT_CSR_VALUES].data, *dense = tiles[RT_CSR_DENSE].data;             \
    const void *columns = tiles[RT_CSR_COLUMNS].data;                                              \
    cell *restrict sums = tiles[RT_CSR_PRODUCT].data;                                              \
    for (int64_t row = 0; row < rows; row++, sums += width) {                                      \
      int64_t end = rt_csr_bound(tiles, RT_CSR_ENDS, wide, row);                                   \
      cell only = 0;                                                                               \
      if (width > 1)                                                                               \
        memset(sums, 0, (size_t)width * sizeof *sums);                                             \
      for (int64_t at = rt_csr_bound(tiles, RT_CSR_STARTS, wide, row); at < end; at++) {           \
        uint64_t k = (uint64_t)rt_csr_index(columns, wide, at) - first;                            \
        if (k < count && width == 1)                                                               \
          only += values[at] * dense[k];                                                           \
        else if (k < count)                                                                        \
          for (int64_t j = 0; j < width; j++)                                                      \
            sums[j] += values[at] * dense[(int64_t)k * width + j];                                 \
      }                                                                                            \
      if (width == 1)                                                                              \
        *sums = only;                                                                              \
    }                                                                                              \
  }

RT_DEFINE_CSR(rt_csr_f32, float)
RT_DEFINE_CSR(rt_csr_f64, double)
RT_DEFINE_CSR(rt_csr_complex_f32, float _Complex)
RT_DEFINE_CSR(rt_csr_complex_f64, double _Complex)
RT_DEFINE_CSR(rt_csr_i32, uint32_t)
RT_DEFINE_CSR(rt_csr_i64, uint64_t)

RT_API int rt_csr_product(rt_context *context, const rt_operand *tiles, const int64_t *constants) {
  static void (*const by_type[])(const rt_operand *, bool, int64_t, int64_t) = {
      rt_csr_f32, rt_csr_f64, rt_csr_complex_f32, rt_csr_complex_f64, rt_csr_i32, rt_csr_i64};
  (void)context;
  const rt_tile *product = tiles[RT_CSR_PRODUCT].tile;
  if (product->count > 0)
    by_type[constants[1]](tiles, constants[0] == 8, product->extents[0],
                          product->count / product->extents[0]);
  return RT_OK;
}

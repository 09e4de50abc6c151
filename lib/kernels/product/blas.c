#include "kernels/product/blas.h"

#include <cblas.h>
#include <limits.h>

/* Below this, packing both factors as BLAS does is not repaid. */
enum { RT_LEAST_BLAS_EXTENT = 64 };

/* The leading dimension of a row-major matrix, or 0 if it is none. */
static int rt_leading(const rt_axis *rows, const rt_axis *columns, int operand, int64_t size) {
  int64_t leading = rt_axis_step(rows, operand) / size;
  bool fits = rows->size <= INT_MAX && columns->size <= leading && leading <= INT_MAX;
  return fits && rt_axis_step(columns, operand) == size ? (int)leading : 0;
}

static int rt_either_leading(const rt_axis *rows, const rt_axis *columns, int operand, int64_t size,
                             enum CBLAS_TRANSPOSE *how) {
  int leading = rt_leading(rows, columns, operand, size);
  *how = leading ? CblasNoTrans : CblasTrans;
  return leading ? leading : rt_leading(columns, rows, operand, size);
}

static bool rt_suits_blas(const rt_axis *axis) {
  return axis->count == 1 && axis->size >= RT_LEAST_BLAS_EXTENT;
}

RT_API bool rt_try_blas(const rt_multiplier *multiplier, const rt_product_axes *axes, const char *a,
                        const char *b, char *c, bool add) {
  if (!rt_suits_blas(&axes->m) || !rt_suits_blas(&axes->n) || !rt_suits_blas(&axes->k))
    return false;
  int size = multiplier->word_size;
  enum CBLAS_TRANSPOSE how_a, how_b;
  int lda = rt_either_leading(&axes->m, &axes->k, RT_OF_A, size, &how_a);
  int ldb = rt_either_leading(&axes->k, &axes->n, RT_OF_B, size, &how_b);
  int ldc = rt_leading(&axes->m, &axes->n, RT_OF_C, size);
  if (!lda || !ldb || !ldc)
    return false;
  int m = (int)axes->m.size, n = (int)axes->n.size, k = (int)axes->k.size;
  const float floats[2][2] = {{1, 0}, {add, 0}};
  const double doubles[2][2] = {{1, 0}, {add, 0}};
  if (multiplier->is_complex && size == 8)
    cblas_cgemm(CblasRowMajor, how_a, how_b, m, n, k, floats[0], a, lda, b, ldb, floats[1], c, ldc);
  else if (multiplier->is_complex)
    cblas_zgemm(CblasRowMajor, how_a, how_b, m, n, k, doubles[0], a, lda, b, ldb, doubles[1], c,
                ldc);
  else if (size == 4)
    cblas_sgemm(CblasRowMajor, how_a, how_b, m, n, k, 1, (const float *)a, lda, (const float *)b,
                ldb, add, (float *)c, ldc);
  else
    cblas_dgemm(CblasRowMajor, how_a, how_b, m, n, k, 1, (const double *)a, lda, (const double *)b,
                ldb, add, (double *)c, ldc);
  return true;
}

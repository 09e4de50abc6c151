/* Matrix products through CBLAS. A product that CBLAS cannot describe, because a size is past
 * INT_MAX or a matrix has no unit stride, is halved until it can. */
#include "kernels/blas.h"

#include <cblas.h>
#include <limits.h>
#include <string.h>

/* A matrix as row-major CBLAS takes it. `leading` is 0 if it cannot. */
typedef struct {
  const void *data;
  enum CBLAS_TRANSPOSE transpose;
  int leading;
} rt_blas_matrix;

static const float rt_f32_factors[2][2] = {{0, 0}, {1, 0}};
static const double rt_f64_factors[2][2] = {{0, 0}, {1, 0}};

static int64_t rt_blas_size(rt_blas_type type) {
  return type == RT_BLAS_F32 ? 4 : type == RT_BLAS_COMPLEX_F64 ? 16 : 8;
}

static rt_matrix rt_transposed(rt_matrix a) {
  return (rt_matrix){a.data, a.across, a.down};
}

static rt_matrix rt_submatrix(rt_blas_type type, rt_matrix a, int64_t row, int64_t column) {
  a.data = (const char *)a.data + (row * a.down + column * a.across) * rt_blas_size(type);
  return a;
}

static int rt_leading(rt_matrix a, int64_t rows, int64_t columns) {
  int64_t leading = rows > 1 ? a.down : columns;
  bool fits = rows <= INT_MAX && columns <= leading && leading <= INT_MAX;
  return fits && (a.across == 1 || columns == 1) ? (int)leading : 0;
}

static rt_blas_matrix rt_for_blas(rt_matrix a, int64_t rows, int64_t columns) {
  int leading = rt_leading(a, rows, columns);
  return leading
             ? (rt_blas_matrix){a.data, CblasNoTrans, leading}
             : (rt_blas_matrix){a.data, CblasTrans, rt_leading(rt_transposed(a), columns, rows)};
}

/* y = a x, where x and y are columns. */
static void rt_call_gemv(rt_blas_type type, int m, int k, rt_blas_matrix a, rt_blas_matrix x,
                         void *y, int y_step, bool add) {
  int rows = a.transpose == CblasNoTrans ? m : k, columns = a.transpose == CblasNoTrans ? k : m;
  if (type == RT_BLAS_F32)
    cblas_sgemv(CblasRowMajor, a.transpose, rows, columns, 1, a.data, a.leading, x.data, x.leading,
                add, y, y_step);
  else
    cblas_dgemv(CblasRowMajor, a.transpose, rows, columns, 1, a.data, a.leading, x.data, x.leading,
                add, y, y_step);
}

static void rt_call_gemm(rt_blas_type type, int m, int n, int k, rt_blas_matrix a, rt_blas_matrix b,
                         void *c, int c_leading, bool add) {
  if (type == RT_BLAS_F32)
    cblas_sgemm(CblasRowMajor, a.transpose, b.transpose, m, n, k, 1, a.data, a.leading, b.data,
                b.leading, add, c, c_leading);
  else if (type == RT_BLAS_F64)
    cblas_dgemm(CblasRowMajor, a.transpose, b.transpose, m, n, k, 1, a.data, a.leading, b.data,
                b.leading, add, c, c_leading);
  else if (type == RT_BLAS_COMPLEX_F32)
    cblas_cgemm(CblasRowMajor, a.transpose, b.transpose, m, n, k, rt_f32_factors[1], a.data,
                a.leading, b.data, b.leading, rt_f32_factors[add], c, c_leading);
  else
    cblas_zgemm(CblasRowMajor, a.transpose, b.transpose, m, n, k, rt_f64_factors[1], a.data,
                a.leading, b.data, b.leading, rt_f64_factors[add], c, c_leading);
}

static void rt_clear_matrix(rt_blas_type type, int64_t m, int64_t n, rt_matrix c) {
  for (int64_t i = 0; i < m; i++)
    for (int64_t j = 0; j < n; j++)
      memset((void *)rt_submatrix(type, c, i, j).data, 0, (size_t)rt_blas_size(type));
}

static void rt_halve_gemm(rt_blas_type type, int64_t m, int64_t n, int64_t k, rt_matrix a,
                          rt_matrix b, rt_matrix c, bool add) {
  if (m > 1) {
    rt_gemm(type, m / 2, n, k, a, b, c, add);
    rt_gemm(type, m - m / 2, n, k, rt_submatrix(type, a, m / 2, 0), b,
            rt_submatrix(type, c, m / 2, 0), add);
  } else {
    rt_gemm(type, m, n, k / 2, a, b, c, add);
    rt_gemm(type, m, n, k - k / 2, rt_submatrix(type, a, 0, k / 2), rt_submatrix(type, b, k / 2, 0),
            c, true);
  }
}

RT_API void rt_gemm(rt_blas_type type, int64_t m, int64_t n, int64_t k, rt_matrix a, rt_matrix b,
                    rt_matrix c, bool add) {
  if (m == 0 || n == 0)
    return;
  /* A row becomes a column, and a column-major result a row-major one. */
  if (n > 1 && (m == 1 || (c.across != 1 && c.down == 1))) {
    rt_gemm(type, n, m, k, rt_transposed(b), rt_transposed(a), rt_transposed(c), add);
    return;
  }
  /* Some gemv routines scale their result by 0, which would keep a NaN that was there. */
  if (!add && (k == 0 || n == 1))
    rt_clear_matrix(type, m, n, c);
  if (k == 0)
    return;
  rt_blas_matrix left = rt_for_blas(a, m, k), right = rt_for_blas(b, k, n);
  int leading = rt_leading(c, m, n);
  if (!left.leading || !right.leading || !leading)
    rt_halve_gemm(type, m, n, k, a, b, c, add);
  else if (n == 1 && (type == RT_BLAS_F32 || type == RT_BLAS_F64))
    rt_call_gemv(type, (int)m, (int)k, left, right, (void *)c.data, leading, add);
  else
    rt_call_gemm(type, (int)m, (int)n, (int)k, left, right, (void *)c.data, leading, add);
}

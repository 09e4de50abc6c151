#include "kernels/lapack/solves.h"

#include <float.h>
#include <math.h>

#include "kernels/lapack/batch.h"

typedef void rt_lapack_potrf(char *uplo, int *n, void *a, int *lda, int *info, size_t);
typedef void rt_lapack_trsm(char *side, char *uplo, char *transpose, char *diagonal, int *m, int *n,
                            void *alpha, void *a, int *lda, void *b, int *ldb, size_t, size_t,
                            size_t, size_t);
typedef void rt_lapack_getrf(int *m, int *n, void *a, int *lda, int *pivots, int *info);
typedef void rt_lapack_gtsv(int *n, int *count, void *below, void *diagonal, void *above, void *b,
                            int *ldb, int *info);
typedef void rt_lapack_gttrf(int *n, void *below, void *diagonal, void *above, void *second,
                             int *pivots, int *info);
typedef void rt_lapack_gttrs(char *transpose, int *n, int *count, void *below, void *diagonal,
                             void *above, void *second, int *pivots, void *b, int *ldb, int *info,
                             size_t);
rt_lapack_potrf spotrf_, dpotrf_, cpotrf_, zpotrf_;
rt_lapack_trsm strsm_, dtrsm_, ctrsm_, ztrsm_;
rt_lapack_getrf sgetrf_, dgetrf_, cgetrf_, zgetrf_;
rt_lapack_gtsv sgtsv_, dgtsv_, cgtsv_, zgtsv_;
rt_lapack_gttrf sgttrf_, dgttrf_, cgttrf_, zgttrf_;
rt_lapack_gttrs sgttrs_, dgttrs_, cgttrs_, zgttrs_;

static char rt_other_triangle(char uplo) {
  return uplo == 'L' ? 'U' : 'L';
}

/* The factor of a transpose, in its other triangle, is the transpose of the factor. */
static void rt_potrf_one(rt_lapack *call) {
  rt_lapack_array *a = call->out;
  char uplo = rt_other_triangle(call->letters[0]);
  int *info = call->out[1].data;
  rt_lapack_copy(a->data, call->in);
  RT_LAPACK_EITHER(call, potrf, potrf)(&uplo, &a->rows, a->data, &a->leading, info, 1);
}

RT_API int rt_potrf(rt_context *context, const rt_operand *tiles, const int64_t *constants) {
  (void)context;
  return rt_lapack_batch(tiles, constants, "T>TI", rt_potrf_one);
}

/* Transposed, the equation has its triangle on the other side. */
static void rt_trsm_one(rt_lapack *call) {
  rt_lapack_array *a = call->in, *b = call->out;
  char side = call->letters[0] == 'L' ? 'R' : 'L', uplo = rt_other_triangle(call->letters[1]);
  float one_f32[2] = {1, 0};
  double one_f64[2] = {1, 0};
  void *one = call->real_size == 4 ? (void *)one_f32 : one_f64;
  rt_lapack_trsm *solve = RT_LAPACK_EITHER(call, trsm, trsm);
  rt_lapack_copy(b->data, &call->in[1]);
  solve(&side, &uplo, &call->letters[2], &call->letters[3], &b->rows, &b->columns, one, a->data,
        &a->leading, b->data, &b->leading, 1, 1, 1, 1);
}

RT_API int rt_trsm(rt_context *context, const rt_operand *tiles, const int64_t *constants) {
  (void)context;
  return rt_lapack_batch(tiles, constants, "TT>T", rt_trsm_one);
}

static void rt_getrf_one(rt_lapack *call) {
  rt_lapack_array *a = call->out;
  rt_lapack_getrf *factor = RT_LAPACK_EITHER(call, getrf, getrf);
  rt_lapack_copy(a->data, call->in);
  factor(&a->rows, &a->columns, a->data, &a->leading, call->out[1].data, call->out[2].data);
}

RT_API int rt_getrf(rt_context *context, const rt_operand *tiles, const int64_t *constants) {
  (void)context;
  return rt_lapack_batch(tiles, constants, "T>TII", rt_getrf_one);
}

/* The first cell below the diagonal is outside the matrix. gtsv reads one column even of none. */
static void rt_gtsv_one(rt_lapack *call) {
  rt_lapack_array *out = call->out, *b = &out[3];
  int *info = out[4].data;
  rt_lapack_gtsv *solve = RT_LAPACK_EITHER(call, gtsv, gtsv);
  for (int i = 0; i < 4; i++)
    rt_lapack_copy(out[i].data, &call->in[i]);
  *info = 0;
  if (b->bytes > 0)
    solve(&b->rows, &b->columns, (char *)out[0].data + call->size, out[1].data, out[2].data,
          b->data, &b->leading, info);
}

RT_API int rt_gtsv(rt_context *context, const rt_operand *tiles, const int64_t *constants) {
  (void)context;
  return rt_lapack_batch(tiles, constants, "TTTT>TTTTI", rt_gtsv_one);
}

static double rt_largest_part(const rt_lapack *call, const char *elements, int64_t count) {
  double largest = 0;
  for (int64_t i = 0; i < count * call->size / call->real_size; i++)
    largest = fmax(largest, fabs(rt_lapack_real(call, elements, i)));
  return largest;
}

/* A pivot so small that dividing by it may overflow becomes a rounding error of the matrix. */
static void rt_raise_pivots(const rt_lapack *call, char *diagonal, const char *above, int n) {
  double epsilon = call->real_size == 4 ? FLT_EPSILON : DBL_EPSILON;
  double least = (call->real_size == 4 ? FLT_MIN : DBL_MIN) / epsilon;
  double scale = fmax(rt_largest_part(call, diagonal, n), rt_largest_part(call, above, n - 1));
  for (char *pivot = diagonal; pivot < diagonal + n * call->size; pivot += call->size) {
    double real = rt_lapack_real(call, pivot, 0);
    if (rt_largest_part(call, pivot, 1) < least)
      rt_lapack_set_real(call, pivot, 0, real + copysign(fmax(epsilon * scale, least), real));
  }
}

static void rt_gtsv_perturbed_one(rt_lapack *call) {
  rt_lapack_array *b = call->out;
  if (b->bytes == 0)
    return;
  char *bands[4], plain = 'N';
  for (int i = 0; i < 4; i++)
    bands[i] = rt_lapack_take(call, b->rows);
  for (int i = 0; i < 3; i++)
    rt_lapack_copy(bands[i], &call->in[i]);
  rt_lapack_copy(b->data, &call->in[3]);
  bands[0] += call->size;
  int info, *pivots = call->integers.data;
  RT_LAPACK_EITHER(call, gttrf, gttrf)(&b->rows, bands[0], bands[1], bands[2], bands[3], pivots,
                                       &info);
  rt_raise_pivots(call, bands[1], bands[2], b->rows);
  rt_lapack_gttrs *solve = RT_LAPACK_EITHER(call, gttrs, gttrs);
  solve(&plain, &b->rows, &b->columns, bands[0], bands[1], bands[2], bands[3], pivots, b->data,
        &b->leading, &info, 1);
}

RT_API int rt_gtsv_perturbed(rt_context *context, const rt_operand *tiles,
                             const int64_t *constants) {
  (void)context;
  return rt_lapack_batch(tiles, constants, "TTTT>T", rt_gtsv_perturbed_one);
}

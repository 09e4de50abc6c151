#include "kernels/lapack/spectra.h"

#include "kernels/lapack/batch.h"

typedef void rt_lapack_syevd(char *job, char *uplo, int *n, void *a, int *lda, void *values,
                             void *work, int *room, int *integers, int *integer_room, int *info,
                             size_t, size_t);
typedef void rt_lapack_heevd(char *job, char *uplo, int *n, void *a, int *lda, void *values,
                             void *work, int *room, void *reals, int *real_room, int *integers,
                             int *integer_room, int *info, size_t, size_t);
typedef void rt_lapack_geev(char *left_job, char *right_job, int *n, void *a, int *lda, void *real,
                            void *imaginary, void *left, int *ldl, void *right, int *ldr,
                            void *work, int *room, int *info, size_t, size_t);
typedef void rt_lapack_complex_geev(char *left_job, char *right_job, int *n, void *a, int *lda,
                                    void *values, void *left, int *ldl, void *right, int *ldr,
                                    void *work, int *room, void *reals, int *info, size_t, size_t);
typedef void rt_lapack_gees(char *job, char *sort, void *select, int *n, void *a, int *lda,
                            int *selected, void *real, void *imaginary, void *vectors, int *ldv,
                            void *work, int *room, int *flags, int *info, size_t, size_t);
typedef void rt_lapack_complex_gees(char *job, char *sort, void *select, int *n, void *a, int *lda,
                                    int *selected, void *values, void *vectors, int *ldv,
                                    void *work, int *room, void *reals, int *flags, int *info,
                                    size_t, size_t);
typedef void rt_lapack_gesdd(char *job, int *m, int *n, void *a, int *lda, void *values, void *u,
                             int *ldu, void *vt, int *ldvt, void *work, int *room, int *integers,
                             int *info, size_t);
typedef void rt_lapack_complex_gesdd(char *job, int *m, int *n, void *a, int *lda, void *values,
                                     void *u, int *ldu, void *vt, int *ldvt, void *work, int *room,
                                     void *reals, int *integers, int *info, size_t);
typedef void rt_lapack_gesvd(char *u_job, char *vt_job, int *m, int *n, void *a, int *lda,
                             void *values, void *u, int *ldu, void *vt, int *ldvt, void *work,
                             int *room, int *info, size_t, size_t);
typedef void rt_lapack_complex_gesvd(char *u_job, char *vt_job, int *m, int *n, void *a, int *lda,
                                     void *values, void *u, int *ldu, void *vt, int *ldvt,
                                     void *work, int *room, void *reals, int *info, size_t, size_t);
rt_lapack_syevd ssyevd_, dsyevd_;
rt_lapack_heevd cheevd_, zheevd_;
rt_lapack_geev sgeev_, dgeev_;
rt_lapack_complex_geev cgeev_, zgeev_;
rt_lapack_gees sgees_, dgees_;
rt_lapack_complex_gees cgees_, zgees_;
rt_lapack_gesdd sgesdd_, dgesdd_;
rt_lapack_complex_gesdd cgesdd_, zgesdd_;
rt_lapack_gesvd sgesvd_, dgesvd_;
rt_lapack_complex_gesvd cgesvd_, zgesvd_;

static void rt_syevd_one(rt_lapack *call) {
  rt_lapack_array *a = call->out, *work = &call->work, *integers = &call->integers;
  char *job = &call->letters[0], *uplo = &call->letters[1];
  rt_lapack_syevd *real = RT_LAPACK_REAL(call, syevd);
  rt_lapack_heevd *other = RT_LAPACK_COMPLEX(call, heevd);
  rt_lapack_copy(a->data, call->in);
  if (call->is_complex)
    other(job, uplo, &a->rows, a->data, &a->leading, call->out[1].data, work->data, &work->rows,
          call->reals.data, &call->reals.rows, integers->data, &integers->rows, call->out[2].data,
          1, 1);
  else
    real(job, uplo, &a->rows, a->data, &a->leading, call->out[1].data, work->data, &work->rows,
         integers->data, &integers->rows, call->out[2].data, 1, 1);
}

RT_API int rt_syevd(rt_context *context, const rt_operand *tiles, const int64_t *constants) {
  (void)context;
  return rt_lapack_batch(tiles, constants, "T>TRI", rt_syevd_one);
}

/* For a conjugate pair of eigenvalues, `packed` has the real and the imaginary part of the first
 * one's vector. */
static void rt_unpack_vectors(const rt_lapack *call, const void *packed, rt_lapack_array *vectors) {
  int64_t n = vectors->rows;
  for (int64_t column = 0; column < vectors->columns; column++) {
    double imaginary = rt_lapack_real(call, call->out[1].data, column);
    bool is_first = imaginary > 0 && column + 1 < n, is_second = imaginary < 0 && column > 0;
    for (int64_t at = column * n; at < (column + 1) * n; at++) {
      rt_lapack_set_real(call, vectors->data, 2 * at,
                         rt_lapack_real(call, packed, is_second ? at - n : at));
      rt_lapack_set_real(call, vectors->data, 2 * at + 1,
                         is_first    ? rt_lapack_real(call, packed, at + n)
                         : is_second ? -rt_lapack_real(call, packed, at)
                                     : 0);
    }
  }
}

static void rt_geev_one(rt_lapack *call) {
  if (rt_lapack_refuses(call))
    return;
  rt_lapack_array *a = call->in, *work = &call->work, *out = call->out;
  rt_lapack_array *left = &out[call->result_count - 3], *right = left + 1;
  int *info = right[1].data;
  char *jobs = call->letters;
  void *copy = rt_lapack_take(call, a->bytes / call->size);
  rt_lapack_copy(copy, a);
  if (call->is_complex) {
    rt_lapack_complex_geev *solve = RT_LAPACK_COMPLEX(call, geev);
    solve(jobs, jobs + 1, &a->rows, copy, &a->leading, out->data, left->data, &left->leading,
          right->data, &right->leading, work->data, &work->rows, call->reals.data, info, 1, 1);
    return;
  }
  void *packed_left = rt_lapack_take(call, (int64_t)left->rows * left->columns);
  void *packed_right = rt_lapack_take(call, (int64_t)right->rows * right->columns);
  rt_lapack_geev *solve = RT_LAPACK_REAL(call, geev);
  solve(jobs, jobs + 1, &a->rows, copy, &a->leading, out[0].data, out[1].data, packed_left,
        &left->leading, packed_right, &right->leading, work->data, &work->rows, info, 1, 1);
  rt_unpack_vectors(call, packed_left, left);
  rt_unpack_vectors(call, packed_right, right);
}

RT_API int rt_geev(rt_context *context, const rt_operand *tiles, const int64_t *constants) {
  (void)context;
  return rt_lapack_batch(tiles, constants, rt_lapack_is_complex(constants) ? "T>CCCI" : "T>RRCCI",
                         rt_geev_one);
}

static void rt_gees_one(rt_lapack *call) {
  if (rt_lapack_refuses(call))
    return;
  rt_lapack_array *a = call->out, *vectors = a + 1, *work = &call->work, *out = call->out;
  int *selected = out[call->result_count - 2].data, *info = out[call->result_count - 1].data;
  char *job = &call->letters[0], *sort = &call->letters[1];
  rt_lapack_gees *real = RT_LAPACK_REAL(call, gees);
  rt_lapack_complex_gees *other = RT_LAPACK_COMPLEX(call, gees);
  rt_lapack_copy(a->data, call->in);
  if (call->is_complex)
    other(job, sort, NULL, &a->rows, a->data, &a->leading, selected, out[2].data, vectors->data,
          &vectors->leading, work->data, &work->rows, call->reals.data, NULL, info, 1, 1);
  else
    real(job, sort, NULL, &a->rows, a->data, &a->leading, selected, out[2].data, out[3].data,
         vectors->data, &vectors->leading, work->data, &work->rows, NULL, info, 1, 1);
}

RT_API int rt_gees(rt_context *context, const rt_operand *tiles, const int64_t *constants) {
  (void)context;
  return rt_lapack_batch(tiles, constants, rt_lapack_is_complex(constants) ? "T>TTCII" : "T>TTRRII",
                         rt_gees_one);
}

static void rt_gesdd_one(rt_lapack *call) {
  if (rt_lapack_refuses(call))
    return;
  rt_lapack_array *a = call->out, *values = a + 1, *u = a + 2, *vt = a + 3, *work = &call->work;
  int *info = call->out[4].data;
  rt_lapack_gesdd *real = RT_LAPACK_REAL(call, gesdd);
  rt_lapack_complex_gesdd *other = RT_LAPACK_COMPLEX(call, gesdd);
  rt_lapack_copy(a->data, call->in);
  if (call->is_complex)
    other(call->letters, &a->rows, &a->columns, a->data, &a->leading, values->data, u->data,
          &u->leading, vt->data, &vt->leading, work->data, &work->rows, call->reals.data,
          call->integers.data, info, 1);
  else
    real(call->letters, &a->rows, &a->columns, a->data, &a->leading, values->data, u->data,
         &u->leading, vt->data, &vt->leading, work->data, &work->rows, call->integers.data, info,
         1);
}

RT_API int rt_gesdd(rt_context *context, const rt_operand *tiles, const int64_t *constants) {
  (void)context;
  return rt_lapack_batch(tiles, constants, "T>TRTTI", rt_gesdd_one);
}

static void rt_gesvd_one(rt_lapack *call) {
  if (rt_lapack_refuses(call))
    return;
  rt_lapack_array *a = call->out, *values = a + 1, *u = a + 2, *vt = a + 3, *work = &call->work;
  int *info = call->out[4].data;
  char *job = call->letters;
  rt_lapack_gesvd *real = RT_LAPACK_REAL(call, gesvd);
  rt_lapack_complex_gesvd *other = RT_LAPACK_COMPLEX(call, gesvd);
  rt_lapack_copy(a->data, call->in);
  if (call->is_complex)
    other(job, job, &a->rows, &a->columns, a->data, &a->leading, values->data, u->data, &u->leading,
          vt->data, &vt->leading, work->data, &work->rows, call->reals.data, info, 1, 1);
  else
    real(job, job, &a->rows, &a->columns, a->data, &a->leading, values->data, u->data, &u->leading,
         vt->data, &vt->leading, work->data, &work->rows, info, 1, 1);
}

RT_API int rt_gesvd(rt_context *context, const rt_operand *tiles, const int64_t *constants) {
  (void)context;
  return rt_lapack_batch(tiles, constants, "T>TRTTI", rt_gesvd_one);
}

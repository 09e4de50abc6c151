#include "kernels/lapack/reflections.h"

#include "kernels/lapack/batch.h"
#include "support/checked.h"

typedef void rt_lapack_geqrf(int *m, int *n, void *a, int *lda, void *tau, void *work, int *room,
                             int *info);
typedef void rt_lapack_geqp3(int *m, int *n, void *a, int *lda, int *pivots, void *tau, void *work,
                             int *room, int *info);
typedef void rt_lapack_complex_geqp3(int *m, int *n, void *a, int *lda, int *pivots, void *tau,
                                     void *work, int *room, void *reals, int *info);
typedef void rt_lapack_orgqr(int *m, int *n, int *k, void *a, int *lda, void *tau, void *work,
                             int *room, int *info);
typedef void rt_lapack_ormqr(char *side, char *transpose, int *m, int *n, int *k, void *a, int *lda,
                             void *tau, void *c, int *ldc, void *work, int *room, int *info, size_t,
                             size_t);
typedef void rt_lapack_gehrd(int *n, int *low, int *high, void *a, int *lda, void *tau, void *work,
                             int *room, int *info);
typedef void rt_lapack_sytrd(char *uplo, int *n, void *a, int *lda, void *diagonal, void *beside,
                             void *tau, void *work, int *room, int *info, size_t);
rt_lapack_geqrf sgeqrf_, dgeqrf_, cgeqrf_, zgeqrf_;
rt_lapack_geqp3 sgeqp3_, dgeqp3_;
rt_lapack_complex_geqp3 cgeqp3_, zgeqp3_;
rt_lapack_orgqr sorgqr_, dorgqr_, cungqr_, zungqr_;
rt_lapack_ormqr sormqr_, dormqr_, cunmqr_, zunmqr_;
rt_lapack_gehrd sgehrd_, dgehrd_, cgehrd_, zgehrd_;
rt_lapack_sytrd ssytrd_, dsytrd_, chetrd_, zhetrd_;

static void rt_geqrf_one(rt_lapack *call) {
  rt_lapack_array *a = call->out;
  rt_lapack_geqrf *factor = RT_LAPACK_EITHER(call, geqrf, geqrf);
  int info;
  rt_lapack_copy(a->data, call->in);
  factor(&a->rows, &a->columns, a->data, &a->leading, call->out[1].data, call->work.data,
         &call->work.rows, &info);
}

RT_API int rt_geqrf(rt_context *context, const rt_operand *tiles, const int64_t *constants) {
  (void)context;
  return rt_lapack_batch(tiles, constants, "T>TT", rt_geqrf_one);
}

static void rt_geqp3_one(rt_lapack *call) {
  rt_lapack_array *a = call->out, *work = &call->work;
  int info, *pivots = call->out[1].data;
  void *tau = call->out[2].data;
  rt_lapack_copy(a->data, call->in);
  rt_lapack_copy(pivots, &call->in[1]);
  rt_lapack_geqp3 *real = RT_LAPACK_REAL(call, geqp3);
  rt_lapack_complex_geqp3 *other = RT_LAPACK_COMPLEX(call, geqp3);
  if (call->is_complex)
    other(&a->rows, &a->columns, a->data, &a->leading, pivots, tau, work->data, &work->rows,
          call->reals.data, &info);
  else
    real(&a->rows, &a->columns, a->data, &a->leading, pivots, tau, work->data, &work->rows, &info);
}

RT_API int rt_geqp3(rt_context *context, const rt_operand *tiles, const int64_t *constants) {
  (void)context;
  return rt_lapack_batch(tiles, constants, "TI>TIT", rt_geqp3_one);
}

static void rt_orgqr_one(rt_lapack *call) {
  rt_lapack_array *a = call->out, *tau = &call->in[1];
  rt_lapack_orgqr *expand = RT_LAPACK_EITHER(call, orgqr, ungqr);
  int info;
  rt_lapack_copy(a->data, call->in);
  expand(&a->rows, &a->columns, &tau->rows, a->data, &a->leading, tau->data, call->work.data,
         &call->work.rows, &info);
}

RT_API int rt_orgqr(rt_context *context, const rt_operand *tiles, const int64_t *constants) {
  (void)context;
  return rt_lapack_batch(tiles, constants, "TT>T", rt_orgqr_one);
}

/* ormqr writes to its reflections as it goes. Its scratch grows with the vectors that it is given,
 * so it gets as many at a time as the third setting says. */
static void rt_ormqr_one(rt_lapack *call) {
  rt_lapack_array *a = call->in, *tau = &call->in[1], *c = call->out;
  bool from_left = call->letters[0] == 'L';
  char transpose = call->letters[1] == 'C' && !call->is_complex ? 'T' : call->letters[1];
  void *reflections = rt_lapack_take(call, a->bytes / call->size);
  rt_lapack_ormqr *apply = RT_LAPACK_EITHER(call, ormqr, unmqr);
  rt_lapack_copy(reflections, a);
  rt_lapack_copy(c->data, &call->in[2]);
  int64_t vectors = from_left ? c->columns : c->rows;
  for (int64_t first = 0; first < vectors && c->bytes > 0; first += call->settings[2]) {
    int count = (int)rd_min(call->settings[2], vectors - first), info;
    char *start = (char *)c->data + first * (from_left ? c->leading : 1) * call->size;
    apply(call->letters, &transpose, from_left ? &c->rows : &count,
          from_left ? &count : &c->columns, &tau->rows, reflections, &a->leading, tau->data, start,
          &c->leading, call->work.data, &call->work.rows, &info, 1, 1);
  }
}

RT_API int rt_ormqr(rt_context *context, const rt_operand *tiles, const int64_t *constants) {
  (void)context;
  return rt_lapack_batch(tiles, constants, "TTT>T", rt_ormqr_one);
}

static void rt_gehrd_one(rt_lapack *call) {
  rt_lapack_array *a = call->out;
  rt_lapack_gehrd *reduce = RT_LAPACK_EITHER(call, gehrd, gehrd);
  rt_lapack_copy(a->data, call->in);
  reduce(&a->rows, &call->settings[0], &call->settings[1], a->data, &a->leading, call->out[1].data,
         call->work.data, &call->work.rows, call->out[2].data);
}

RT_API int rt_gehrd(rt_context *context, const rt_operand *tiles, const int64_t *constants) {
  (void)context;
  return rt_lapack_batch(tiles, constants, "T>TTI", rt_gehrd_one);
}

static void rt_sytrd_one(rt_lapack *call) {
  rt_lapack_array *a = call->out, *out = call->out;
  rt_lapack_sytrd *reduce = RT_LAPACK_EITHER(call, sytrd, hetrd);
  rt_lapack_copy(a->data, call->in);
  reduce(call->letters, &a->rows, a->data, &a->leading, out[1].data, out[2].data, out[3].data,
         call->work.data, &call->work.rows, out[4].data, 1);
}

RT_API int rt_sytrd(rt_context *context, const rt_operand *tiles, const int64_t *constants) {
  (void)context;
  return rt_lapack_batch(tiles, constants, "T>TRRTI", rt_sytrd_one);
}

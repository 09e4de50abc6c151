/* Matrix products through CBLAS, for matrices with any positive strides. */
#ifndef RT_BLAS_H
#define RT_BLAS_H

#include <stdbool.h>
#include <stdint.h>

#include "runtime/base/api.h"

typedef enum { RT_BLAS_F32, RT_BLAS_F64, RT_BLAS_COMPLEX_F32, RT_BLAS_COMPLEX_F64 } rt_blas_type;

/* Cell (i, j) is element i * down + j * across of `data`. */
typedef struct {
  const void *data;
  int64_t down, across;
} rt_matrix;

/* c = a b, or c += a b, where a is m by k and b is k by n. `c` is written. */
RT_API void rt_gemm(rt_blas_type type, int64_t m, int64_t n, int64_t k, rt_matrix a, rt_matrix b,
                    rt_matrix c, bool add);

#endif

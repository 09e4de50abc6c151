/* Arithmetic for computed sizes. An overflow gives REDIST_DYNAMIC, which each of these passes on
 * and which rt_create refuses, as it does any negative size. */
#ifndef RT_COMPUTED_H
#define RT_COMPUTED_H

#include "redist/layout.h"
#include "support/checked.h"

RD_INLINE int64_t rt_size_add(int64_t a, int64_t b) {
  return rd_min(a, b) != REDIST_DYNAMIC && rd_add(a, b, &a) ? a : REDIST_DYNAMIC;
}

RD_INLINE int64_t rt_size_mul(int64_t a, int64_t b) {
  return rd_min(a, b) != REDIST_DYNAMIC && rd_multiply(a, b, &a) ? a : REDIST_DYNAMIC;
}

RD_INLINE int64_t rt_size_mod(int64_t a, int64_t b) {
  return a != REDIST_DYNAMIC && b > 0 ? rd_modulo(a, b) : REDIST_DYNAMIC;
}

RD_INLINE int64_t rt_size_floordiv(int64_t a, int64_t b) {
  return a != REDIST_DYNAMIC && b > 0 ? a / b - (a % b < 0) : REDIST_DYNAMIC;
}

RD_INLINE int64_t rt_size_ceildiv(int64_t a, int64_t b) {
  return a != REDIST_DYNAMIC && b > 0 ? a / b + (a % b > 0) : REDIST_DYNAMIC;
}

#endif

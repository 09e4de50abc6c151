/* 64-bit arithmetic. Generated programs embed this too. */
#ifndef RD_SUPPORT_CHECKED_H
#define RD_SUPPORT_CHECKED_H

#include <stdbool.h>
#include <stdint.h>

#define RD_INLINE static inline __attribute__((unused))

/* Marks the compiler's functions that generated programs embed. Those define it as `static`. */
#ifndef RD_PASTED
#define RD_PASTED
#endif

/* False on overflow. */
RD_INLINE bool rd_add(int64_t a, int64_t b, int64_t *sum) {
  return !__builtin_add_overflow(a, b, sum);
}

RD_INLINE bool rd_multiply(int64_t a, int64_t b, int64_t *product) {
  return !__builtin_mul_overflow(a, b, product);
}

/* These stop at INT64_MAX, and are for counts that are not negative. */
RD_INLINE int64_t rd_capped_sum(int64_t a, int64_t b) {
  return rd_add(a, b, &a) ? a : INT64_MAX;
}

RD_INLINE int64_t rd_capped_product(int64_t a, int64_t b) {
  return rd_multiply(a, b, &a) ? a : INT64_MAX;
}

RD_INLINE int64_t rd_min(int64_t a, int64_t b) {
  return a < b ? a : b;
}

RD_INLINE int64_t rd_max(int64_t a, int64_t b) {
  return a > b ? a : b;
}

/* For a >= 0 and b > 0. */
RD_INLINE int64_t rd_ceil_divide(int64_t a, int64_t b) {
  return a / b + (a % b != 0);
}

/* In [0, b), for b > 0. */
RD_INLINE int64_t rd_modulo(int64_t a, int64_t b) {
  return a % b + (a % b < 0 ? b : 0);
}

RD_INLINE int64_t rd_gcd(int64_t a, int64_t b) {
  while (b != 0) {
    int64_t rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

#endif

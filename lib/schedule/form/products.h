/* A contraction of two inputs as one call of the kernels' rt_multiply. */
#ifndef RD_SCHEDULE_PRODUCTS_H
#define RD_SCHEDULE_PRODUCTS_H

#include "schedule/form/generics.h"

/* In C[m, n] += A[m, k] B[k, n]. Any other loop repeats the product. */
typedef enum { RD_LOOP_M, RD_LOOP_N, RD_LOOP_K, RD_LOOP_OTHER } rd_loop_role;

/* An input's elements, and the one op that widens them to the result's type, or NULL. */
typedef struct {
  MlirType element;
  const char *widening;
} rd_factor;

/* As the kernels name them: "f32" and {"bf16", NULL} are rt_products_of_f32 and rt_bf16_as_f32. */
typedef struct {
  const char *multiplier, *readers[2];
  bool is_integer, is_bf16; /* The latter if both factors are, for rt_multiply_bf16. */
} rd_product_kernels;

rd_loop_role rd_role_of(const rd_generic *generic, int loop);
/* Whether there are two tiles to multiply, with linear subscripts, and a sum in one output. */
bool rd_has_product_loops(rd_ir *ir, const rd_generic *generic);
/* The op that multiplies in a body of the form `out + a * b`; null for any other body. */
MlirOperation rd_multiplier_of(MlirOperation op, const rd_generic *generic);
/* `multiplier` is NULL if the kernels have none for these types. */
rd_product_kernels rd_find_product_kernels(rd_ir *ir, const rd_factor *factors, MlirType result);
/* The same, for an op whose body is `out + a * b`, with at most one op on the way of each input. */
rd_product_kernels rd_product_kernels_of(rd_ir *ir, MlirOperation op, const rd_generic *generic);
/* Whether every bit of the tile is known to be zero. */
bool rd_is_all_zero(rd_ir *ir, MlirValue tile);
/* Accepts an op without redist.product. */
bool rd_check_product(rd_ir *ir, MlirOperation op, const rd_generic *generic);

#endif

/* Seeing a contraction of two inputs as matrix products. */
#ifndef RD_SCHEDULE_PRODUCTS_H
#define RD_SCHEDULE_PRODUCTS_H

#include "schedule/form/generics.h"

/* In C[m, n] += A[m, k] B[k, n]. Any other loop repeats the product. */
typedef enum { RD_LOOP_M, RD_LOOP_N, RD_LOOP_K, RD_LOOP_OTHER } rd_loop_role;
enum { RD_GEMM_DIMS = 3, RD_GEMM_OPERANDS = 3 };

typedef struct {
  /* For each of m, n and k, loops that step through memory as one, outermost first. */
  rd_integers loops[RD_GEMM_DIMS];
  rd_integers outer;           /* All others that run more than once. */
  int64_t sizes[RD_GEMM_DIMS]; /* Typical ones. */
  double merit;                /* Higher for larger and squarer products. */
  bool efficient;              /* Whether no size is small where other loops could add to it. */
} rd_gemm_shape;

rd_loop_role rd_role_of(const rd_generic *generic, int loop);
/* Whether BLAS has the element type, and the subscripts are linear, with no negative stride. */
bool rd_suits_blas(const rd_generic *generic);
/* The best shape for such a generic. */
rd_gemm_shape rd_best_gemm_shape(rd_ir *ir, const rd_generic *generic);
/* Whether each cell of the output is made by one product alone. */
bool rd_gemm_writes_once(const rd_generic *generic, const rd_gemm_shape *shape);
/* The op that multiplies in a body of the form `out + a * b`; null for any other body. */
MlirOperation rd_multiplier_of(MlirOperation op, const rd_generic *generic);
/* Whether every bit of the tile is known to be zero. */
bool rd_is_all_zero(rd_ir *ir, MlirValue tile);

/* These write, read and check redist.blas. */
void rd_set_gemm_shape(rd_ir *ir, MlirOperation op, const rd_gemm_shape *shape);
rd_gemm_shape rd_gemm_shape_of(rd_ir *ir, MlirOperation op, const rd_generic *generic);
bool rd_check_product(rd_ir *ir, MlirOperation op, const rd_generic *generic);
/* Only the outermost loop of m, n or k can be cut into strips. The second makes the loop that, by
 * repeating the product over those before it. Both accept an op that is no product. */
bool rd_product_may_be_cut(rd_ir *ir, MlirOperation op, int loop);
void rd_let_product_be_cut(rd_ir *ir, MlirOperation op, int loop);

#endif

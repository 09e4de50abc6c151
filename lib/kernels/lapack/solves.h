/* LU and Cholesky factors, and triangular and tridiagonal solves. Operands, results and settings
 * are those of JAX's custom calls of the same names. */
#ifndef RT_LAPACK_SOLVES_H
#define RT_LAPACK_SOLVES_H

#include "runtime/program/operand.h"

/* These two take row-major matrices. */
RT_API rt_kernel rt_potrf;
RT_API rt_kernel rt_trsm;

RT_API rt_kernel rt_getrf;
RT_API rt_kernel rt_gtsv;
/* Solves a tridiagonal system even if it is singular, as inverse iteration needs. */
RT_API rt_kernel rt_gtsv_perturbed;

#endif

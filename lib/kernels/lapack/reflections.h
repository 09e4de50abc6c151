/* What Householder's reflections give: QR factors, and the Hessenberg and tridiagonal forms.
 * Operands, results and settings are those of JAX's custom calls of the same names. */
#ifndef RT_LAPACK_REFLECTIONS_H
#define RT_LAPACK_REFLECTIONS_H

#include "runtime/program/operand.h"

RT_API rt_kernel rt_geqrf;
RT_API rt_kernel rt_geqp3;
RT_API rt_kernel rt_orgqr;
RT_API rt_kernel rt_ormqr;
RT_API rt_kernel rt_gehrd;
RT_API rt_kernel rt_sytrd;

#endif

/* Eigenvalues, Schur forms and singular values. Operands, results and settings are those of JAX's
 * custom calls of the same names, but vectors that are not asked for have no cells. */
#ifndef RT_LAPACK_SPECTRA_H
#define RT_LAPACK_SPECTRA_H

#include "runtime/program/operand.h"

RT_API rt_kernel rt_syevd;
RT_API rt_kernel rt_geev;
RT_API rt_kernel rt_gees;
RT_API rt_kernel rt_gesdd;
RT_API rt_kernel rt_gesvd;

#endif

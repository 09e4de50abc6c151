/* Large products of plain matrices through CBLAS. */
#ifndef RT_BLAS_H
#define RT_BLAS_H

#include "kernels/product/multiplier.h"

/* For one point of the batch, in a multiplier's floats. False if it has done nothing. */
RT_API bool rt_try_blas(const rt_multiplier *multiplier, const rt_product_axes *axes, const char *a,
                        const char *b, char *c, bool add);

#endif

/* Products as patches of the result, whose vectors run along its rows. */
#ifndef RT_PRODUCT_PATCHES_H
#define RT_PRODUCT_PATCHES_H

#include "kernels/product/job.h"

RT_API void rt_multiply_by_patches(const rt_product_job *job);

#endif

/* Products with so few columns that vectors must run along the sum. */
#ifndef RT_PRODUCT_DOTS_H
#define RT_PRODUCT_DOTS_H

#include "kernels/product/job.h"

enum { RT_MOST_DOT_COLUMNS = 4 };

/* The terms of a must lie side by side. */
RT_API void rt_multiply_by_dots(const rt_product_job *job);

#endif

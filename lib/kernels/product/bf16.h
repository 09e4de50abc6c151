/* Products in f32 of two factors in bf16. */
#ifndef RT_PRODUCT_BF16_H
#define RT_PRODUCT_BF16_H

#include "kernels/product/floats.h"

/* As rt_multiply with rt_products_of_f32 and rt_bf16_as_f32, but faster where the CPU can multiply
 * pairs of such numbers. */
RT_API void rt_multiply_bf16(const rt_multiplier *multiplier, void *panels, const rt_pause *pause,
                             const rt_factor *a, const rt_factor *b, void *c, bool add,
                             int loop_count, const rt_product_loop *loops);

#endif

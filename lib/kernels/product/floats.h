/* Products of real and complex floats. */
#ifndef RT_PRODUCT_FLOATS_H
#define RT_PRODUCT_FLOATS_H

#include "kernels/product/product.h"

RT_API const rt_multiplier *rt_products_of_f32(void);
RT_API const rt_multiplier *rt_products_of_f64(void);
RT_API const rt_multiplier *rt_products_of_complex_f32(void);
RT_API const rt_multiplier *rt_products_of_complex_f64(void);

/* For factors of narrower types. */
RT_API rt_reader *rt_bf16_as_f32(void);
RT_API rt_reader *rt_f16_as_f32(void);
RT_API rt_reader *rt_i8_as_f32(void);
RT_API rt_reader *rt_f32_as_f64(void);

#endif

/* Products of integers that are summed in 32 bits, and wrap. */
#ifndef RT_PRODUCT_INTEGERS_H
#define RT_PRODUCT_INTEGERS_H

#include "kernels/product/product.h"

/* This one takes no factor with a reader. */
RT_API const rt_multiplier *rt_products_of_i8(void);
RT_API const rt_multiplier *rt_products_of_i16(void);
RT_API const rt_multiplier *rt_products_of_i32(void);

/* For factors of narrower types. */
RT_API rt_reader *rt_i8_as_i16(void);
RT_API rt_reader *rt_ui8_as_i16(void);

#endif

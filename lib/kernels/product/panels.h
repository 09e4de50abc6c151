/* The scratch space that a plan keeps for its products. */
#ifndef RT_PRODUCT_PANELS_H
#define RT_PRODUCT_PANELS_H

#include "kernels/product/product.h"
#include "runtime/program/runtime.h"

/* The context owns it. */
static inline __attribute__((unused)) int rt_panels_create(rt_context *context, void **panels) {
  *panels = rt_allocate(context, RT_PANEL_BYTES, 1);
  return *panels ? RT_OK : RT_ERROR_NO_MEMORY;
}

#endif

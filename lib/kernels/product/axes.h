/* A product's loops as the axes of c[m, n] += a[m, k] b[k, n], repeated along a batch. The points
 * of an axis are numbered in the row-major order of its loops. */
#ifndef RT_PRODUCT_AXES_H
#define RT_PRODUCT_AXES_H

#include "kernels/product/product.h"

enum { RT_OF_A, RT_OF_B, RT_OF_C };

/* Strides are in bytes here. The innermost loop is the first, and there is at least one. */
typedef struct {
  int count;
  int64_t size;
  rt_product_loop loops[RT_MOST_PRODUCT_LOOPS];
} rt_axis;

typedef struct {
  rt_axis m, n, k, batch;
} rt_product_axes;

/* Successive points within the innermost loop. */
typedef struct {
  int64_t offset, count;
} rt_run;

/* `sizes` has those of the three elements. With `swapped`, a and b change places. */
RT_API void rt_find_axes(int loop_count, const rt_product_loop *loops, const int64_t *sizes,
                         bool swapped, rt_product_axes *axes);
RT_API int64_t rt_axis_offset(const rt_axis *axis, int operand, int64_t point);
/* Covers `count` points from `first` on, and gives the end of the runs. */
RT_API rt_run *rt_axis_runs(const rt_axis *axis, int operand, int64_t first, int64_t count,
                            rt_run *runs);
/* Whether the operand moves by one stride from each point to the next. */
RT_API bool rt_axis_is_even(const rt_axis *axis, int operand);

static inline __attribute__((unused)) int64_t rt_axis_step(const rt_axis *axis, int operand) {
  return axis->loops[0].strides[operand];
}

#endif

/* Loops are sorted by their strides, and those that step through memory as one are merged. */
#include "kernels/product/axes.h"

#include <stdlib.h>

#include "support/checked.h"

/* A shorter innermost loop of a sum costs more in starts than it gains in locality. */
enum { RT_SHORTEST_RUN = 8 };

static void rt_axis_insert(rt_axis *axis, int by, rt_product_loop loop) {
  int at = axis->count++;
  for (; at > 0 && llabs(axis->loops[at - 1].strides[by]) > llabs(loop.strides[by]); at--)
    axis->loops[at] = axis->loops[at - 1];
  axis->loops[at] = loop;
  axis->size *= loop.extent;
}

static bool rt_loop_continues(const rt_product_loop *inner, const rt_product_loop *outer,
                              int operand) {
  return outer->strides[operand] == inner->strides[operand] * inner->extent;
}

static void rt_axis_merge(rt_axis *axis) {
  rt_product_loop *last = axis->loops;
  if (axis->count == 0)
    *last = (rt_product_loop){.extent = 1};
  for (const rt_product_loop *next = last + 1; next < axis->loops + axis->count; next++)
    if (rt_loop_continues(last, next, RT_OF_A) && rt_loop_continues(last, next, RT_OF_B) &&
        rt_loop_continues(last, next, RT_OF_C))
      last->extent *= next->extent;
    else
      *++last = *next;
  axis->count = (int)(last - axis->loops) + 1;
}

static void rt_axis_lengthen_runs(rt_axis *axis) {
  for (int i = 1; i < axis->count && axis->loops[0].extent < RT_SHORTEST_RUN; i++)
    if (axis->loops[i].extent > axis->loops[0].extent) {
      rt_product_loop longer = axis->loops[i];
      axis->loops[i] = axis->loops[0];
      axis->loops[0] = longer;
    }
}

RT_API void rt_find_axes(int loop_count, const rt_product_loop *loops, const int64_t *sizes,
                         bool swapped, rt_product_axes *axes) {
  axes->m.count = axes->n.count = axes->k.count = axes->batch.count = 0;
  axes->m.size = axes->n.size = axes->k.size = axes->batch.size = 1;
  for (const rt_product_loop *given = loops; given < loops + loop_count; given++) {
    if (given->extent == 1)
      continue;
    rt_product_loop loop = {given->extent,
                            {given->strides[swapped] * sizes[swapped],
                             given->strides[!swapped] * sizes[!swapped],
                             given->strides[RT_OF_C] * sizes[RT_OF_C]}};
    if (!loop.strides[RT_OF_C])
      rt_axis_insert(&axes->k, RT_OF_A, loop);
    else if (!loop.strides[RT_OF_B])
      rt_axis_insert(&axes->m, RT_OF_A, loop);
    else
      rt_axis_insert(loop.strides[RT_OF_A] ? &axes->batch : &axes->n, RT_OF_C, loop);
  }
  rt_axis_merge(&axes->m);
  rt_axis_merge(&axes->n);
  rt_axis_merge(&axes->k);
  rt_axis_merge(&axes->batch);
  rt_axis_lengthen_runs(&axes->k);
}

RT_API int64_t rt_axis_offset(const rt_axis *axis, int operand, int64_t point) {
  const rt_product_loop *loop = axis->loops;
  int64_t offset = 0;
  for (; point >= loop->extent; point /= loop->extent, loop++)
    offset += point % loop->extent * loop->strides[operand];
  return offset + point * loop->strides[operand];
}

RT_API rt_run *rt_axis_runs(const rt_axis *axis, int operand, int64_t first, int64_t count,
                            rt_run *runs) {
  int64_t line = axis->loops[0].extent, end = first + count;
  for (int64_t left = line - (first < line ? first : first % line); first < end; left = line) {
    *runs = (rt_run){rt_axis_offset(axis, operand, first), rd_min(left, end - first)};
    first += runs++->count;
  }
  return runs;
}

RT_API bool rt_axis_is_even(const rt_axis *axis, int operand) {
  for (int i = 1; i < axis->count; i++)
    if (!rt_loop_continues(&axis->loops[i - 1], &axis->loops[i], operand))
      return false;
  return true;
}

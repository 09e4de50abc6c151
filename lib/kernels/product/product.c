/* Chooses along which loops the vectors run, and repeats the product along its batch. */
#include "kernels/product/product.h"

#include <string.h>

#include "kernels/product/dots.h"
#include "kernels/product/patches.h"
#include "support/checked.h"

enum { RT_SCATTER_CYCLES = 2 };

/* What the choice of a way depends on. Index 0 is for m and a, and 1 for n and b. */
typedef struct {
  int64_t extents[2], terms;
  int64_t adjacent_terms[2]; /* How many lie side by side in the factor. */
  bool lines_adjacent[2];    /* Whether its lines do. */
  int result_side;           /* Whose loop c is contiguous in, or -1. */
} rt_product_outline;

static rt_product_outline rt_outline(int loop_count, const rt_product_loop *loops) {
  rt_product_outline outline = {.extents = {1, 1}, .terms = 1, .result_side = -1};
  for (const rt_product_loop *loop = loops; loop < loops + loop_count; loop++) {
    const int64_t *strides = loop->strides;
    if (loop->extent == 1)
      continue;
    if (!strides[RT_OF_C]) {
      outline.terms *= loop->extent;
      for (int side = 0; side < 2; side++)
        if (strides[side] == 1)
          outline.adjacent_terms[side] = loop->extent;
    } else if (!strides[RT_OF_A] || !strides[RT_OF_B]) {
      int side = strides[RT_OF_B] != 0;
      outline.extents[side] *= loop->extent;
      outline.lines_adjacent[side] |= strides[side] == 1;
      outline.result_side = strides[RT_OF_C] == 1 ? side : outline.result_side;
    }
  }
  return outline;
}

/* Cycles, roughly, when vectors run along that side's loops. */
static double rt_patch_cycles(const rt_multiplier *multiplier, const rt_product_outline *outline,
                              int side) {
  double rows = (double)outline->extents[!side], columns = (double)outline->extents[side];
  double lanes = (double)((outline->extents[side] + multiplier->lanes - 1) & -multiplier->lanes);
  double packing = outline->lines_adjacent[side] ? 0 : outline->adjacent_terms[side] >= 16 ? 4 : 16;
  return (double)outline->terms * (rows * lanes / 2 + packing * columns) +
         (outline->result_side == side ? 0
                                       : RT_SCATTER_CYCLES * multiplier->lanes * rows * columns);
}

static bool rt_suits_dots(const rt_multiplier *multiplier, const rt_product_outline *outline,
                          int long_side) {
  return multiplier->dot && outline->extents[!long_side] <= RT_MOST_DOT_COLUMNS &&
         outline->adjacent_terms[long_side] >= 2 * multiplier->lanes;
}

static void rt_clear_product(const rt_product_job *job) {
  const rt_product_axes *axes = &job->axes;
  for (int64_t i = 0; i < axes->m.size; i++)
    for (int64_t j = 0; j < axes->n.size; j++)
      memset(job->c + rt_axis_offset(&axes->m, RT_OF_C, i) + rt_axis_offset(&axes->n, RT_OF_C, j),
             0, (size_t)job->multiplier->word_size);
}

static void rt_multiply_once(const rt_product_job *job, bool by_dots) {
  const rt_multiplier *multiplier = job->multiplier;
  const rt_factor *a = &job->factors[RT_OF_A], *b = &job->factors[RT_OF_B];
  if (job->axes.k.size == 0) {
    if (!job->add)
      rt_clear_product(job);
  } else if (by_dots) {
    rt_multiply_by_dots(job);
  } else if (!multiplier->library || job->pause || a->read || b->read ||
             !multiplier->library(multiplier, &job->axes, a->data, b->data, job->c, job->add)) {
    rt_multiply_by_patches(job);
  }
}

RT_API void rt_multiply(const rt_multiplier *multiplier, void *panels, const rt_pause *pause,
                        const rt_factor *a, const rt_factor *b, void *c, bool add, int loop_count,
                        const rt_product_loop *loops) {
  _Alignas(64) char stacked[RT_LEAST_ROOM];
  rt_product_outline outline = rt_outline(loop_count, loops);
  int longer = outline.extents[1] > outline.extents[0];
  bool by_dots = rt_suits_dots(multiplier, &outline, longer);
  bool swapped =
      by_dots ? longer
              : rt_patch_cycles(multiplier, &outline, 0) < rt_patch_cycles(multiplier, &outline, 1);
  rt_product_job job;
  rt_product_axes *axes = &job.axes;
  const int64_t sizes[] = {a->element_size, b->element_size, multiplier->word_size};
  rt_find_axes(loop_count, loops, sizes, swapped, axes);
  if (axes->m.size == 0 || axes->n.size == 0)
    return;
  const rt_factor *first = swapped ? b : a, *second = swapped ? a : b;
  by_dots = by_dots && rt_axis_step(&axes->k, RT_OF_A) == first->element_size &&
            axes->n.size <= RT_MOST_DOT_COLUMNS;
  job.multiplier = multiplier;
  job.add = add;
  job.pause = pause;
  job.room = panels ? panels : stacked;
  job.room_bytes = panels ? RT_PANEL_BYTES : RT_LEAST_ROOM;
  job.factors[RT_OF_A] = *first;
  job.factors[RT_OF_B] = *second;
  for (int64_t i = 0; i < axes->batch.size; i++) {
    job.factors[RT_OF_A].data =
        (const char *)first->data + rt_axis_offset(&axes->batch, RT_OF_A, i);
    job.factors[RT_OF_B].data =
        (const char *)second->data + rt_axis_offset(&axes->batch, RT_OF_B, i);
    job.c = (char *)c + rt_axis_offset(&axes->batch, RT_OF_C, i);
    rt_multiply_once(&job, by_dots);
  }
}

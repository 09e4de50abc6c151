/* A kernel runs a band of rows at a time, while a step brings those that it reads or takes those
 * that it has made. Rows count along a tile's first dimension. Where steps do not overlap work,
 * there is one band. The engine keeps a failure for rt_wait_step. */
#ifndef RT_BANDS_H
#define RT_BANDS_H

#include "runtime/program/runtime.h"

typedef struct {
  int64_t first, count; /* The current band. */
  bool follows;         /* Whether there was one before it. */
  rt_context *context;
  int step;
  int64_t rows, row_bytes; /* Of the step's tile. */
  bool leaves;
  const void *from;
  void *to;
  int64_t size, left, next; /* Of a band, how many are to come, and where the next starts. */
} rt_bands;

/* For a step that has been started. */
RT_API rt_bands rt_arriving_bands(rt_context *context, int step, int64_t most, int64_t rows,
                                  int64_t row_bytes);
/* In place of rt_start_step. */
RT_API rt_bands rt_leaving_bands(rt_context *context, int step, int64_t most, int64_t rows,
                                 int64_t row_bytes, const void *from, void *to);
/* False once there are no more. The first is always there, even with no rows. */
RT_API bool rt_next_band(rt_bands *bands);

#endif

/* Sums of products over any loops: matrix products, batches of them, and convolutions. */
#ifndef RT_PRODUCT_H
#define RT_PRODUCT_H

#include <stdbool.h>
#include <stdint.h>

#include "runtime/base/pause.h"

enum { RT_MOST_PRODUCT_LOOPS = 16, RT_PANEL_BYTES = 512 << 10 };

/* How many elements each of a, b and c moves on in one trip. A loop that does not move c sums. */
typedef struct {
  int64_t extent, strides[3];
} rt_product_loop;

/* Cells in a grid. Steps are in bytes. */
typedef struct {
  const char *data;
  int64_t lines, line_step, cells, cell_step;
} rt_lines;

/* Converts cells, and stores each line's side by side, `pitch` bytes after the line before. */
typedef void rt_reader(const rt_lines *from, char *to, int64_t pitch);

/* `read` is NULL if the elements have the type that the multiplier is named for. */
typedef struct {
  const void *data;
  int64_t element_size;
  rt_reader *read;
} rt_factor;

/* The kernels for one type on this CPU. real.h, complex.h and integer.h give them. */
typedef struct rt_multiplier rt_multiplier;

/* c = a b, or c += a b. No two points of the loops that move c may reach one cell, and c may not
 * overlap a factor. `panels` is NULL or has RT_PANEL_BYTES of scratch space aligned to 64 bytes,
 * with which large products are faster. Sums are taken in any order, with fused operations. */
RT_API void rt_multiply(const rt_multiplier *multiplier, void *panels, const rt_pause *pause,
                        const rt_factor *a, const rt_factor *b, void *c, bool add, int loop_count,
                        const rt_product_loop *loops);

#endif

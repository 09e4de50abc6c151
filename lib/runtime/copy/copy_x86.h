/* Vector kernels for x86-64 processors with AVX2. Elsewhere there are none. */
#ifndef RT_COPY_X86_H
#define RT_COPY_X86_H

#include <stdbool.h>

#include "runtime/copy/copy_grid.h"

/* The first turns of a grid's two loops. */
typedef struct {
  int64_t outer, inner;
} rt_corner;

/* Gives the corner that it has copied. */
typedef rt_corner rt_corner_kernel(const rt_grid *grid, const char *from, char *to, unsigned hints);

/* Each gives NULL if portable code is as good. */
RT_API rt_corner_kernel *rt_x86_kernel(const rt_grid *grid, unsigned hints);
/* For a grid that reads along its outer loop and writes along its inner one. */
RT_API rt_corner_kernel *rt_x86_transposer(const rt_grid *grid);
/* False, with nothing done, if portable code is as good. */
RT_API bool rt_x86_copy_list(const rt_run_list *list, const char *from, char *to, unsigned hints);

#endif

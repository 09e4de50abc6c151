/* The arithmetic of pending reductions, element by element. */
#ifndef RT_COMBINE_H
#define RT_COMBINE_H

#include "redist/element.h"
#include "redist/layout.h"
#include "runtime/base/api.h"

typedef struct rt_combiner rt_combiner;
typedef void rt_combine_kernel(const rt_combiner *combiner, void *into, const void *term,
                               int64_t count);
/* into[picks[i]] = into[picks[i]] op term[i], by rising i. */
typedef void rt_scatter_kernel(void *into, const int32_t *picks, const void *term, int64_t count);

struct rt_combiner {
  rt_combine_kernel *kernel;
  rt_scatter_kernel *scatter; /* NULL but for sums of machine numbers. */
  redist_reduction reduction;
  const redist_element *scalar; /* The element, or its component. */
  bool is_complex;
};

/* False if the reduction has no meaning for the element. */
RT_API bool rt_combiner_init(rt_combiner *combiner, const redist_element *element,
                             redist_reduction reduction);
/* into[i] = into[i] op term[i], for `count` elements. */
RT_API void rt_combine(const rt_combiner *combiner, void *into, const void *term, int64_t count);
/* Gives every NaN among f32 or f64 scalars the same bits. */
RT_API void rt_unify_nans(const rt_combiner *combiner, void *cells, int64_t count);

#endif

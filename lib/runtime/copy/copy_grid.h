/* The two innermost loops of a copy, and the kernels that run them. */
#ifndef RT_COPY_GRID_H
#define RT_COPY_GRID_H

#include <stdint.h>

#include "runtime/base/api.h"

/* What a kernel may do. */
enum {
  /* Store past the cache, where the result is too large to stay in it. */
  RT_COPY_STREAM = 1,
  /* Use only the kernels that every processor has. */
  RT_COPY_PORTABLE = 2
};

typedef struct {
  int64_t count;
  int64_t from, to; /* Bytes from one visit to the next. */
} rt_loop;

typedef struct {
  rt_loop outer, inner;
  int64_t run; /* In bytes. */
} rt_grid;

/* A shorter run has too few whole cache lines to gain from streaming. */
enum { RT_LEAST_STREAMED_RUN = 192 };
/* Fewer turns than this make a poor inner loop for short runs. */
enum { RT_FEW_TURNS = 8, RT_SHORT_RUN = 32 };
/* Short runs that are this far apart leave most cache lines alone. */
enum { RT_LEAST_SPARSE_STEP = 256 };

RT_API void rt_grid_copy(const rt_grid *grid, const char *from, char *to, unsigned hints);

/* Runs of any lengths. Run i has before[i + 1] - before[i] cells, and starts at from[i] and to[i].
 */
typedef struct {
  int64_t count, cell_bytes;
  const int64_t *from, *to, *before;
} rt_run_list;

RT_API void rt_list_copy(const rt_run_list *list, const char *from, char *to, unsigned hints);

/* Runs of one length, at listed indices times `step`. A NULL list counts up from 0. */
typedef struct {
  int64_t count, run, step[2];
  const int32_t *picks[2];
} rt_picked_runs;

RT_API void rt_picked_copy(const rt_picked_runs *runs, const char *from, char *to);

/* Orders the streamed stores so far before all later stores. */
RT_API void rt_grid_fence(void);

#define RT_KERNEL static inline __attribute__((always_inline, unused))

/* The address need not be valid, so it is never formed in C. */
RT_KERNEL void rt_prefetch(const char *base, int64_t offset) {
#ifdef __x86_64__
  __asm__("prefetcht0 (%0,%1)" : : "r"(base), "r"(offset));
#else
  __builtin_prefetch((const char *)((uintptr_t)base + (uintptr_t)offset));
#endif
}

#endif

/* Copies any range of a nest. */
#ifndef RT_COPY_WALK_H
#define RT_COPY_WALK_H

#include "runtime/copy/nest.h"

/* The memory on the nest's two sides. */
typedef struct {
  const char *from;
  char *to;
  unsigned hints;
  bool backwards; /* Whether `from` is on the nest's second side. */
} rt_walk;

/* Bytes [first, first + bytes) of those that the nest visits; at least one. */
RT_API void rt_walk_range(const rt_walk *walk, const rt_nest *nest, rt_origin origin, int64_t first,
                          int64_t bytes);

#endif

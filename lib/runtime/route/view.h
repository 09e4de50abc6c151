/* Tiles that hold other indices than their layouts say. */
#ifndef RT_VIEW_H
#define RT_VIEW_H

#include "redist/layout.h"
#include "runtime/copy/region.h"

/* The layouts then only tell which block a rank has. It is the first member of its own state. */
typedef struct rt_view {
  /* As redist_block_extent. */
  int64_t (*extent)(const struct rt_view *view, rt_side side, int dim, int64_t block);
  /* As redist_block_next_run. Runs of RT_FROM ascend; those of RT_TO may start again. */
  bool (*next_run)(const struct rt_view *view, rt_side side, int dim, int64_t block,
                   int64_t *cursor, redist_run *run);
} rt_view;

#endif

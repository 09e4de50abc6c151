/* The lines of some tiles, a batch at a time, as sets in which they lie one after another. */
#ifndef RT_SORTED_LINES_H
#define RT_SORTED_LINES_H

#include "kernels/sort/order.h"
#include "runtime/program/tile.h"
#include "runtime/routed/room.h"

/* The constants of a sort. If RT_SORT_NEEDED is positive, only so many cells of a line get values.
 * The column of each key follows. The functions make the keys, or the only one is an rt_before. */
enum { RT_SORT_DIM, RT_SORT_NEEDED, RT_SORT_KEY_COUNT, RT_SORT_KEY_COLUMNS };

typedef struct {
  rt_context *context;
  const rt_tile *tile;
  int dim;
  rt_sort_room room;
  rt_sorter sorter;
  int64_t length, stride, count; /* Of a line in this rank's tile, and how many it has. */
  int64_t needed;
  void **sets[RT_SETS]; /* In the common slot. */
  void **direct[2];     /* In the tiles themselves, if their lines are dense. */
} rt_sorted_lines;

/* As an rt_prepare. */
RT_API int rt_lines_create(rt_context *context, const rt_tile *tiles,
                           const rt_routine_settings *settings, rt_sorted_lines *lines);
/* First in each run, since the common slot moves during set-up, and strips differ in length. */
RT_API void rt_lines_begin(rt_sorted_lines *lines);
/* The batch from line `first` on. Its `to` is to be sorted before rt_lines_store. */
RT_API rt_sets rt_lines_load(const rt_sorted_lines *lines, void *const *operands,
                             void *const *results, int64_t first, int64_t count);
RT_API void rt_lines_store(const rt_sorted_lines *lines, void *const *results, int64_t first,
                           int64_t count);
/* By keys if there are any. */
RT_API void rt_sort_sets(const rt_sorter *sorter, rt_sets sets, int64_t first, int64_t count);

#endif

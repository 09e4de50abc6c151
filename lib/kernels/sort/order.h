/* What is sorted, and by what. A set is a dense array, or column, for each of the sorted tiles. */
#ifndef RT_ORDER_H
#define RT_ORDER_H

#include <stdint.h>

#include "runtime/program/routine.h"

/* Whether cell `a` of one set goes before cell `b` of another. */
typedef int rt_before(void *const *left, int64_t a, void *const *right, int64_t b);
/* Makes a uint64_t of each cell of one column. The first key in which two cells differ decides. */
typedef struct {
  int64_t column;
  rt_cellwise *make;
} rt_key;

typedef struct {
  int64_t column_count;
  const int64_t *sizes; /* Of each column's element. */
  int64_t key_count;    /* With none, `before` decides. */
  const rt_key *keys;
  rt_before *before;
} rt_order;

typedef struct {
  rt_order order;
  int64_t cached; /* The most cells that are ordered through a list of their numbers. */
  uint64_t *work; /* Has so many words for each key, and twice so many more. */
} rt_sorter;

/* Where the cells are, where they are to end up, and a set to work in, which differs from `to`.
 * `from` may be either of the others, and otherwise stays as it is. */
typedef struct {
  void *const *from, *const *to, *const *spare;
} rt_sets;

/* Key number `word` of some cells. */
RT_API void rt_make_keys(const rt_order *order, void *const *set, int64_t first, int64_t count,
                         int64_t word, uint64_t *keys);
RT_API void rt_copy_set(const rt_order *order, void *const *to, int64_t to_first, void *const *from,
                        int64_t from_first, int64_t count);
/* Cell to_first + i gets cell from_first + list[i]. */
RT_API void rt_pick_set(const rt_order *order, void *const *to, int64_t to_first, void *const *from,
                        int64_t from_first, const int64_t *list, int64_t count);
/* Puts `count` cells from `first` on in the listed order. */
RT_API void rt_arrange_sets(const rt_order *order, rt_sets sets, int64_t first, const int64_t *list,
                            int64_t count);

#endif

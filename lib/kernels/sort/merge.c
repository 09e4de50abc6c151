/* A merge lists the cells that come next, and then each column follows the list. */
#include "kernels/sort/merge.h"

#include "runtime/routed/cells.h"
#include "support/checked.h"

/* What is left of two runs. */
typedef struct {
  int64_t left, left_end, right, right_end;
} rt_run_pair;

/* These two list cells until a piece of either run is used up, and give how many. */
static int64_t rt_list_by_keys(const rt_order *order, void *const *set, rt_run_pair *pair,
                               int64_t *list) {
  uint64_t lefts[RT_PIECE], rights[RT_PIECE];
  int64_t left = pair->left, left_count = rd_min(RT_PIECE, pair->left_end - left);
  int64_t right = pair->right, right_count = rd_min(RT_PIECE, pair->right_end - right);
  rt_make_keys(order, set, left, left_count, 0, lefts);
  rt_make_keys(order, set, right, right_count, 0, rights);
  int64_t l = 0, r = 0;
  while (l < left_count && r < right_count) {
    int64_t takes_right = rights[r] < lefts[l];
    list[l + r] = left + l + (-takes_right & (right + r - left - l));
    r += takes_right;
    l += 1 - takes_right;
  }
  pair->left += l;
  pair->right += r;
  return l + r;
}

static int64_t rt_list_by_comparing(const rt_order *order, void *const *set, rt_run_pair *pair,
                                    int64_t *list) {
  int64_t count = 0;
  while (count < RT_PIECE && pair->left < pair->left_end && pair->right < pair->right_end) {
    bool takes_right = order->before(set, pair->right, set, pair->left);
    list[count++] = takes_right ? pair->right : pair->left;
    pair->right += takes_right;
    pair->left += !takes_right;
  }
  return count;
}

static void rt_merge_pair(const rt_order *order, void *const *to, void *const *from, int64_t first,
                          int64_t middle, int64_t end) {
  rt_run_pair pair = {first, middle, middle, end};
  int64_t list[2 * RT_PIECE];
  while (pair.left < middle && pair.right < end) {
    int64_t count = order->key_count > 0 ? rt_list_by_keys(order, from, &pair, list)
                                         : rt_list_by_comparing(order, from, &pair, list);
    rt_pick_set(order, to, first, from, 0, list, count);
    first += count;
  }
  rt_copy_set(order, to, first, from, pair.left, middle - pair.left);
  rt_copy_set(order, to, pair.right, from, pair.right, end - pair.right);
}

static void rt_merge_lists(const rt_order *order, void *const *set, const int64_t *from,
                           int64_t *to, int64_t middle, int64_t end) {
  int64_t left = 0, right = middle;
  while (left < middle && right < end) {
    bool takes_right = order->before(set, from[right], set, from[left]);
    *to++ = from[takes_right ? right : left];
    right += takes_right;
    left += !takes_right;
  }
  while (left < middle)
    *to++ = from[left++];
  while (right < end)
    *to++ = from[right++];
}

static void rt_merge_in_cache(const rt_sorter *sorter, rt_sets sets, int64_t first, int64_t count) {
  int64_t *list = (int64_t *)sorter->work, *other = list + sorter->cached;
  for (int64_t i = 0; i < count; i++)
    list[i] = first + i;
  for (int64_t width = 1; width < count; width *= 2) {
    for (int64_t at = 0; at < count; at += 2 * width)
      rt_merge_lists(&sorter->order, sets.from, list + at, other + at, rd_min(width, count - at),
                     rd_min(2 * width, count - at));
    int64_t *merged = other;
    other = list;
    list = merged;
  }
  for (int64_t i = 0; i < count; i++)
    list[i] -= first;
  rt_arrange_sets(&sorter->order, sets, first, list, count);
}

RT_API void rt_merge_sort(const rt_sorter *sorter, rt_sets sets, int64_t first, int64_t count) {
  if (count <= sorter->cached) {
    rt_merge_in_cache(sorter, sets, first, count);
    return;
  }
  rt_sets halves = {sets.from, sets.spare, sets.to};
  rt_merge_sort(sorter, halves, first, count / 2);
  rt_merge_sort(sorter, halves, first + count / 2, count - count / 2);
  rt_merge_pair(&sorter->order, sets.to, sets.spare, first, first + count / 2, first + count);
}

RT_API void rt_merge_runs(const rt_sorter *sorter, rt_sets sets, const int64_t *bounds,
                          int64_t run_count) {
  if (run_count <= 1) {
    rt_copy_set(&sorter->order, sets.to, *bounds, sets.from, *bounds, bounds[run_count] - *bounds);
    return;
  }
  rt_sets halves = {sets.from, sets.spare, sets.to};
  int64_t half = run_count / 2;
  rt_merge_runs(sorter, halves, bounds, half);
  rt_merge_runs(sorter, halves, bounds + half, run_count - half);
  rt_merge_pair(&sorter->order, sets.to, sets.spare, *bounds, bounds[half], bounds[run_count]);
}

/* If few cells are needed, candidates are collected. Whenever there are twice as many, the worse
 * half goes, and the last that stays turns away most of the cells to come. */
#include "kernels/sort/local.h"

#include "runtime/routed/cells.h"

typedef struct {
  const rt_sorted_lines *lines;
  rt_sets sets; /* The candidates are in `from`. */
  int64_t count;
  bool has_last;
  uint64_t last_key;
} rt_selection;

static void rt_keep_best(rt_selection *selection) {
  const rt_sorted_lines *lines = selection->lines;
  const rt_order *order = &lines->sorter.order;
  rt_sort_sets(&lines->sorter, selection->sets, 0, selection->count);
  selection->sets = (rt_sets){selection->sets.to, selection->sets.from, selection->sets.to};
  selection->count = lines->needed;
  selection->has_last = true;
  if (order->key_count > 0)
    rt_make_keys(order, selection->sets.from, lines->needed - 1, 1, 0, &selection->last_key);
}

/* Lists up to `room` of a piece's cells, from *at on, that may be among the best. */
static int64_t rt_list_candidates(const rt_selection *selection, void *const *line, int64_t first,
                                  const uint64_t *keys, int64_t *at, int64_t end, int64_t room,
                                  int64_t *list) {
  const rt_order *order = &selection->lines->sorter.order;
  int64_t count = 0, i = *at, last = selection->lines->needed - 1;
  bool ties_count = order->key_count > 1;
  for (uint64_t bound = selection->last_key; i < end && count < room; i++) {
    if (!selection->has_last ||
        (order->key_count > 0 ? keys[i] < bound || (ties_count && keys[i] == bound)
                              : order->before(line, first + i, selection->sets.from, last)))
      list[count++] = i;
  }
  *at = i;
  return count;
}

static void rt_select_best(const rt_sorted_lines *lines, void *const *from, void *const *to) {
  const rt_order *order = &lines->sorter.order;
  void **spare = lines->sets[RT_SPARE_SET];
  rt_selection selection = {.lines = lines, .sets = {spare, lines->sets[RT_BEST_SET], spare}};
  int64_t most = lines->room.sets[RT_BEST_SET].cells, list[RT_PIECE];
  uint64_t keys[RT_PIECE];
  for (int64_t first = 0; first < lines->length; first += RT_PIECE) {
    int64_t end = rd_min(RT_PIECE, lines->length - first);
    if (order->key_count > 0)
      rt_make_keys(order, from, first, end, 0, keys);
    for (int64_t at = 0; at < end;) {
      int64_t count =
          rt_list_candidates(&selection, from, first, keys, &at, end, most - selection.count, list);
      rt_pick_set(order, selection.sets.from, selection.count, from, first, list, count);
      selection.count += count;
      if (selection.count == most)
        rt_keep_best(&selection);
    }
  }
  rt_keep_best(&selection);
  rt_copy_set(order, to, 0, selection.sets.from, 0, lines->needed);
}

/* Moves a set on by so many cells. */
static void rt_shift_set(const rt_order *order, void **set, int64_t cells) {
  for (int64_t c = 0; c < order->column_count; c++)
    set[c] = (char *)set[c] + cells * order->sizes[c];
}

RT_API int rt_prepare_sort(rt_context *context, const rt_tile *tiles,
                           const rt_routine_settings *settings, void **state) {
  *state = rt_allocate(context, 1, sizeof(rt_sorted_lines));
  return *state ? rt_lines_create(context, tiles, settings, *state) : RT_ERROR_NO_MEMORY;
}

RT_API int rt_perform_sort(void *state, void *const *arrays) {
  rt_sorted_lines *lines = state;
  const rt_order *order = &lines->sorter.order;
  void *const *operands = arrays, *const *results = arrays + order->column_count;
  rt_lines_begin(lines);
  for (int64_t first = 0; lines->length > 0 && first < lines->count; first += lines->room.lines) {
    int64_t count = rd_min(lines->room.lines, lines->count - first);
    rt_sets sets = rt_lines_load(lines, operands, results, first, count);
    /* The spare set has room for one line, so each line in turn is made the first of its batch. */
    for (int64_t line = 0; line < count; line++) {
      if (lines->room.selects)
        rt_select_best(lines, sets.from, sets.to);
      else
        rt_sort_sets(&lines->sorter, sets, 0, lines->length);
      if (lines->room.is_strided)
        rt_shift_set(order, lines->sets[RT_DENSE_SET],
                     (line + 1 < count ? 1 : 1 - count) * lines->length);
    }
    rt_lines_store(lines, results, first, count);
  }
  return RT_OK;
}

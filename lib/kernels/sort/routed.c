/* A sample sort whose cuts are exact: each rank sorts its cells, sends each of them once, to its
 * final rank, and merges what it gets. No distribution of keys can make that more than its block.
 */
#include "kernels/sort/routed.h"

#include "kernels/sort/local.h"
#include "kernels/sort/merge.h"

/* Merging more runs takes longer than sorting them by their keys again. */
enum { RT_MOST_MERGED_RUNS = 4 };

typedef struct {
  rt_sorted_lines lines;
  rt_cutter cutter;
} rt_split_lines;

RT_API int rt_prepare_routed_sort(rt_context *context, const rt_tile *tiles,
                                  const rt_routine_settings *settings, void **state) {
  rt_split_lines *split = *state = rt_allocate(context, 1, sizeof *split);
  if (!split)
    return RT_ERROR_NO_MEMORY;
  RT_TRY(rt_lines_create(context, tiles, settings, &split->lines));
  return rt_cutter_open(context, (int)settings->step, tiles[*settings->layouts].layout,
                        (int)settings->constants[RT_SORT_DIM], &split->cutter);
}

typedef struct {
  const rt_cutter *cutter;
  const rt_sorted_lines *lines;
  int64_t line_count;
  int64_t *counts[2];
} rt_line_batch;

/* Between the order of lines, each with its pieces by member, and that of members, each with its
 * pieces by line. A piece of `line_set` at home leaves it, and one that is away enters it. */
static void rt_regroup_pieces(const rt_line_batch *batch, int end, void *const *line_set,
                              void *const *member_set) {
  const rt_cutter *cutter = batch->cutter;
  const rt_order *order = &batch->lines->sorter.order;
  for (int member = 0; member < cutter->post.size; member++)
    cutter->cursors[member] = cutter->parcels[end][member].first;
  for (int64_t line = 0, at = 0; line < batch->line_count; line++)
    for (int member = 0; member < cutter->post.size; member++) {
      int64_t count = batch->counts[end][member * batch->line_count + line];
      if (end == RT_HOME)
        rt_copy_set(order, member_set, cutter->cursors[member], line_set, at, count);
      else
        rt_copy_set(order, line_set, at, member_set, cutter->cursors[member], count);
      cutter->cursors[member] += count;
      at += count;
    }
}

/* From sets.to to sets.spare, where each line is then a run from each member. */
static int rt_send_pieces(const rt_line_batch *batch, rt_sets sets) {
  const rt_cutter *cutter = batch->cutter;
  const rt_order *order = &batch->lines->sorter.order;
  for (int end = RT_HOME; end <= RT_AWAY; end++) {
    const int64_t *count = batch->counts[end];
    for (int64_t member = 0, total = 0; member < cutter->post.size; member++) {
      int64_t first = total;
      for (int64_t line = 0; line < batch->line_count; line++)
        total += *count++;
      cutter->parcels[end][member] = (rt_parcel){first, total - first};
    }
  }
  if (batch->line_count == 1)
    return rt_swap_set(cutter, order, sets.to, sets.spare);
  rt_regroup_pieces(batch, RT_HOME, sets.to, sets.spare);
  RT_TRY(rt_swap_set(cutter, order, sets.spare, sets.to));
  rt_regroup_pieces(batch, RT_AWAY, sets.spare, sets.to);
  return RT_OK;
}

static void rt_merge_line(const rt_line_batch *batch, rt_sets sets, int64_t line) {
  const rt_sorter *sorter = &batch->lines->sorter;
  int64_t *bounds = batch->cutter->cursors, run_count = 0, keys = sorter->order.key_count;
  bounds[0] = line * batch->lines->length;
  for (int member = 0; member < batch->cutter->post.size; member++) {
    int64_t count = batch->counts[RT_AWAY][member * batch->line_count + line];
    bounds[run_count + 1] = bounds[run_count] + count;
    run_count += count > 0;
  }
  sets.from = sets.spare;
  if (keys == 0 || run_count <= (keys == 1 ? RT_MOST_MERGED_RUNS : 1))
    rt_merge_runs(sorter, sets, bounds, run_count);
  else
    rt_sort_sets(sorter, sets, bounds[0], batch->lines->length);
}

RT_API int rt_perform_routed_sort(void *state, void *const *arrays) {
  rt_split_lines *split = state;
  rt_sorted_lines *lines = &split->lines;
  if (split->cutter.post.size <= 1)
    return rt_perform_sort(lines, arrays);
  void *const *operands = arrays, *const *results = arrays + lines->sorter.order.column_count;
  rt_lines_begin(lines);
  char *common = rt_common_slot(lines->context);
  for (int64_t first = 0; first < lines->count; first += lines->room.lines) {
    rt_line_batch batch = {&split->cutter,
                           lines,
                           rd_min(lines->room.lines, lines->count - first),
                           {(int64_t *)(common + lines->room.counts[RT_HOME]),
                            (int64_t *)(common + lines->room.counts[RT_AWAY])}};
    rt_sets sets = rt_lines_load(lines, operands, results, first, batch.line_count);
    for (int64_t line = 0; line < batch.line_count; line++)
      rt_sort_sets(&lines->sorter, sets, line * lines->length, lines->length);
    RT_TRY(rt_find_cuts(batch.cutter, lines, sets.to, batch.line_count, batch.counts));
    RT_TRY(rt_send_pieces(&batch, sets));
    for (int64_t line = 0; line < batch.line_count; line++)
      rt_merge_line(&batch, sets, line);
    rt_lines_store(lines, results, first, batch.line_count);
  }
  return RT_OK;
}

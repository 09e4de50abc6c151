/* Each member finds the cuts for the start of its own block. It knows a window of every member's
 * cells in which that member's cut lies, and is shown evenly spaced samples of each. Their order
 * bounds how many cells precede each sample, which narrows the windows to at most 3 / samples of
 * their total. Once all their cells are samples, they close.
 *
 * Both ends know their window, so a pair whose window has closed exchanges nothing more. */
#include "kernels/sort/cuts.h"

typedef struct {
  int64_t low, high;
} rt_cut_window;

/* One batch. Windows are listed by member and then by line: at home, those in this rank's own
 * cells, and away, those for the start of its block. */
typedef struct {
  const rt_cutter *cutter;
  const rt_sorted_lines *lines;
  int64_t line_count;
  rt_cut_window *windows[2];
} rt_cutting;

RT_API int rt_cutter_open(rt_context *context, int step, const redist_layout *layout, int dim,
                          rt_cutter *cutter) {
  RT_TRY(rt_post_open(context, step, &cutter->post));
  int64_t size = cutter->post.size + (int64_t)1;
  rt_parcel *parcels = rt_allocate(context, 2 * size, sizeof *parcels);
  int64_t *numbers = rt_allocate(context, 3 * size, sizeof *numbers);
  if (!parcels || !numbers)
    return RT_ERROR_NO_MEMORY;
  cutter->parcels[RT_HOME] = parcels;
  cutter->parcels[RT_AWAY] = parcels + size;
  cutter->cursors = numbers;
  cutter->seen = numbers + size;
  cutter->sure = numbers + 2 * size;
  return rt_owners_open(context, layout, dim, &cutter->owners);
}

RT_API int rt_swap_set(const rt_cutter *cutter, const rt_order *order, void *const *from,
                       void *const *to) {
  for (int64_t c = 0; c < order->column_count; c++)
    RT_TRY(rt_post_swap(&cutter->post, cutter->parcels[RT_HOME], cutter->parcels[RT_AWAY],
                        order->sizes[c], from[c], to[c]));
  return RT_OK;
}

static rt_cut_window rt_first_window(const rt_owners *owners, int64_t holder, int64_t seeker) {
  int64_t length = owners->starts[holder + 1] - owners->starts[holder];
  int64_t start = owners->starts[seeker];
  return (rt_cut_window){start == owners->starts[owners->count] ? length : 0,
                         start == 0 ? 0 : length};
}

/* A sample is the last of so many cells. */
static int64_t rt_sample_step(const rt_cutting *cutting, rt_cut_window window) {
  return rd_max(1, rd_ceil_divide(window.high - window.low, cutting->lines->room.samples));
}

static int64_t rt_sample_count(const rt_cutting *cutting, rt_cut_window window) {
  return rd_ceil_divide(window.high - window.low, rt_sample_step(cutting, window));
}

/* Sets the parcels of this round's samples. Gives whether there are any. */
static bool rt_count_samples(const rt_cutting *cutting) {
  bool any = false;
  for (int end = RT_HOME; end <= RT_AWAY; end++) {
    const rt_cut_window *window = cutting->windows[end];
    int64_t total = 0;
    for (int member = 0; member < cutting->cutter->post.size; member++) {
      int64_t first = total;
      for (int64_t line = 0; line < cutting->line_count; line++)
        total += rt_sample_count(cutting, *window++);
      cutting->cutter->parcels[end][member] = (rt_parcel){first, total - first};
    }
    any |= total > 0;
  }
  return any;
}

static void rt_take_samples(const rt_cutting *cutting, void *const *sorted) {
  const rt_sorted_lines *lines = cutting->lines;
  int64_t list[RT_MOST_SAMPLES], taken = 0;
  for (int64_t w = 0; w < cutting->cutter->post.size * cutting->line_count; w++) {
    rt_cut_window window = cutting->windows[RT_HOME][w];
    int64_t step = rt_sample_step(cutting, window), count = rt_sample_count(cutting, window);
    for (int64_t i = 0; i < count; i++)
      list[i] = rd_min(window.low + (i + 1) * step, window.high) - 1;
    rt_pick_set(&lines->sorter.order, lines->sets[RT_SHOWN_SET], taken, sorted,
                w % cutting->line_count * lines->length, list, count);
    taken += count;
  }
}

/* Sorts the next line's samples. Gives the member that each is from, and how many there are. */
static const int32_t *rt_rank_samples(const rt_cutting *cutting, int64_t line, int64_t *total) {
  const rt_sorted_lines *lines = cutting->lines;
  rt_sorter tagged = lines->sorter;
  int64_t tag = tagged.order.column_count++;
  void **joined = lines->sets[RT_SHOWN_SET], **ranked = lines->sets[RT_RANKED_SET];
  *total = 0;
  for (int member = 0; member < cutting->cutter->post.size; member++) {
    int64_t *cursor = &cutting->cutter->cursors[member];
    int64_t count =
        rt_sample_count(cutting, cutting->windows[RT_AWAY][member * cutting->line_count + line]);
    rt_copy_set(&lines->sorter.order, joined, *total, lines->sets[RT_SEEN_SET], *cursor, count);
    for (*cursor += count; count > 0; count--)
      ((int32_t *)joined[tag])[(*total)++] = member;
  }
  rt_sort_sets(&tagged, (rt_sets){joined, ranked, joined}, 0, *total);
  return ranked[tag];
}

/* The cells that a member's next sample stands for. */
static int64_t rt_next_weight(const rt_cutting *cutting, rt_cut_window window, int64_t seen) {
  return rd_min(rt_sample_step(cutting, window), window.high - window.low - seen);
}

/* Up to a sample come at least the cells that it and those before it stand for, and at most
 * `doubt` more. Only each sample's member is read, so the counts add up whatever the comparator
 * says. */
static void rt_narrow_windows(const rt_cutting *cutting, int64_t line) {
  const rt_cutter *cutter = cutting->cutter;
  rt_cut_window *windows = cutting->windows[RT_AWAY] + line;
  int64_t pitch = cutting->line_count, wanted = cutter->owners.starts[cutter->post.own];
  int64_t sample_count, doubt = 0;
  const int32_t *members = rt_rank_samples(cutting, line, &sample_count);
  for (int member = 0; member < cutter->post.size; member++) {
    wanted -= windows[member * pitch].low;
    doubt += rt_sample_step(cutting, windows[member * pitch]) - 1;
    cutter->seen[member] = cutter->sure[member] = 0;
  }
  for (int64_t i = 0; i < sample_count; i++) {
    int64_t *seen = &cutter->seen[members[i]];
    int64_t weight = rt_next_weight(cutting, windows[members[i] * pitch], *seen);
    if (weight > wanted)
      break;
    wanted -= weight;
    *seen += weight;
    if (doubt <= wanted)
      cutter->sure[members[i]] = *seen;
  }
  for (int member = 0; member < cutter->post.size; member++) {
    rt_cut_window *window = &windows[member * pitch];
    int64_t seen = cutter->seen[member];
    window->high = window->low + seen + rd_max(0, rt_next_weight(cutting, *window, seen) - 1);
    window->low += cutter->sure[member];
  }
}

static int rt_narrow_all_windows(const rt_cutting *cutting, void *const *sorted) {
  const rt_cutter *cutter = cutting->cutter;
  const rt_sorted_lines *lines = cutting->lines;
  rt_take_samples(cutting, sorted);
  RT_TRY(rt_swap_set(cutter, &lines->sorter.order, lines->sets[RT_SHOWN_SET],
                     lines->sets[RT_SEEN_SET]));
  for (int member = 0; member < cutter->post.size; member++)
    cutter->cursors[member] = cutter->parcels[RT_AWAY][member].first;
  for (int64_t line = 0; line < cutting->line_count; line++)
    rt_narrow_windows(cutting, line);
  for (int end = RT_HOME; end <= RT_AWAY; end++)
    for (int member = 0; member < cutter->post.size; member++)
      cutter->parcels[end][member] = (rt_parcel){member, cutter->parcels[end][member].count > 0};
  return rt_post_swap(&cutter->post, cutter->parcels[RT_AWAY], cutter->parcels[RT_HOME],
                      cutting->line_count * (int64_t)sizeof(rt_cut_window),
                      cutting->windows[RT_AWAY], cutting->windows[RT_HOME]);
}

/* A comparator that is no order can make a member's cuts cross. It then sends every member -1, and
 * all keep their own cells of that line. */
static int rt_share_counts(const rt_cutting *cutting, int64_t *const counts[2]) {
  const rt_post *post = &cutting->cutter->post;
  const rt_cut_window *cuts = cutting->windows[RT_HOME];
  int64_t pitch = cutting->line_count, end = post->size * pitch, length = cutting->lines->length;
  for (int64_t line = 0; line < pitch; line++) {
    bool crosses = false;
    for (int64_t w = line; w < end; w += pitch) {
      counts[RT_HOME][w] = (w + pitch < end ? cuts[w + pitch].low : length) - cuts[w].low;
      crosses |= counts[RT_HOME][w] < 0;
    }
    for (int64_t w = line; crosses && w < end; w += pitch)
      counts[RT_HOME][w] = -1;
  }
  RT_TRY(rt_post_swap(post, post->even, post->even, pitch * (int64_t)sizeof(int64_t),
                      counts[RT_HOME], counts[RT_AWAY]));
  for (int64_t line = 0; line < pitch; line++) {
    bool crosses = false;
    for (int64_t w = line; w < end; w += pitch)
      crosses |= counts[RT_AWAY][w] < 0;
    for (int64_t w = line; crosses && w < end; w += pitch)
      counts[RT_HOME][w] = counts[RT_AWAY][w] = w / pitch == post->own ? length : 0;
  }
  return RT_OK;
}

RT_API int rt_find_cuts(const rt_cutter *cutter, const rt_sorted_lines *lines, void *const *sorted,
                        int64_t line_count, int64_t *const counts[2]) {
  char *common = rt_common_slot(lines->context);
  rt_cutting cutting = {cutter,
                        lines,
                        line_count,
                        {(rt_cut_window *)(common + lines->room.windows[RT_HOME]),
                         (rt_cut_window *)(common + lines->room.windows[RT_AWAY])}};
  int own = cutter->post.own;
  for (int64_t w = 0; w < cutter->post.size * line_count; w++) {
    cutting.windows[RT_HOME][w] = rt_first_window(&cutter->owners, own, w / line_count);
    cutting.windows[RT_AWAY][w] = rt_first_window(&cutter->owners, w / line_count, own);
  }
  while (rt_count_samples(&cutting))
    RT_TRY(rt_narrow_all_windows(&cutting, sorted));
  return rt_share_counts(&cutting, counts);
}

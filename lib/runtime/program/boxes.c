/* The interior goes in pieces along the first loop, since MPI moves cells only within its calls.
 * The boxes never depend on what has arrived, as a product's last bits may depend on them. */
#include "runtime/program/boxes.h"

#include <string.h>

#include "runtime/program/context.h"
#include "support/checked.h"

enum { RT_INTERIOR_PIECES = 16 };

RT_API int rt_start_halo(rt_context *context, int step, const void *from, void *to) {
  const rt_task *task = context->steps[step].task;
  if (!task->in_bands)
    return rt_run_step(context, step, from, to);
  if (task->kept_bytes > 0) {
    if (from != to)
      memcpy(to, from, (size_t)task->kept_bytes);
    from = to;
  }
  RT_TRY(rt_start_step(context, step, from, to));
  for (int i = 0; i < task->own.count; i++)
    rt_copy_cells(task->own.items[i]->copy, from, to, 0, task->own.items[i]->region.cells);
  return RT_OK;
}

/* If not, each step has finished where it started. */
static bool rt_halos_travel(const rt_boxes *boxes) {
  return boxes->context->pause.call != NULL;
}

/* Narrows `gap`, the cells around the middle of the dimension, to those that the link leaves out.
 * False if it has the middle one. */
static bool rt_narrow_gap(const rt_link *link, const rt_reach *reach, int64_t gap[2]) {
  const rt_span *span = &link->region.spans[reach->dim];
  int64_t middle = reach->extent / 2, low = gap[0], high = gap[1];
  for (const rt_piece *piece = span->pieces; piece < span->pieces + span->piece_count; piece++) {
    int64_t travel = (piece->count - 1) * piece->stride[RT_TO];
    int64_t first = piece->start[RT_TO] + rd_min(travel, 0);
    int64_t end = piece->start[RT_TO] + rd_max(travel, 0) + piece->length;
    if (first <= middle && middle < end)
      return false;
    low = end <= middle ? rd_max(low, end) : low;
    high = first > middle ? rd_min(high, first) : high;
  }
  gap[0] = low;
  gap[1] = high;
  return true;
}

/* Whether the gaps keep the link out, along one dimension at least. */
static bool rt_is_kept_out(const rt_boxes *boxes, int step, const rt_link *link) {
  for (int i = 0; i < boxes->reach_count; i++)
    if (boxes->reaches[i].step == step && rt_narrow_gap(link, &boxes->reaches[i], (int64_t[2]){0}))
      return true;
  return false;
}

static void rt_narrow_loop(rt_boxes *boxes, const rt_reach *reach) {
  rt_links links = boxes->context->steps[reach->step].task->phases[0]->remote[RT_TO];
  rt_box_loop *loop = &boxes->loops[reach->loop];
  int64_t gap[2] = {0, reach->extent};
  for (int i = 0; i < links.count; i++)
    if (!rt_narrow_gap(links.items[i], reach, gap) &&
        !rt_is_kept_out(boxes, reach->step, links.items[i]))
      loop->end = 0;
  int64_t first = rd_ceil_divide(rd_max(gap[0] - reach->lowest, 0), reach->stride);
  int64_t end = rd_ceil_divide(rd_max(gap[1] - reach->highest, 0), reach->stride);
  loop->first = rd_max(loop->first, rd_min(first, loop->trips));
  loop->end = rd_max(loop->first, rd_min(loop->end, end));
}

RT_API rt_boxes rt_boxes_of(rt_context *context, int loop_count, const int64_t *trips,
                            int reach_count, const rt_reach *reaches) {
  rt_boxes boxes = {
      .context = context, .reaches = reaches, .reach_count = reach_count, .loop_count = loop_count};
  for (int k = 0; k < loop_count; k++)
    boxes.loops[k] = (rt_box_loop){trips[k], 0, trips[k]};
  for (int i = 0; i < reach_count && rt_halos_travel(&boxes); i++)
    rt_narrow_loop(&boxes, &reaches[i]);
  boxes.next = boxes.loops->first;
  return boxes;
}

/* The first `inner_count` loops run over the interior, and the others over everything, but for
 * `cut`. Gives whether the box has cells. */
static bool rt_set_box(rt_boxes *boxes, int inner_count, int cut, int64_t first, int64_t end) {
  bool has_cells = true;
  for (int k = 0; k < boxes->loop_count; k++) {
    const rt_box_loop *loop = &boxes->loops[k];
    boxes->first[k] = k == cut ? first : k < inner_count ? loop->first : 0;
    boxes->end[k] = k == cut ? end : k < inner_count ? loop->end : loop->trips;
    has_cells &= boxes->first[k] < boxes->end[k];
  }
  return has_cells;
}

RT_API bool rt_next_box(rt_boxes *boxes) {
  const rt_box_loop *outer = boxes->loops;
  while (boxes->next < outer->end) {
    if (rt_halos_travel(boxes))
      rt_progress(boxes->context);
    int64_t first = boxes->next, piece = rd_ceil_divide(outer->trips, RT_INTERIOR_PIECES);
    boxes->next = rt_halos_travel(boxes) ? rd_min(first + piece, outer->end) : outer->end;
    if (rt_set_box(boxes, boxes->loop_count, 0, first, boxes->next))
      return true;
  }
  for (int i = 0; boxes->slab == 0 && i < boxes->reach_count; i++)
    rt_wait_step(boxes->context, boxes->reaches[i].step);
  while (boxes->slab < 2 * boxes->loop_count) {
    int cut = boxes->slab / 2;
    const rt_box_loop *loop = &boxes->loops[cut];
    bool is_low = boxes->slab++ % 2 == 0;
    if (rt_set_box(boxes, cut, cut, is_low ? 0 : loop->end, is_low ? loop->first : loop->trips))
      return true;
  }
  return false;
}

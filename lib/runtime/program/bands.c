/* The bands go round from one that needs no other rank, or that follows one which no other needs.
 * So the network works throughout. */
#include "runtime/program/bands.h"

#include "runtime/program/context.h"
#include "support/checked.h"

static rt_flight *rt_banded_flight(const rt_bands *bands) {
  const rt_step_state *state = &bands->context->steps[bands->step];
  return state->task->in_bands ? state->flight : NULL;
}

/* The bytes of the step's tile that the band from this row on touches. */
static void rt_band_bytes(const rt_bands *bands, int64_t first, int64_t bytes[2]) {
  bytes[0] = first * bands->row_bytes;
  bytes[1] = rd_min(first + bands->size, bands->rows) * bands->row_bytes;
}

static bool rt_band_travels(const rt_bands *bands, int64_t first) {
  rt_side side = bands->leaves ? RT_FROM : RT_TO;
  const rt_links *links = &bands->context->steps[bands->step].task->phases[0]->remote[side];
  int64_t bytes[2];
  rt_band_bytes(bands, first, bytes);
  for (int i = 0; i < links->count; i++)
    if (rt_link_cells_for(links->items[i], side, bytes[0], bytes[1]) > 0)
      return true;
  return false;
}

static int64_t rt_band_after(const rt_bands *bands, int64_t first) {
  return first + bands->size < bands->rows ? first + bands->size : 0;
}

static void rt_cut_bands(rt_bands *bands, int64_t most) {
  bands->size =
      rd_max(1, rt_banded_flight(bands) ? rd_ceil_divide(bands->rows, most) : bands->rows);
  bands->left = rd_max(1, rd_ceil_divide(bands->rows, bands->size));
  for (int64_t first = 0; bands->left > 1 && first < bands->rows; first += bands->size)
    if (rt_band_travels(bands, first) != bands->leaves &&
        rt_band_travels(bands, rt_band_after(bands, first)) == bands->leaves) {
      bands->next = rt_band_after(bands, first);
      break;
    }
}

RT_API rt_bands rt_arriving_bands(rt_context *context, int step, int64_t most, int64_t rows,
                                  int64_t row_bytes) {
  rt_bands bands = {.context = context, .step = step, .rows = rows, .row_bytes = row_bytes};
  rt_cut_bands(&bands, most);
  return bands;
}

RT_API rt_bands rt_leaving_bands(rt_context *context, int step, int64_t most, int64_t rows,
                                 int64_t row_bytes, const void *from, void *to) {
  rt_bands bands = {.context = context,
                    .step = step,
                    .rows = rows,
                    .row_bytes = row_bytes,
                    .leaves = true,
                    .from = from,
                    .to = to};
  rt_cut_bands(&bands, most);
  rt_flight *flight = rt_banded_flight(&bands);
  if (flight) {
    flight->from = from;
    flight->to = to;
    rt_start(&context->engine, context->steps[step].task, &flight->from, &flight->to, RT_HELD,
             &flight->request);
    flight->request.released = (rt_released){bands.next * row_bytes, 0, rows * row_bytes};
  }
  return bands;
}

RT_API bool rt_next_band(rt_bands *bands) {
  rt_flight *flight = rt_banded_flight(bands);
  if (bands->leaves && flight) {
    flight->request.released.count += bands->count * bands->row_bytes;
    rt_progress(bands->context);
  } else if (bands->leaves && bands->left == 0) {
    rt_start_step(bands->context, bands->step, bands->from, bands->to);
  }
  if (bands->left-- == 0)
    return false;
  bands->follows = bands->count > 0;
  bands->first = bands->next;
  bands->count = rd_min(bands->size, bands->rows - bands->first);
  bands->next = rt_band_after(bands, bands->first);
  /* Rows that stay on the rank go together, since every band costs a product some speed. */
  while (bands->left > 0 && bands->next > 0 && !rt_band_travels(bands, bands->first) &&
         !rt_band_travels(bands, bands->next)) {
    bands->count += rd_min(bands->size, bands->rows - bands->next);
    bands->next = rt_band_after(bands, bands->next);
    bands->left--;
  }
  int64_t bytes[2];
  rt_band_bytes(bands, bands->first, bytes);
  if (!bands->leaves && flight)
    rt_wait_for_bytes(&flight->request, bytes[0], bytes[1]);
  return true;
}

/* Inserts, and the ops on whole lines of a tile. */
#include "kernels/fft_f32.h"
#include "kernels/fft_f64.h"
#include "kernels/tile_insert.h"
#include "lowered/kernels/kernels.h"

RT_API void rt_lowered_insert(rt_lowered *plan, const int64_t *numbers, void *const *tiles) {
  rt_insert(&plan->tiles[numbers[0]], &plan->tiles[numbers[1]], numbers + 3, numbers[2], tiles[0],
            tiles[1]);
}

enum { FFT_LINES = 32 };

typedef struct {
  int64_t from, to, dim, kind, real_size;
} fft_settings;

static int create_fft(rt_lowered *plan, const void *settings, void *state) {
  const fft_settings *fft = settings;
  return rt_fft_create(plan->context, fft->real_size == sizeof(float) ? rt_fft_f32() : rt_fft_f64(),
                       (rt_fft_kind)fft->kind, &plan->tiles[fft->from], &plan->tiles[fft->to],
                       (int)fft->dim, FFT_LINES, state);
}

static void destroy_fft(void *state) {
  rt_fft_destroy(state);
}

RT_API void rt_lowered_add_fft(rt_lowered *plan, int64_t from, int64_t to, int64_t dim,
                               int64_t kind, int64_t real_size) {
  rt_lowered_add_state(plan, sizeof(rt_fft), &(fft_settings){from, to, dim, kind, real_size},
                       create_fft, destroy_fft);
}

RT_API void rt_lowered_fft(rt_lowered *plan, const int64_t *numbers, void *const *tiles) {
  rt_fft_run(plan->states[numbers[0]].data, tiles[0], tiles[1]);
}

_Static_assert(sizeof(rt_sorted) == 3 * sizeof(void *) && offsetof(rt_sorted, from) == 0,
               "a lowered comparator finds its tiles at every third pointer");

typedef struct {
  const rt_tile *shape;
  int dim, count;
  int64_t needed;
  rt_before *before;
  int64_t *scratch;
  rt_sorted *tiles;
} sort;

static int create_sort(rt_lowered *plan, const void *settings, void *state) {
  sort *self = state;
  *self = *(const sort *)settings;
  self->tiles = rt_allocate(plan->context, self->count, sizeof *self->tiles);
  if (!self->tiles)
    return RT_ERROR_NO_MEMORY;
  return rt_sort_create(plan->context, self->shape, self->dim, &self->scratch);
}

RT_API void rt_lowered_add_sort(rt_lowered *plan, int64_t layout, int64_t dim, int64_t needed,
                                int64_t count, rt_before *before) {
  sort settings = {&plan->tiles[layout], (int)dim, (int)count, needed, .before = before};
  rt_lowered_add_state(plan, sizeof settings, &settings, create_sort, NULL);
}

RT_API void rt_lowered_sort(rt_lowered *plan, const int64_t *numbers, void *const *tiles) {
  const sort *self = plan->states[numbers[0]].data;
  for (int i = 0; i < self->count; i++)
    self->tiles[i] = (rt_sorted){tiles[i], tiles[self->count + i], numbers[1 + i]};
  rt_sort(self->shape, self->dim, self->needed, self->scratch, self->before, self->count,
          self->tiles);
}

/* Inserts and FFTs. */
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

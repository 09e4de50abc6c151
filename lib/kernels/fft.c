/* FFTW takes the transforms that do not suit fft_lanes.h. Lines pass through the cache a block at a
 * time, so FFTW has one small plan on memory of its own, whatever the tile's strides. */
#include "kernels/fft.h"

#include <pthread.h>
#include <string.h>

#include "support/checked.h"

enum { RT_FFT_BLOCK_BYTES = 32 << 10, RT_FFT_ROW_BYTES = 256 };

/* FFTW's planner has one state for the process, so this must be one too: it is weak, and all the
 * generated files and libraries of a program share it. */
__attribute__((weak, visibility("default"))) pthread_mutex_t redist_fftw_planner_lock =
    PTHREAD_MUTEX_INITIALIZER;

static bool rt_fft_make_block(rt_context *context, const rt_fft *fft, int64_t length, bool real,
                              rt_fft_block *block) {
  block->length = length;
  block->element_size = fft->library->real_size * (real ? 1 : 2);
  block->cell_step = fft->inner == 1 ? 1 : fft->lines;
  block->line_step = fft->inner == 1 ? length : 1;
  block->data = rt_allocate(context, length * fft->lines, block->element_size);
  return block->data != NULL;
}

RT_API int rt_fft_create(rt_context *context, const rt_fft_library *library, rt_fft_kind kind,
                         const rt_tile *from, const rt_tile *to, int dim, int most_lines,
                         rt_fft *fft) {
  if (to->count == 0 || from->count == 0)
    return RT_OK;
  *fft = (rt_fft){.library = library, .kind = kind, .inner = rt_tile_stride(to, dim)};
  fft->length = (kind == RT_FFT_INVERSE_REAL ? to : from)->extents[dim];
  fft->outer = to->count / fft->inner / to->extents[dim];
  fft->rows = to->extents[0];
  fft->row_bytes[0] = rt_tile_stride(from, 0) * library->real_size * (kind == RT_FFT_REAL ? 1 : 2);
  fft->row_bytes[1] =
      rt_tile_stride(to, 0) * library->real_size * (kind == RT_FFT_INVERSE_REAL ? 1 : 2);
  RT_TRY(rt_fft_lanes_create(context, library->lanes(), kind, fft->length,
                             rd_max(fft->outer, fft->inner), most_lines, &fft->lanes));
  if (fft->lanes.kernels)
    return RT_OK;
  int64_t cell = 2 * library->real_size;
  fft->lines = fft->inner == 1
                   ? rd_min(fft->outer, rd_ceil_divide(RT_FFT_BLOCK_BYTES, fft->length * cell))
                   : rd_min(fft->inner, RT_FFT_ROW_BYTES / cell);
  fft->lines = rd_min(fft->lines, most_lines);
  if (!rt_fft_make_block(context, fft, from->extents[dim], kind == RT_FFT_REAL, &fft->in) ||
      !rt_fft_make_block(context, fft, to->extents[dim], kind == RT_FFT_INVERSE_REAL, &fft->out))
    return RT_ERROR_NO_MEMORY;
  pthread_mutex_lock(&redist_fftw_planner_lock);
  fft->plan = library->plan(fft);
  pthread_mutex_unlock(&redist_fftw_planner_lock);
  return fft->plan ? RT_OK : RT_ERROR_NO_MEMORY;
}

/* Copies a row of results, which an inverse transform divides by its length. */
static void rt_fft_store(const rt_fft *fft, const void *restrict from, void *restrict to,
                         int64_t bytes) {
  double scale = 1 / (double)fft->length;
  if (fft->kind == RT_FFT_FORWARD || fft->kind == RT_FFT_REAL)
    memcpy(to, from, (size_t)bytes);
  else if (fft->library->real_size == sizeof(float))
    for (int64_t i = 0; i < bytes / 4; i++)
      ((float *)to)[i] = ((const float *)from)[i] * (float)scale;
  else
    for (int64_t i = 0; i < bytes / 8; i++)
      ((double *)to)[i] = ((const double *)from)[i] * scale;
}

/* Lines that are contiguous, one after another. */
static void rt_fft_rows(const rt_fft *fft, const char *from, char *to) {
  int64_t in_line = fft->in.length * fft->in.element_size;
  int64_t out_line = fft->out.length * fft->out.element_size;
  for (int64_t line = 0; line < fft->outer; line += fft->lines) {
    int64_t lines = rd_min(fft->lines, fft->outer - line);
    memcpy(fft->in.data, from + line * in_line, (size_t)(lines * in_line));
    fft->library->execute(fft->plan);
    rt_take_pause(fft->lanes.pause);
    rt_fft_store(fft, fft->out.data, to + line * out_line, lines * out_line);
  }
}

/* The columns of one matrix whose rows have `inner` cells. */
static void rt_fft_columns(const rt_fft *fft, const char *from, char *to) {
  int64_t in_size = fft->in.element_size, out_size = fft->out.element_size;
  for (int64_t line = 0; line < fft->inner; line += fft->lines) {
    int64_t lines = rd_min(fft->lines, fft->inner - line);
    for (int64_t i = 0; i < fft->in.length; i++)
      memcpy(fft->in.data + i * fft->lines * in_size, from + (i * fft->inner + line) * in_size,
             (size_t)(lines * in_size));
    fft->library->execute(fft->plan);
    rt_take_pause(fft->lanes.pause);
    for (int64_t i = 0; i < fft->out.length; i++)
      rt_fft_store(fft, fft->out.data + i * fft->lines * out_size,
                   to + (i * fft->inner + line) * out_size, lines * out_size);
  }
}

RT_API void rt_fft_run(const rt_fft *fft, const void *from, void *to) {
  if (fft->lanes.kernels) {
    rt_fft_lanes_run(&fft->lanes, fft->outer, fft->inner, from, to);
    return;
  }
  if (fft->inner == 1) {
    rt_fft_rows(fft, from, to);
    return;
  }
  for (int64_t i = 0; i < fft->outer; i++)
    rt_fft_columns(fft, (const char *)from + i * fft->inner * fft->in.length * fft->in.element_size,
                   (char *)to + i * fft->inner * fft->out.length * fft->out.element_size);
}

RT_API void rt_fft_run_rows(const rt_fft *fft, int64_t first, int64_t count, const void *from,
                            void *to) {
  if (fft->rows == 0)
    return;
  rt_fft part = *fft;
  part.outer = fft->outer / fft->rows * count;
  rt_fft_run(&part, (const char *)from + first * fft->row_bytes[0],
             (char *)to + first * fft->row_bytes[1]);
}

RT_API void rt_fft_destroy(rt_fft *fft) {
  if (!fft->plan)
    return;
  pthread_mutex_lock(&redist_fftw_planner_lock);
  fft->library->destroy(fft->plan);
  pthread_mutex_unlock(&redist_fftw_planner_lock);
}

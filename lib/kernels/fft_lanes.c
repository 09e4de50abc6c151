/* Decimation in frequency, in place and depth first. An inverse transform is the forward one with
 * its results in the opposite order. */
#include "kernels/fft_lanes.h"

#include <math.h>

#include "support/checked.h"

enum { RT_FFT_MOST_POINTS = 1 << 13, RT_FFT_LEAST_LANES = 4, RT_FFT_CACHED_POINTS = 128 };

/* False if a factor is too large. */
static bool rt_fft_find_radices(int64_t points, int *radices) {
  for (; points % 4 == 0; points /= 4)
    *radices++ = 4;
  for (int radix = 2; radix <= RT_FFT_LARGEST_RADIX; radix++)
    for (; points % radix == 0; points /= radix)
      *radices++ = radix;
  return points == 1;
}

/* Whole quarter turns are taken off first, so that they are exact. */
static void rt_fft_find_root(int64_t k, int64_t length, double *root) {
  const long double quarter_turn = 1.570796326794896619231321691639751442L;
  long double angle = quarter_turn * (long double)(4 * k % length) / (long double)length;
  double cosine = (double)cosl(angle), sine = (double)sinl(angle);
  const double turned[] = {cosine, -sine, -cosine, sine, cosine};
  root[0] = turned[4 * k / length];
  root[1] = turned[4 * k / length + 1];
}

static void rt_fft_fill_tables(const rt_fft_lanes *fft) {
  for (int64_t k = 0; k < fft->length; k++) {
    double root[2];
    rt_fft_find_root(k, fft->length, root);
    for (int part = 0; part < 2; part++)
      if (fft->kernels->real_size == sizeof(float))
        ((float *)fft->roots)[2 * k + part] = (float)root[part];
      else
        ((double *)fft->roots)[2 * k + part] = root[part];
  }
  bool is_inverse = fft->kind == RT_FFT_INVERSE || fft->kind == RT_FFT_INVERSE_REAL;
  for (int64_t k = 0; k < fft->points; k++) {
    int64_t digits = is_inverse ? (fft->points - k) % fft->points : k, length = fft->points;
    for (const int *radix = fft->radices; length > 1; digits /= *radix++) {
      length /= *radix;
      fft->places[k] += (int32_t)(digits % *radix * length);
    }
  }
  fft->places[fft->points] = (int32_t)fft->points;
}

RT_API int rt_fft_lanes_create(rt_context *context, const rt_fft_lane_kernels *kernels,
                               rt_fft_kind kind, int64_t length, int64_t lines, int64_t most_lines,
                               rt_fft_lanes *fft) {
  bool is_real = kind == RT_FFT_REAL || kind == RT_FFT_INVERSE_REAL;
  *fft = (rt_fft_lanes){.pause = rt_pause_of(context),
                        .kind = kind,
                        .length = length,
                        .points = is_real ? length / 2 : length};
  if (kernels->lanes < RT_FFT_LEAST_LANES || rd_min(lines, most_lines) < kernels->lanes ||
      (is_real && length % 2) || fft->points < 4 || fft->points > RT_FFT_MOST_POINTS ||
      !rt_fft_find_radices(fft->points, fft->radices))
    return RT_OK;
  fft->kernels = kernels;
  fft->scale = kind == RT_FFT_FORWARD || kind == RT_FFT_REAL ? 1 : 1 / (double)length;
  fft->work = rt_allocate(context, (fft->points + 1) * kernels->lanes, 2 * kernels->real_size);
  fft->roots = rt_allocate(context, length, 2 * kernels->real_size);
  fft->places = rt_allocate(context, fft->points + 1, sizeof *fft->places);
  if (!fft->work || !fft->roots || !fft->places)
    return RT_ERROR_NO_MEMORY;
  rt_fft_fill_tables(fft);
  return RT_OK;
}

static void rt_fft_passes(const rt_fft_lanes *fft, const int *radix, int64_t first, int64_t count) {
  if (count <= RT_FFT_CACHED_POINTS) {
    for (int64_t length = count; length > 1; length /= *radix++)
      fft->kernels->pass(fft, *radix, length, first, count);
    return;
  }
  fft->kernels->pass(fft, *radix, count, first, count);
  for (int i = 0; i < *radix; i++)
    rt_fft_passes(fft, radix + 1, first + i * (count / *radix), count / *radix);
}

static void rt_fft_transform_lines(const rt_fft_lanes *fft, const rt_fft_lines *from,
                                   const rt_fft_lines *to) {
  fft->kernels->load(fft, from);
  if (fft->kind == RT_FFT_INVERSE_REAL)
    fft->kernels->tangle(fft);
  rt_fft_passes(fft, fft->radices, 0, fft->points);
  if (fft->kind == RT_FFT_REAL)
    fft->kernels->untangle(fft);
  fft->kernels->store(fft, to);
}

RT_API void rt_fft_lanes_run(const rt_fft_lanes *fft, int64_t outer, int64_t inner,
                             const void *from, void *to) {
  /* The lanes run along whichever of the two is longer, unless the columns fill them. */
  bool along_inner = inner >= fft->kernels->lanes || inner > outer;
  int64_t lines = along_inner ? inner : outer, other_steps[2];
  char *data[] = {(char *)from, to};
  rt_fft_lines sides[2];
  for (int side = 0; side < 2; side++) {
    bool is_real = fft->kind == (side ? RT_FFT_INVERSE_REAL : RT_FFT_REAL);
    bool is_half = fft->kind == (side ? RT_FFT_REAL : RT_FFT_INVERSE_REAL);
    int64_t reals = 2 * (fft->points + is_half), size = fft->kernels->real_size * (is_real ? 1 : 2);
    int64_t matrix = reals * fft->kernels->real_size * inner;
    sides[side] = (rt_fft_lines){.line_step = along_inner ? size : matrix,
                                 .cell_step = inner * size,
                                 .reals = reals,
                                 .is_complex = !is_real};
    other_steps[side] = along_inner ? matrix : size;
  }
  for (int64_t other = 0; other < (along_inner ? outer : inner); other++)
    for (int64_t line = 0; line < lines; line += fft->kernels->lanes) {
      for (int side = 0; side < 2; side++) {
        sides[side].data = data[side] + other * other_steps[side] + line * sides[side].line_step;
        sides[side].count = rd_min(fft->kernels->lanes, lines - line);
      }
      rt_fft_transform_lines(fft, &sides[0], &sides[1]);
      rt_take_pause(fft->pause);
    }
}

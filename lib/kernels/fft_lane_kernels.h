/* The definitions of rt_fft_lane_kernels, for any precision and CPU. In each, `name` starts the
 * names of its functions, and of its types `vector` and `point`. */
#ifndef RT_FFT_LANE_KERNELS_H
#define RT_FFT_LANE_KERNELS_H

#include "kernels/fft_lanes.h"
#include "kernels/vector/vectors.h"

enum { RT_FFT_ROWS_AHEAD = 12 };

/* NOLINTBEGIN(bugprone-macro-parentheses): types */

/* The offset of a line's real number j. */
#define RT_FFT_REAL_AT(lines, j, size)                                                             \
  ((lines).is_complex ? (j) / 2 * (lines).cell_step + (j) % 2 * (size) : (j) * (lines).cell_step)

/* Rows are turned a square at a time, of which the last may overlap the one before. */
#define RT_DEFINE_FFT_LOAD(name, cpu, type, size)                                                  \
  RT_ON_##cpu void name##_load(const rt_fft_lanes *fft, const rt_fft_lines *lines) {               \
    enum { LANES = RT_BYTES_##cpu / size };                                                        \
    const rt_fft_lines from = *lines;                                                              \
    const int64_t cell = size << from.is_complex;                                                  \
    name##_vector *work = fft->work, square[LANES];                                                \
    if (from.count == LANES && from.cell_step == cell && from.reals >= LANES) {                    \
      for (int64_t next = 0; next < from.reals; next += LANES) {                                   \
        int64_t j = next + LANES > from.reals ? from.reals - LANES : next;                         \
        RT_UNROLLED for (int i = 0; i < LANES; i++) square[i] =                                    \
            *(const name##_vector *)(from.data + i * from.line_step + j * size);                   \
        RT_TRANSPOSE(cpu, size, square)                                                            \
        RT_UNROLLED for (int i = 0; i < LANES; i++) work[j + i] = square[i];                       \
      }                                                                                            \
    } else if (from.count == LANES && from.line_step == cell) {                                    \
      const char *row = from.data;                                                                 \
      for (int64_t j = 0; j < from.reals; j += 1 + from.is_complex, row += from.cell_step) {       \
        const name##_vector *parts = (const name##_vector *)row;                                   \
        rt_fft_prefetch(row, from.cell_step, LANES * cell);                                        \
        if (from.is_complex) {                                                                     \
          name##_vector low = parts[0], high = parts[1];                                           \
          work[j] = RT_UNZIP(cpu, size, low, high, 0);                                             \
          work[j + 1] = RT_UNZIP(cpu, size, low, high, 1);                                         \
        } else {                                                                                   \
          work[j] = parts[0];                                                                      \
        }                                                                                          \
      }                                                                                            \
    } else {                                                                                       \
      for (int64_t j = 0; j < from.reals; j++) {                                                   \
        work[j] = (name##_vector){0};                                                              \
        for (int64_t i = 0; i < from.count; i++)                                                   \
          ((type *)&work[j])[i] =                                                                  \
              *(const type *)(from.data + i * from.line_step + RT_FFT_REAL_AT(from, j, size));     \
      }                                                                                            \
    }                                                                                              \
  }

#define RT_FFT_RESULT(j) (work[2 * places[(j) >> 1] + ((j) & 1)] * scale)

#define RT_DEFINE_FFT_STORE(name, cpu, type, size)                                                 \
  RT_ON_##cpu void name##_store(const rt_fft_lanes *fft, const rt_fft_lines *lines) {              \
    enum { LANES = RT_BYTES_##cpu / size };                                                        \
    const rt_fft_lines to = *lines;                                                                \
    const int64_t cell = size << to.is_complex;                                                    \
    const int32_t *places = fft->places;                                                           \
    const type scale = (type)fft->scale;                                                           \
    name##_vector *work = fft->work, square[LANES];                                                \
    if (to.count == LANES && to.cell_step == cell && to.reals >= LANES) {                          \
      for (int64_t next = 0; next < to.reals; next += LANES) {                                     \
        int64_t j = (next + LANES > to.reals ? to.reals - LANES : next) & -2;                      \
        RT_UNROLLED for (int i = 0; i < LANES; i++) square[i] = RT_FFT_RESULT(j + i);              \
        RT_TRANSPOSE(cpu, size, square)                                                            \
        RT_UNROLLED for (int i = 0; i < LANES; i++) *                                              \
            (name##_vector *)(to.data + i * to.line_step + j * size) = square[i];                  \
      }                                                                                            \
    } else if (to.count == LANES && to.line_step == cell) {                                        \
      char *row = to.data;                                                                         \
      for (int64_t j = 0; j < to.reals; j += 1 + to.is_complex, row += to.cell_step) {             \
        name##_vector *parts = (name##_vector *)row, re = RT_FFT_RESULT(j);                        \
        rt_fft_prefetch(row, to.cell_step, LANES * cell);                                          \
        if (to.is_complex) {                                                                       \
          name##_vector im = RT_FFT_RESULT(j + 1);                                                 \
          parts[0] = RT_ZIP(cpu, size, re, im, 0);                                                 \
          parts[1] = RT_ZIP(cpu, size, re, im, 1);                                                 \
        } else {                                                                                   \
          parts[0] = re;                                                                           \
        }                                                                                          \
      }                                                                                            \
    } else {                                                                                       \
      for (int64_t j = 0; j < to.reals; j++) {                                                     \
        name##_vector result = RT_FFT_RESULT(j);                                                   \
        for (int64_t i = 0; i < to.count; i++)                                                     \
          *(type *)(to.data + i * to.line_step + RT_FFT_REAL_AT(to, j, size)) = result[i];         \
      }                                                                                            \
    }                                                                                              \
  }

/* Points 1 to radix - 1 are turned by their roots as they are stored. An odd radix pairs each point
 * with its mirror image, whose root is the conjugate. */
#define RT_DEFINE_FFT_BUTTERFLIES(name, cpu, type)                                                 \
  RT_INLINE_ON(cpu)                                                                                \
  void name##_put(name##_point *to, name##_vector re, name##_vector im, const type *roots,         \
                  int64_t turn) {                                                                  \
    if (turn) {                                                                                    \
      type c = roots[2 * turn], s = roots[2 * turn + 1];                                           \
      to->re = re * c - im * s;                                                                    \
      to->im = re * s + im * c;                                                                    \
    } else {                                                                                       \
      to->re = re;                                                                                 \
      to->im = im;                                                                                 \
    }                                                                                              \
  }                                                                                                \
  RT_INLINE_ON(cpu)                                                                                \
  void name##_two(name##_point *x, int64_t step, const type *roots, int64_t turn) {                \
    name##_vector re = x->re - x[step].re, im = x->im - x[step].im;                                \
    name##_put(x, x->re + x[step].re, x->im + x[step].im, roots, 0);                               \
    name##_put(x + step, re, im, roots, turn);                                                     \
  }                                                                                                \
  RT_INLINE_ON(cpu)                                                                                \
  void name##_four(name##_point *x, int64_t step, const type *roots, int64_t turn) {               \
    name##_point *y = x + step, *z = y + step, *w = z + step;                                      \
    name##_vector a_re = x->re + z->re, a_im = x->im + z->im, b_re = x->re - z->re,                \
                  b_im = x->im - z->im, c_re = y->re + w->re, c_im = y->im + w->im,                \
                  d_re = y->re - w->re, d_im = y->im - w->im;                                      \
    name##_put(x, a_re + c_re, a_im + c_im, roots, 0);                                             \
    name##_put(y, b_re + d_im, b_im - d_re, roots, turn);                                          \
    name##_put(z, a_re - c_re, a_im - c_im, roots, 2 * turn);                                      \
    name##_put(w, b_re - d_im, b_im + d_re, roots, 3 * turn);                                      \
  }                                                                                                \
  RT_INLINE_ON(cpu)                                                                                \
  void name##_odd(name##_point *x, int64_t step, const type *roots, int64_t turn, int radix,       \
                  int64_t part) {                                                                  \
    enum { HALF = RT_FFT_LARGEST_RADIX / 2 + 1 };                                                  \
    name##_vector sum_re[HALF], sum_im[HALF], gap_re[HALF], gap_im[HALF];                          \
    name##_vector first_re = x->re, first_im = x->im, re = first_re, im = first_im;                \
    for (int i = 1; i <= radix / 2; i++) {                                                         \
      const name##_point *a = x + i * step, *b = x + (radix - i) * step;                           \
      re += sum_re[i] = a->re + b->re;                                                             \
      im += sum_im[i] = a->im + b->im;                                                             \
      gap_re[i] = a->re - b->re;                                                                   \
      gap_im[i] = a->im - b->im;                                                                   \
    }                                                                                              \
    name##_put(x, re, im, roots, 0);                                                               \
    for (int k = 1; k <= radix / 2; k++) {                                                         \
      name##_vector odd_re = {0}, odd_im = {0};                                                    \
      re = first_re;                                                                               \
      im = first_im;                                                                               \
      for (int i = 1, power = k; i <= radix / 2;                                                   \
           i++, power += k - (power + k >= radix ? radix : 0)) {                                   \
        type c = roots[2 * power * part], s = roots[2 * power * part + 1];                         \
        re += sum_re[i] * c;                                                                       \
        im += sum_im[i] * c;                                                                       \
        odd_re -= gap_im[i] * s;                                                                   \
        odd_im += gap_re[i] * s;                                                                   \
      }                                                                                            \
      name##_put(x + k * step, re + odd_re, im + odd_im, roots, k * turn);                         \
      name##_put(x + (radix - k) * step, re - odd_re, im - odd_im, roots, (radix - k) * turn);     \
    }                                                                                              \
  }

#define RT_FFT_FOR_BUTTERFLIES(name)                                                               \
  for (name##_point *group = start; group < start + count; group += length)                        \
    for (int64_t j = 0; j < step; j++)

#define RT_DEFINE_FFT_PASS(name, cpu, type)                                                        \
  RT_ON_##cpu void name##_pass(const rt_fft_lanes *fft, int radix, int64_t length, int64_t first,  \
                               int64_t count) {                                                    \
    name##_point *start = (name##_point *)fft->work + first;                                       \
    const type *roots = fft->roots;                                                                \
    const int64_t step = length / radix, turn = fft->length / length, part = turn * step;          \
    if (radix == 4 && step == 1)                                                                   \
      RT_FFT_FOR_BUTTERFLIES(name) name##_four(group, 1, roots, 0);                                \
    else if (radix == 4)                                                                           \
      RT_FFT_FOR_BUTTERFLIES(name) name##_four(group + j, step, roots, j * turn);                  \
    else if (radix == 2)                                                                           \
      RT_FFT_FOR_BUTTERFLIES(name) name##_two(group + j, step, roots, j * turn);                   \
    else if (radix == 3)                                                                           \
      RT_FFT_FOR_BUTTERFLIES(name) name##_odd(group + j, step, roots, j * turn, 3, part);          \
    else if (radix == 5)                                                                           \
      RT_FFT_FOR_BUTTERFLIES(name) name##_odd(group + j, step, roots, j * turn, 5, part);          \
    else                                                                                           \
      RT_FFT_FOR_BUTTERFLIES(name) name##_odd(group + j, step, roots, j * turn, radix, part);      \
  }

/* The spectrum of the pairs is that of the even cells plus i times that of the odd ones. Going
 * back, the imaginary parts of the first and the last cell are never read. */
#define RT_DEFINE_FFT_TANGLES(name, cpu, type)                                                     \
  RT_ON_##cpu void name##_untangle(const rt_fft_lanes *fft) {                                      \
    name##_point *x = fft->work;                                                                   \
    const type *roots = fft->roots, half = 0.5;                                                    \
    const int64_t points = fft->points;                                                            \
    x[points].re = x->re - x->im;                                                                  \
    x->re += x->im;                                                                                \
    x->im = x[points].im = (name##_vector){0};                                                     \
    for (int64_t k = 1; k <= points / 2; k++) {                                                    \
      name##_point *a = x + fft->places[k], *b = x + fft->places[points - k];                      \
      type c = roots[2 * k] * half, s = roots[2 * k + 1] * half;                                   \
      name##_vector even_re = (a->re + b->re) * half, even_im = (a->im - b->im) * half;            \
      name##_vector re = a->im + b->im, im = b->re - a->re;                                        \
      name##_vector odd_re = re * c - im * s, odd_im = re * s + im * c;                            \
      name##_put(a, even_re + odd_re, even_im + odd_im, roots, 0);                                 \
      name##_put(b, even_re - odd_re, odd_im - even_im, roots, 0);                                 \
    }                                                                                              \
  }                                                                                                \
  RT_ON_##cpu void name##_tangle(const rt_fft_lanes *fft) {                                        \
    name##_point *x = fft->work;                                                                   \
    const type *roots = fft->roots;                                                                \
    const int64_t points = fft->points;                                                            \
    name##_put(x, x->re + x[points].re, x->re - x[points].re, roots, 0);                           \
    for (int64_t k = 1; k <= points / 2; k++) {                                                    \
      name##_point *a = x + k, *b = x + (points - k);                                              \
      type c = roots[2 * k], s = roots[2 * k + 1];                                                 \
      name##_vector even_re = a->re + b->re, even_im = a->im - b->im;                              \
      name##_vector re = a->re - b->re, im = a->im + b->im;                                        \
      name##_vector odd_re = re * c + im * s, odd_im = im * c - re * s;                            \
      name##_put(a, even_re - odd_im, even_im + odd_re, roots, 0);                                 \
      name##_put(b, even_re + odd_im, odd_re - even_im, roots, 0);                                 \
    }                                                                                              \
  }

#define RT_DEFINE_FFT_LANES(name, cpu, type, size)                                                 \
  RT_VECTOR_TYPE(name##_vector, type, cpu);                                                        \
  typedef struct {                                                                                 \
    name##_vector re, im;                                                                          \
  } name##_point;                                                                                  \
  RT_DEFINE_FFT_LOAD(name, cpu, type, size)                                                        \
  RT_DEFINE_FFT_STORE(name, cpu, type, size)                                                       \
  RT_DEFINE_FFT_BUTTERFLIES(name, cpu, type)                                                       \
  RT_DEFINE_FFT_PASS(name, cpu, type)                                                              \
  RT_DEFINE_FFT_TANGLES(name, cpu, type)                                                           \
  static const rt_fft_lane_kernels name = {RT_BYTES_##cpu / size, size,        name##_load,        \
                                           name##_store,          name##_pass, name##_untangle,    \
                                           name##_tangle};

/* NOLINTEND(bugprone-macro-parentheses) */

/* Columns are too far apart for the CPU to see them coming. */
RT_SCALAR void rt_fft_prefetch(const char *row, int64_t row_step, int64_t bytes) {
  uintptr_t ahead = (uintptr_t)row + (uintptr_t)(RT_FFT_ROWS_AHEAD * row_step);
  for (int part = 0; part < 3; part++)
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie beyond the tile. */
    __builtin_prefetch((const void *)(ahead + (uintptr_t)(part * (bytes - 1) / 2)));
}

#endif

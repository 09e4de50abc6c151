/* Fourier transforms of many lines at once, one in each lane of a vector. No shuffles are needed
 * between loading and storing, so this is several times as fast as a plan that FFTW estimates. */
#ifndef RT_FFT_LANES_H
#define RT_FFT_LANES_H

#include "runtime/program/runtime.h"

enum { RT_FFT_LARGEST_RADIX = 31, RT_FFT_MOST_PASSES = 14 };

typedef enum { RT_FFT_FORWARD, RT_FFT_INVERSE, RT_FFT_REAL, RT_FFT_INVERSE_REAL } rt_fft_kind;

/* Lines in a tile. Steps are in bytes. */
typedef struct {
  char *data;
  int64_t count, line_step, cell_step;
  int64_t reals; /* In a line. */
  bool is_complex;
} rt_fft_lines;

typedef struct rt_fft_lanes rt_fft_lanes;

/* For one precision on this CPU. */
typedef struct {
  int64_t lanes, real_size;
  void (*load)(const rt_fft_lanes *fft, const rt_fft_lines *from);
  void (*store)(const rt_fft_lanes *fft, const rt_fft_lines *to);
  /* Splits each transform of `length` points, within `count` from `first` on, into `radix`. */
  void (*pass)(const rt_fft_lanes *fft, int radix, int64_t length, int64_t first, int64_t count);
  /* Between the spectrum of a real line and that of its pairs of cells. */
  void (*untangle)(const rt_fft_lanes *fft);
  void (*tangle)(const rt_fft_lanes *fft);
} rt_fft_lane_kernels;

struct rt_fft_lanes {
  const rt_pause *pause;
  const rt_fft_lane_kernels *kernels; /* NULL if the transform does not suit. */
  rt_fft_kind kind;
  int64_t length;
  int64_t points; /* Of the complex transform: a real line is taken as pairs. */
  int radices[RT_FFT_MOST_PASSES];
  void *work;      /* For each point, a vector of real parts and one of imaginary parts. */
  void *roots;     /* exp(-2 pi i k / length) */
  int32_t *places; /* The point at which the passes leave each result. */
  double scale;
};

/* Takes no more memory than `most_lines` lines of both tiles have. `lines` is their number. */
RT_API int rt_fft_lanes_create(rt_context *context, const rt_fft_lane_kernels *kernels,
                               rt_fft_kind kind, int64_t length, int64_t lines, int64_t most_lines,
                               rt_fft_lanes *fft);
/* For `outer` matrices whose `inner` columns are the lines. */
RT_API void rt_fft_lanes_run(const rt_fft_lanes *fft, int64_t outer, int64_t inner,
                             const void *from, void *to);

#endif

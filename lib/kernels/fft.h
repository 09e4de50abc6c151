/* Fourier transforms along one dimension of a tile. fft_f32.h and fft_f64.h bind FFTW. */
#ifndef RT_FFT_H
#define RT_FFT_H

#include "kernels/fft_lanes.h"
#include "runtime/program/tile.h"

/* A block of lines in scratch memory. Steps are in elements. */
typedef struct {
  char *data;
  int64_t length, element_size;
  int64_t cell_step, line_step;
} rt_fft_block;

typedef struct rt_fft rt_fft;

/* One precision of FFTW, and of our own kernels. `plan` gives NULL if it fails. */
typedef struct {
  int64_t real_size;
  void *(*plan)(const rt_fft *fft);
  void (*execute)(void *plan);
  void (*destroy)(void *plan);
  const rt_fft_lane_kernels *(*lanes)(void);
} rt_fft_library;

/* A zeroed one does nothing. */
struct rt_fft {
  const rt_fft_library *library;
  rt_fft_lanes lanes; /* If it has kernels, there is no plan. */
  void *plan;
  rt_fft_kind kind;
  int64_t length;             /* Of the transform. */
  int64_t outer, inner;       /* The tile's cells before and after the dimension. */
  int64_t rows, row_bytes[2]; /* Along the first dimension of the two tiles. */
  int64_t lines;              /* In a block. */
  rt_fft_block in, out;
};

/* Its scratch space holds at most `most_lines` lines of each of the two tiles. */
RT_API int rt_fft_create(rt_context *context, const rt_fft_library *library, rt_fft_kind kind,
                         const rt_tile *from, const rt_tile *to, int dim, int most_lines,
                         rt_fft *fft);
/* `from` may be `to` if both are complex. */
RT_API void rt_fft_run(const rt_fft *fft, const void *from, void *to);
/* The same for some indices of the first dimension, which must not be the transformed one. */
RT_API void rt_fft_run_rows(const rt_fft *fft, int64_t first, int64_t count, const void *from,
                            void *to);
RT_API void rt_fft_destroy(rt_fft *fft);

#endif

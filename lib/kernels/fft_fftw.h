/* Binds one precision of FFTW. */
#ifndef RT_FFT_FFTW_H
#define RT_FFT_FFTW_H

#include <fftw3.h>

#include "kernels/fft.h"

/* Defines the function `name`, where `api` is fftw or fftwf. Plans are estimated, never measured,
 * so that the bits do not change from run to run. */
#define RT_DEFINE_FFTW(name, api, real)                                                            \
  static void *rt_##api##_plan(const rt_fft *fft) {                                                \
    api##_iodim64 line = {fft->length, fft->in.cell_step, fft->out.cell_step};                     \
    api##_iodim64 lines = {fft->lines, fft->in.line_step, fft->out.line_step};                     \
    void *in = fft->in.data, *out = fft->out.data;                                                 \
    unsigned flags = FFTW_ESTIMATE | FFTW_DESTROY_INPUT;                                           \
    if (fft->kind == RT_FFT_REAL)                                                                  \
      return api##_plan_guru64_dft_r2c(1, &line, 1, &lines, in, out, flags);                       \
    if (fft->kind == RT_FFT_INVERSE_REAL)                                                          \
      return api##_plan_guru64_dft_c2r(1, &line, 1, &lines, in, out, flags);                       \
    int sign = fft->kind == RT_FFT_FORWARD ? FFTW_FORWARD : FFTW_BACKWARD;                         \
    return api##_plan_guru64_dft(1, &line, 1, &lines, in, out, sign, flags);                       \
  }                                                                                                \
  static void rt_##api##_execute(void *plan) {                                                     \
    api##_execute(plan);                                                                           \
  }                                                                                                \
  static void rt_##api##_destroy(void *plan) {                                                     \
    api##_destroy_plan(plan);                                                                      \
  }                                                                                                \
  RT_API const rt_fft_library *name(void) {                                                        \
    static const rt_fft_library library = {sizeof(real), rt_##api##_plan, rt_##api##_execute,      \
                                           rt_##api##_destroy, name##_lanes};                      \
    return &library;                                                                               \
  }

#endif

#include "kernels/fft_f64.h"

#include "kernels/fft_fftw.h"
#include "kernels/fft_lane_kernels.h"

#define RT_DEFINE_FFT_f64(cpu) RT_DEFINE_FFT_LANES(rt_fft_f64_##cpu, cpu, double, 8)
RT_FOR_EACH_CPU(RT_DEFINE_FFT_f64)

static const rt_fft_lane_kernels *rt_fft_f64_lanes(void) {
  return RT_FOR_THIS_CPU(rt_fft_f64);
}

RT_DEFINE_FFTW(rt_fft_f64, fftw, double)

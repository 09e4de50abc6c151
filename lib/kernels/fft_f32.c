#include "kernels/fft_f32.h"

#include "kernels/fft_fftw.h"
#include "kernels/fft_lane_kernels.h"

#define RT_DEFINE_FFT_f32(cpu) RT_DEFINE_FFT_LANES(rt_fft_f32_##cpu, cpu, float, 4)
RT_FOR_EACH_CPU(RT_DEFINE_FFT_f32)

static const rt_fft_lane_kernels *rt_fft_f32_lanes(void) {
  return RT_FOR_THIS_CPU(rt_fft_f32);
}

RT_DEFINE_FFTW(rt_fft_f32, fftwf, float)

#include "kernels/fft_f32.h"

#include "kernels/fft_fftw.h"

RT_DEFINE_FFTW(rt_fft_f32, fftwf, float)

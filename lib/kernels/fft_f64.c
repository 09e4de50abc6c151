#include "kernels/fft_f64.h"

#include "kernels/fft_fftw.h"

RT_DEFINE_FFTW(rt_fft_f64, fftw, double)

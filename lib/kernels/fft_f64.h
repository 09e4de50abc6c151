/* FFTW in double. Each precision has its files, so a program links only those that it uses. */
#ifndef RT_FFT_F64_H
#define RT_FFT_F64_H

#include "kernels/fft.h"

RT_API const rt_fft_library *rt_fft_f64(void);

#endif

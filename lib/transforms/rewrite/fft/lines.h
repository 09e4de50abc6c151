/* A complex FFT as shorter ones. */
#ifndef RD_TRANSFORMS_REWRITE_FFT_LINES_H
#define RD_TRANSFORMS_REWRITE_FFT_LINES_H

#include "transforms/rewrite/fft/parts.h"

/* Whether complex lines of that length can be cut so that each of the blocks has a share. */
bool rd_fft_suits(const rd_fft *t, int64_t length);
/* Whether they can be cut at all. */
bool rd_fft_can_factor(const rd_fft *t, int64_t length);
MlirValue rd_fft_lines(rd_fft *t, MlirValue lines);

#endif

/* One FFT as two shorter ones. */
#ifndef RD_TRANSFORMS_FACTORED_FFT_H
#define RD_TRANSFORMS_FACTORED_FFT_H

#include "ir/ir.h"

/* Replaces a redist.fft of static shape, with factors that suit a split into that many blocks.
 * False, and no change, if its length is prime. */
bool rd_factor_fft(rd_ir *ir, MlirOperation fft, int64_t blocks);

#endif

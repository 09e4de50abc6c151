/* One FFT as shorter ones. */
#ifndef RD_TRANSFORMS_REWRITE_FFT_FACTOR_H
#define RD_TRANSFORMS_REWRITE_FFT_FACTOR_H

#include "ir/ir.h"

/* Replaces a redist.fft of static shape, with factors that suit a split into that many blocks. One
 * of prime length stays, unless it is too large to gather. */
void rd_factor_fft(rd_ir *ir, MlirOperation fft, int64_t blocks, bool is_large);

#endif

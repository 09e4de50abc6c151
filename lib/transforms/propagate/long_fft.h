/* The pass redist-factor-ffts. */
#ifndef RD_TRANSFORMS_PROPAGATE_LONG_FFT_H
#define RD_TRANSFORMS_PROPAGATE_LONG_FFT_H

#include "ir/ir.h"

void rd_factor_long_ffts(rd_ir *ir, MlirOperation function);

#endif

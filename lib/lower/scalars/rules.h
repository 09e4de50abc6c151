/* The functions that the table in scalars.c chooses between. Each builds the result of an op that
 * has one, or gives null if the op will do as it is. */
#ifndef RD_LOWER_RULES_H
#define RD_LOWER_RULES_H

#include "lower/build/symbols.h"

typedef MlirValue rd_scalar_rewrite(rd_target *target, rd_builder *builder, MlirOperation op);

/* integers.c */
rd_scalar_rewrite rd_total_quotient, rd_total_remainder, rd_total_shift, rd_saturated_integer;
int rd_integer_width(MlirType type);
/* floats.c */
rd_scalar_rewrite rd_exact_extreme, rd_exact_clamp, rd_float_class, rd_complex_bits;
/* library.c. The second is a call only in a reproducible module. */
rd_scalar_rewrite rd_library_function, rd_reproducible_function, rd_rounded_once;

#endif
